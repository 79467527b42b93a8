//go:build linux || windows

package driver

import (
	"fmt"
	"image"
	"runtime"

	"github.com/kbinani/screenshot"
)

// CapturePortable captures through kbinani/screenshot, which counts from the top left corner
// of the primary monitor. origin is that corner in the coordinates of r. It is left out of macOS
// builds, where that library is Objective-C.
func CapturePortable(r image.Rectangle, origin image.Point) (Frame, error) {
	// On Windows, a device context must be released by the thread that got it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	picture, err := screenshot.CaptureRect(r.Sub(origin))
	if err != nil {
		return Frame{}, fmt.Errorf("portable capture: %w", err)
	}
	return Frame{Pix: picture.Pix, Stride: picture.Stride, Format: RGBA}, nil
}
