//go:build linux

package x11

import (
	"errors"
	"fmt"
	"image"
	"os"

	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

// A method is a way to capture. Each falls back on the next.
type method string

const (
	shared   method = "capture through shared memory"
	plain    method = "capture through the socket"
	portable method = "portable capture"
)

const allPlanes = 0xffffffff

// pixels is how a connection captures, and the memory that it keeps for that.
type pixels struct {
	method  method
	depth   byte
	format  driver.Format
	rowPad  int // a row is a multiple of this many bytes
	segment segment
}

func (s *server) preparePixels(setup *xproto.SetupInfo, screen xproto.ScreenInfo, local, wantPortable bool) error {
	p := &s.pixels
	p.depth = screen.RootDepth
	for _, f := range setup.PixmapFormats {
		if f.Depth == p.depth {
			p.format.Bytes, p.rowPad = int(f.BitsPerPixel)/8, int(f.ScanlinePad)/8
		}
	}
	for _, depth := range screen.AllowedDepths {
		for _, v := range depth.Visuals {
			if v.VisualId == screen.RootVisual && v.Class == xproto.VisualClassTrueColor {
				p.format.Red, p.format.Green, p.format.Blue = v.RedMask, v.GreenMask, v.BlueMask
			}
		}
	}
	if p.format.Red == 0 || p.format.Bytes < 2 || setup.ImageByteOrder != xproto.ImageOrderLSBFirst {
		return &sdk.Error{
			Message: fmt.Sprintf("the X display %q has a colour depth of %d bits, in a form that gridpilot cannot read", s.display, p.depth),
			Hint:    `start the X server with 24-bit true colour, as in "Xvfb -screen 0 1280x1024x24"`,
		}
	}
	switch {
	case wantPortable:
		p.method = portable
		return s.checkPortable()
	case local && s.has("MIT-SHM"):
		p.method = shared
	default:
		p.method = plain
	}
	return nil
}

// checkPortable rules out the cases in which kbinani/screenshot gives wrong colours or hangs.
func (s *server) checkPortable() error {
	const hint = "turn portable capture off"
	switch {
	case s.pixels.format != driver.BGRX:
		return &sdk.Error{Message: fmt.Sprintf("portable capture cannot read a colour depth of %d bits", s.pixels.depth), Hint: hint}
	case os.Getenv("XDG_SESSION_TYPE") == "wayland":
		return &sdk.Error{Message: "portable capture would ask Wayland for each frame, not the X display", Hint: hint + ", or set XDG_SESSION_TYPE=x11"}
	}
	return nil
}

func (s *server) Capture(r image.Rectangle) (driver.Frame, error) {
	if s.pixels.method == portable {
		return s.capturePortable(r)
	}
	frame, err := s.captureKept(r)
	if refused(err) && s.checkPortable() == nil {
		if frame, err := s.capturePortable(r); err == nil {
			return frame, nil
		}
	}
	return frame, s.failure("capture the screen", err)
}

func (s *server) capturePortable(r image.Rectangle) (driver.Frame, error) {
	monitors, err := s.Monitors()
	if err != nil {
		return driver.Frame{}, err
	}
	return driver.CapturePortable(r, monitors[0].Min)
}

func (s *server) captureKept(r image.Rectangle) (driver.Frame, error) {
	p := &s.pixels
	frame := driver.Frame{Format: p.format, Stride: (r.Dx()*p.format.Bytes + p.rowPad - 1) / p.rowPad * p.rowPad}
	root, x, y, width, height := xproto.Drawable(s.root), int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy())
	if p.method == shared && s.reserve(frame.Stride*r.Dy()) != nil {
		p.method = plain
	}
	if p.method == shared {
		_, err := shm.GetImage(s.conn, root, x, y, width, height, allPlanes, xproto.ImageFormatZPixmap, p.segment.id, 0).Reply()
		if !refused(err) {
			frame.Pix = p.segment.memory
			return frame, err
		}
	}
	reply, err := xproto.GetImage(s.conn, xproto.ImageFormatZPixmap, root, x, y, width, height, allPlanes).Reply()
	if err == nil {
		frame.Pix = reply.Data
	}
	return frame, err
}

// A segment is memory that the server writes captures to.
type segment struct {
	id     shm.Seg
	memory []byte
}

// reserve makes the segment hold at least size bytes.
func (s *server) reserve(size int) error {
	seg := &s.pixels.segment
	if len(seg.memory) >= size {
		return nil
	}
	if seg.memory != nil {
		if err := shm.DetachChecked(s.conn, seg.id).Check(); err != nil {
			return err
		}
		seg.free()
	}
	key, err := unix.SysvShmGet(unix.IPC_PRIVATE, size, unix.IPC_CREAT|0o600)
	if err != nil {
		return err
	}
	seg.memory, err = unix.SysvShmAttach(key, 0, unix.SHM_RDONLY)
	// Linux lets the server attach a segment that is marked for removal, so none outlives us.
	_, errRemove := unix.SysvShmCtl(key, unix.IPC_RMID, nil)
	err = errors.Join(err, errRemove)
	if err == nil {
		err = s.share(seg, key)
	}
	if err != nil {
		seg.free()
	}
	return err
}

func (s *server) share(seg *segment, key int) (err error) {
	if seg.id, err = shm.NewSegId(s.conn); err != nil {
		return err
	}
	if err := shm.AttachChecked(s.conn, seg.id, uint32(key), false).Check(); err != nil {
		return err
	}
	// Across a container's wall the same number is another segment, and ours would stay black.
	var status unix.SysvShmDesc
	if _, err := unix.SysvShmCtl(key, unix.IPC_STAT, &status); err != nil || status.Nattch < 2 {
		return errors.Join(errors.New("the X server does not share our memory"), shm.DetachChecked(s.conn, seg.id).Check())
	}
	return nil
}

func (seg *segment) free() {
	if seg.memory != nil {
		_ = unix.SysvShmDetach(seg.memory) // it fails only for memory that is not attached
		seg.memory = nil
	}
}
