package adb

import (
	"encoding/binary"
	"image"
	"image/color"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/sdk/chord"
)

func screencap(header []uint32, pixels ...byte) []byte {
	raw, _ := binary.Append(nil, binary.LittleEndian, header) // numbers cannot fail
	return append(raw, pixels...)
}

func TestFramesOfEachFormatAndAge(t *testing.T) {
	// Each is one pixel wide, with a black one above an orange one.
	for name, raw := range map[string][]byte{
		"RGBA":                 screencap([]uint32{1, 2, rgba8888, 1}, 0, 0, 0, 255, 255, 129, 0, 255),
		"with no colour space": screencap([]uint32{1, 2, rgba8888}, 0, 0, 0, 255, 255, 129, 0, 255),
		"RGBX":                 screencap([]uint32{1, 2, rgbx8888, 1}, 0, 0, 0, 0, 255, 129, 0, 0),
		"BGRA":                 screencap([]uint32{1, 2, bgra8888, 1}, 0, 0, 0, 255, 0, 129, 255, 255),
		"RGB":                  screencap([]uint32{1, 2, rgb888, 1}, 0, 0, 0, 255, 129, 0),
		"RGB 565":              screencap([]uint32{1, 2, rgb565, 1}, 0, 0, 0x00, 0xfc),
	} {
		f, err := parseFrame(raw)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		lower := image.NewRGBA(image.Rect(0, 1, 1, 2))
		f.copyTo(lower)
		if got, want := lower.RGBAAt(0, 1), (color.RGBA{255, 129, 0, 255}); got != want || f.bounds != image.Rect(0, 0, 1, 2) {
			t.Errorf("%s: %v in %v, want %v", name, got, f.bounds, want)
		}
	}
}

func TestWhatIsNoFrame(t *testing.T) {
	for want, raw := range map[string][]byte{
		"locked screen":     nil,
		"not found":         []byte("/system/bin/sh: screencap: not found\n"),
		"unknown format 22": screencap([]uint32{1, 1, 22, 1}, make([]byte, 8)...),
		"24 bytes":          screencap([]uint32{2, 2, rgba8888, 1}, make([]byte, 8)...),
	} {
		if _, err := parseFrame(raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParseFrame(f *testing.F) {
	f.Add(screencap([]uint32{1, 2, rgb565, 1}, 0, 0, 0, 0xfc))
	f.Add(screencap([]uint32{1, 1, rgba8888}, 1, 2, 3, 4))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if frame, err := parseFrame(raw); err == nil {
			whole := image.NewRGBA(frame.bounds)
			if frame.copyTo(whole); !whole.Opaque() {
				t.Error("not every pixel was written")
			}
		}
	})
}

func TestChoosingADevice(t *testing.T) {
	const one = "* daemon started successfully\r\nList of devices attached\r\nA1\tdevice\r\n\r\n"
	const several = one + "192.168.1.5:5555\toffline\nC3\tno permissions (missing udev rules? user is in the plugdev group); see [x]\nD4\trecovery\n"
	for _, c := range []struct{ listed, asked, want string }{
		{one, "", "A1"},
		{several, "A1", "A1"},
		{one, "B2", "the device B2 is not connected"},
		{several, "192.168.1.5:5555", "the device 192.168.1.5:5555 is offline"},
		{several, "C3", "the device C3 may not be used by this user"},
		{several, "D4", "the device D4 is in the state recovery"},
	} {
		got, fault := choose(parseDevices(c.listed), c.asked)
		if fault != nil {
			got = fault.Message
		}
		if got != c.want {
			t.Errorf("asked for %q: got %q, want %q", c.asked, got, c.want)
		}
	}
}

func TestTouches(t *testing.T) {
	for _, c := range []struct {
		path   []image.Point
		length time.Duration
		want   string
	}{
		{[]image.Point{{5, 6}}, 20 * time.Millisecond, "tap 5 6"},
		{[]image.Point{{5, 6}}, time.Minute, "swipe 5 6 5 6 2000"},
		{[]image.Point{{0, 0}, {30, 1}, {60, 0}}, 20 * time.Millisecond, "swipe 0 0 60 0 120"},
		{[]image.Point{{0, 0}, {30, 0}, {60, 0}, {60, 60}}, time.Second, "motionevent DOWN 0 0, motionevent MOVE 60 0, motionevent MOVE 60 60, motionevent UP 60 60"},
	} {
		if got := strings.Join(touch(c.path, c.length), ", "); got != c.want {
			t.Errorf("%v in %v: got %q, want %q", c.path, c.length, got, c.want)
		}
	}
}

func TestKeys(t *testing.T) {
	for text, want := range map[string]string{
		"backspace": "keyevent KEYCODE_DEL", "f5": "keyevent KEYCODE_F5", "alt+left": "keyevent KEYCODE_BACK",
		"ctrl+n": "keycombination KEYCODE_CTRL_LEFT KEYCODE_N", ";": "",
	} {
		c, err := chord.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := keys(c); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestTextPassesTheShellUnchanged(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("this test needs a shell")
	}
	const text = `it's 100%sure; $HOME "a\b" & more`
	calls, err := typing(text)
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("sh", "-c", `text() { printf '%s\n' "$1"; }; `+strings.Join(calls, " && ")).Output()
	// "input" takes each call's %s for a space.
	if got := strings.NewReplacer("%s", " ", "\n", "").Replace(string(out)); err != nil || got != text {
		t.Errorf("got %q, %v", got, err)
	}
	if calls, err := typing("é"); err == nil || len(calls) > 0 {
		t.Errorf("é gave %q, %v", calls, err)
	}
}
