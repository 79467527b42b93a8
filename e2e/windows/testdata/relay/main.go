//go:build windows

// Relay reports the left mouse button of a Windows session: first as it is, then at each
// change, with 'v' for down and '^' for up. It polls, since under a mouse hook Wine no longer
// moves the real pointer.
package main

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func main() {
	keyState := windows.NewLazySystemDLL("user32.dll").NewProc("GetAsyncKeyState")
	for last := ""; ; time.Sleep(3 * time.Millisecond) {
		sign := "^"
		if state, _, _ := keyState.Call(windows.VK_LBUTTON); int16(state) < 0 {
			sign = "v"
		}
		if sign != last {
			if _, err := os.Stdout.WriteString(sign); err != nil {
				return // the test is over
			}
			last = sign
		}
	}
}
