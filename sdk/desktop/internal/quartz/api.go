//go:build darwin

package quartz

import (
	"errors"
	"image"
	"math"
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
	"golang.org/x/sys/unix"
)

// A ref is any Core Foundation object. One from a Create or Copy function has to be released.
type ref uintptr

type (
	cgPoint struct{ X, Y float64 }
	cgRect  struct{ X, Y, Width, Height float64 }
)

func toRect(r image.Rectangle) cgRect {
	return cgRect{float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy())}
}

func (p cgPoint) point() image.Point { return image.Pt(int(math.Floor(p.X)), int(math.Floor(p.Y))) }

func (r cgRect) rectangle() image.Rectangle {
	return image.Rectangle{Min: cgPoint{r.X, r.Y}.point(), Max: cgPoint{r.X + r.Width, r.Y + r.Height}.point()}
}

// api holds the functions of the system's frameworks. load binds each by its field's name.
var api struct {
	CFRelease                     func(ref)
	CFArrayGetCount               func(ref) int
	CFArrayGetValueAtIndex        func(ref, int) ref
	CFDictionaryGetValue          func(dictionary, key ref) ref
	CFNumberGetValue              func(number ref, kind int, into *float64) bool
	CFStringCreateWithCString     func(allocator ref, text string, encoding uint32) ref
	CFStringGetCString            func(text ref, into []byte, size int, encoding uint32) bool
	CFMachPortCreateRunLoopSource func(allocator, port ref, order int) ref
	CFRunLoopGetCurrent           func() ref
	CFRunLoopAddSource            func(loop, source, mode ref)
	CFRunLoopRun                  func()

	CGPreflightScreenCaptureAccess func() bool
	CGRequestScreenCaptureAccess   func() bool
	CGPreflightPostEventAccess     func() bool
	CGRequestPostEventAccess       func() bool

	CGGetActiveDisplayList                 func(most uint32, displays []uint32, count *uint32) int32
	CGDisplayBounds                        func(display uint32) cgRect
	CGWindowListCreateImage                func(bounds cgRect, list, window, options uint32) ref
	CGWindowListCopyWindowInfo             func(list, window uint32) ref
	CGRectMakeWithDictionaryRepresentation func(dictionary ref, into *cgRect) bool
	CGColorSpaceCreateWithName             func(name ref) ref
	CGBitmapContextCreate                  func(data, width, height, bits, stride uintptr, space ref, info uint32) ref
	CGBitmapContextGetData                 func(context ref) unsafe.Pointer
	CGContextDrawImage                     func(context ref, bounds cgRect, picture ref)

	CGEventCreate                   func(source ref) ref
	CGEventGetLocation              func(event ref) cgPoint
	CGEventCreateMouseEvent         func(source ref, kind uint32, at cgPoint, button uint32) ref
	CGEventCreateKeyboardEvent      func(source ref, key keyCode, down bool) ref
	CGEventKeyboardGetUnicodeString func(event ref, most uint, count *uint, into *uint16)
	CGEventGetFlags                 func(event ref) uint64
	CGEventSetFlags                 func(event ref, flags uint64)
	CGEventGetIntegerValueField     func(event ref, field uint32) int64
	CGEventSetIntegerValueField     func(event ref, field uint32, value int64)
	CGEventPost                     func(tap uint32, event ref)
	CGEventTapCreate                func(tap, place, options uint32, mask uint64, callback, data uintptr) ref
	CGEventTapEnable                func(tap ref, enable bool)

	GetFrontProcess           func(serial *[2]uint32) int16
	GetProcessPID             func(serial *[2]uint32, pid *int32) int32
	IsSecureEventInputEnabled func() bool
}

// load binds the functions on first use, so that commands without a desktop never need them.
var load = sync.OnceValue(func() error {
	// These two bring in the other frameworks.
	_, errAppKit := purego.Dlopen("/System/Library/Frameworks/AppKit.framework/AppKit", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	_, errCarbon := purego.Dlopen("/System/Library/Frameworks/Carbon.framework/Carbon", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	err := errors.Join(errAppKit, errCarbon)
	functions := reflect.ValueOf(&api).Elem()
	for i := range functions.NumField() {
		if address, missing := purego.Dlsym(purego.RTLD_DEFAULT, functions.Type().Field(i).Name); missing != nil {
			err = errors.Join(err, missing)
		} else {
			purego.RegisterFunc(functions.Field(i).Addr().Interface(), address)
		}
	}
	return err
})

// autoreleasePool opens a pool for the objects that the frameworks leave to one, which would
// otherwise pile up on Go's threads. Defer the function that it returns.
func autoreleasePool() (drain func()) {
	runtime.LockOSThread() // a pool belongs to its thread
	pool := send(class("NSAutoreleasePool"), "new")
	return func() {
		send(pool, "drain")
		runtime.UnlockOSThread()
	}
}

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func send(to objc.ID, selector string, args ...any) objc.ID {
	return to.Send(objc.RegisterName(selector), args...)
}

const utf8Encoding = 0x08000100

var constants sync.Map

// constant returns a CFString that lasts for ever. The framework's own constants that we use
// each hold their own name.
func constant(name string) ref {
	text, ok := constants.Load(name)
	if !ok {
		text, _ = constants.LoadOrStore(name, api.CFStringCreateWithCString(0, name, utf8Encoding))
	}
	return text.(ref)
}

// number returns a dictionary's entry, or zero.
func (dictionary ref) number(key string) (value float64) {
	const float64Type = 6
	if entry := api.CFDictionaryGetValue(dictionary, constant(key)); entry != 0 {
		api.CFNumberGetValue(entry, float64Type, &value)
	}
	return value
}

// text returns a dictionary's entry, or nothing.
func (dictionary ref) text(key string) string {
	buffer := make([]byte, 2048)
	if entry := api.CFDictionaryGetValue(dictionary, constant(key)); entry == 0 || !api.CFStringGetCString(entry, buffer, len(buffer), utf8Encoding) {
		return ""
	}
	return unix.ByteSliceToString(buffer)
}
