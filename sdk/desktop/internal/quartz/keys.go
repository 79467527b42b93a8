package quartz

import (
	"strings"
	"unicode"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

// A keyCode is a place on the keyboard, as in HIToolbox/Events.h.
type keyCode uint16

var (
	namedKeys = map[chord.Key]keyCode{
		"enter": 0x24, "escape": 0x35, "space": 0x31, "tab": 0x30, "backspace": 0x33,
		"delete": 0x75, "insert": 0x72, "home": 0x73, "end": 0x77, "pageup": 0x74, "pagedown": 0x79,
		"left": 0x7b, "right": 0x7c, "down": 0x7d, "up": 0x7e,
		"scrolllock": 0x6b, "pause": 0x71, // a PC keyboard's keys arrive as F14 and F15
	}
	functionKeys = []keyCode{0x7a, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6d, 0x67, 0x6f, 0x69, 0x6b, 0x71, 0x6a, 0x40, 0x4f, 0x50, 0x5a}
)

// The US layout's character for each key code from 0, with a space where there is none.
const (
	usPlain   = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `"
	usShifted = "ASDFHGZXCV BQWERYT!@#$^%+(&_*)}OU{IP LJ\"K:|<?NM>  ~"
)

// A layout returns the character that a key types with one modifier or none, or zero.
type layout func(code keyCode, held chord.Modifiers) uint16

// resolve returns the code of a key, and the modifiers that it takes in the layout.
func resolve(key chord.Key, types layout) (keyCode, chord.Modifiers, error) {
	if code, ok := namedKeys[key]; ok {
		return code, 0, nil
	}
	if n, ok := key.Function(); ok && n <= len(functionKeys) {
		return functionKeys[n-1], 0, nil
	}
	char, ok := key.Char()
	if !ok {
		return 0, 0, driver.NoSuchKey(key)
	}
	for _, held := range []chord.Modifiers{0, chord.Shift, chord.Alt} {
		for code := range keyCode(len(usPlain)) {
			if types(code, held) == uint16(char) {
				return code, held, nil
			}
		}
	}
	// Layouts in other scripts keep their shortcuts where the US layout has them.
	if i := strings.IndexByte(usPlain, char); i >= 0 {
		return keyCode(i), 0, nil
	}
	// The same goes with Shift, unless that is known to type another ASCII character.
	if i := strings.IndexByte(usShifted, char); i >= 0 {
		if got := types(keyCode(i), chord.Shift); got > unicode.MaxASCII || got == uint16(usPlain[i]) {
			return keyCode(i), chord.Shift, nil
		}
	}
	return 0, 0, driver.NoSuchKey(key)
}

// checkKey is [driver.KeyChecker], given whether some program has turned secure input on.
func checkKey(key chord.Key, secureInput bool) (advice string, err error) {
	if secureInput {
		return "", &sdk.Error{
			Message: "Secure Keyboard Entry is on, and macOS keeps the stop key from gridpilot while it is",
			Hint:    "turn it off in your terminal's menu, and leave any password field",
		}
	}
	if n, ok := key.Function(); ok && n <= 12 {
		return "in any window, but an Apple keyboard sends it only with fn held", nil
	}
	return "", nil
}
