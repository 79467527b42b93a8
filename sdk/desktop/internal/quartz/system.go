//go:build darwin

package quartz

import (
	"fmt"
	"image"
	"unsafe"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

type system struct {
	closed  chan struct{}
	watches driver.Watches[keyCode]
	// bitmap is the context that holds the last capture, which has this size.
	bitmap ref
	size   image.Point
	// dragging says that we hold the button down.
	dragging bool
}

// Connect checks that the screen may be seen. Without that permission macOS would hand over
// the wallpaper, and no error.
func Connect() (driver.Conn, error) {
	if err := load(); err != nil {
		return nil, &sdk.Error{Message: "this macOS lacks what gridpilot needs: " + err.Error(), Hint: "use a display plugin instead"}
	}
	s := &system{closed: make(chan struct{})}
	if _, err := s.Monitors(); err != nil {
		return nil, &sdk.Error{
			Message: "there is no desktop: no monitor is awake, or gridpilot runs over ssh",
			Hint:    `start it from a terminal on the desktop that shows the game; "gridpilot demo" needs no desktop`,
		}
	}
	if !api.CGPreflightScreenCaptureAccess() && !api.CGRequestScreenCaptureAccess() {
		return nil, notPermitted("Screen Recording", "see the game")
	}
	return s, nil
}

func notPermitted(permission, purpose string) error {
	return &sdk.Error{
		Message: fmt.Sprintf("gridpilot needs the %s permission to %s", permission, purpose),
		Hint:    fmt.Sprintf("turn your terminal on in System Settings > Privacy & Security > %s, then quit and reopen it", permission),
	}
}

func (s *system) Monitors() ([]image.Rectangle, error) {
	defer autoreleasePool()()
	displays, count := make([]uint32, 32), uint32(0)
	if api.CGGetActiveDisplayList(uint32(len(displays)), displays, &count) != 0 || count == 0 {
		return nil, fmt.Errorf("%w: no monitor is awake", driver.ErrLost)
	}
	monitors := make([]image.Rectangle, count) // the main display comes first
	for i := range monitors {
		monitors[i] = api.CGDisplayBounds(displays[i]).rectangle()
	}
	return monitors, nil
}

func (s *system) Capture(r image.Rectangle) (driver.Frame, error) {
	defer autoreleasePool()()
	const nominalResolution = 1 << 4
	picture := api.CGWindowListCreateImage(toRect(r), onScreenOnly, 0, nominalResolution)
	if picture == 0 {
		return driver.Frame{}, fmt.Errorf("cannot capture the screen: %w", driver.ErrLost)
	}
	defer api.CFRelease(picture)
	stride := 4 * r.Dx()
	if s.size != r.Size() {
		s.freeBitmap()
		// Drawing into sRGB makes a palette independent of the monitor's colour profile.
		const bgrx = 6 | 2<<12 // kCGImageAlphaNoneSkipFirst, kCGBitmapByteOrder32Little
		space := api.CGColorSpaceCreateWithName(constant("kCGColorSpaceSRGB"))
		defer api.CFRelease(space)
		s.bitmap = api.CGBitmapContextCreate(0, uintptr(r.Dx()), uintptr(r.Dy()), 8, uintptr(stride), space, bgrx)
		if s.bitmap == 0 {
			return driver.Frame{}, fmt.Errorf("cannot make a bitmap of %d×%d", r.Dx(), r.Dy())
		}
		s.size = r.Size()
	}
	api.CGContextDrawImage(s.bitmap, toRect(image.Rectangle{Max: s.size}), picture)
	pixels := unsafe.Slice((*byte)(api.CGBitmapContextGetData(s.bitmap)), stride*r.Dy())
	return driver.Frame{Pix: pixels, Stride: stride, Format: driver.BGRX}, nil
}

func (s *system) freeBitmap() {
	if s.bitmap != 0 {
		api.CFRelease(s.bitmap)
	}
	s.bitmap, s.size = 0, image.Point{}
}

func (s *system) Describe() string { return "macOS, one pixel a point" }

func (s *system) Lost() <-chan struct{} { return s.closed }

func (s *system) Abort() {}

func (s *system) Close() {
	listeners.Delete(s)
	s.freeBitmap()
	close(s.closed)
}
