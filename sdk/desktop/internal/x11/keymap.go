//go:build linux

package x11

import (
	"cmp"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

// Keysyms, as in X11/keysymdef.h. A printable ASCII character is its own keysym.
var (
	namedKeysyms = map[chord.Key]xproto.Keysym{
		"enter": 0xff0d, "escape": 0xff1b, "space": ' ', "tab": 0xff09, "backspace": 0xff08,
		"delete": 0xffff, "insert": 0xff63, "home": 0xff50, "end": 0xff57, "pageup": 0xff55, "pagedown": 0xff56,
		"left": 0xff51, "up": 0xff52, "right": 0xff53, "down": 0xff54, "pause": 0xff13, "scrolllock": 0xff14,
	}
	// modifierKeysyms has the left key, then the right.
	modifierKeysyms = map[chord.Modifiers][2]xproto.Keysym{
		chord.Shift: {0xffe1, 0xffe2}, chord.Ctrl: {0xffe3, 0xffe4}, chord.Alt: {0xffe9, 0xffea}, chord.Super: {0xffeb, 0xffec},
	}
)

const keysymF1, keysymAltGr = 0xffbe, 0xfe03

func keysym(key chord.Key) xproto.Keysym {
	if char, ok := key.Char(); ok {
		return xproto.Keysym(char)
	}
	if n, ok := key.Function(); ok {
		return xproto.Keysym(keysymF1 + n - 1)
	}
	return namedKeysyms[key]
}

// XKB, which xgb lacks, as in X11/extensions/XKB.h and XKBproto.h.
const (
	xkb             = "XKEYBOARD"
	xkbUseExtension = 0
	xkbGetState     = 4
	xkbGetMap       = 8
	coreKeyboard    = 0x100
	keysymsOnly     = 1 << 1
)

// A keymap holds the keysyms of each keycode by group, which is XKB's word for one of up to four
// layouts, and then by level: plain, with Shift, with AltGr, and with both.
type keymap struct {
	keys        [256][][]xproto.Keysym
	activeGroup int
}

func (s *server) keymap() (*keymap, error) {
	if !s.has(xkb) {
		return s.coreKeymap()
	}
	const version = 1
	_, errVersion := s.request(xkb, xkbUseExtension, true, version).Reply()
	state, errState := s.request(xkb, xkbGetState, true, coreKeyboard).Reply()
	reply, errMap := s.request(xkb, xkbGetMap, true, coreKeyboard|keysymsOnly<<16, 0, 0, 0, 0, 0).Reply()
	if err := cmp.Or(errVersion, errState, errMap); err != nil {
		return nil, err
	}
	m := &keymap{activeGroup: int(state[12])}
	firstCode, rest := int(reply[17]), reply[40:]
	for i := range int(reply[20]) {
		levels, keysyms := int(rest[5]), make([]xproto.Keysym, xgb.Get16(rest[6:]))
		for j := range keysyms {
			keysyms[j] = xproto.Keysym(xgb.Get32(rest[8+4*j:]))
		}
		m.keys[firstCode+i] = slices.Collect(slices.Chunk(keysyms, max(1, levels)))
		rest = rest[8+4*len(keysyms):]
	}
	return m, nil
}

// coreKeymap is for a server without XKB, which has two groups of two levels.
func (s *server) coreKeymap() (*keymap, error) {
	setup := xproto.Setup(s.conn)
	reply, err := xproto.GetKeyboardMapping(s.conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return nil, err
	}
	m, code := &keymap{}, int(setup.MinKeycode)
	for keysyms := range slices.Chunk(reply.Keysyms, max(1, int(reply.KeysymsPerKeycode))) {
		m.keys[code] = slices.Collect(slices.Chunk(keysyms[:min(4, len(keysyms))], 2))
		code++
	}
	return m, nil
}

// find returns a key that has the keysym, and its level. It tries the active group first: a key
// from another group types something else, and serves only where programs match shortcuts so.
func (m *keymap) find(want xproto.Keysym) (code xproto.Keycode, level int, ok bool) {
	for _, group := range []int{m.activeGroup, 0, 1, 2, 3} {
		for level := range 4 {
			for code, groups := range m.keys {
				if len(groups) > 0 && slices.Index(groups[group%len(groups)], want) == level {
					return xproto.Keycode(code), level, true
				}
			}
		}
	}
	return 0, 0, false
}

// keycodes returns the keys to hold down for a chord, in order.
func (m *keymap) keycodes(c chord.Chord) ([]xproto.Keycode, error) {
	key, level, ok := m.find(keysym(c.Key))
	if !ok {
		return nil, driver.NoSuchKey(c.Key)
	}
	if level%2 == 1 {
		c.Modifiers |= chord.Shift
	}
	var held []xproto.Keysym
	for _, modifier := range c.Modifiers.Each() {
		held = append(held, modifierKeysyms[modifier][0])
	}
	if level >= 2 {
		held = append(held, keysymAltGr)
	}
	var codes []xproto.Keycode
	for _, modifier := range held {
		code, _, ok := m.find(modifier)
		if !ok {
			return nil, driver.NoSuchKey(chord.Key(c.String()))
		}
		codes = append(codes, code)
	}
	return append(codes, key), nil
}

// modifiers returns the modifiers among the keys that are down.
func (m *keymap) modifiers(down *[256]bool) (held chord.Modifiers) {
	for code, groups := range m.keys {
		for modifier, either := range modifierKeysyms {
			if down[code] && len(groups) > 0 && slices.Contains(either[:], groups[0][0]) {
				held |= modifier
			}
		}
	}
	return held
}
