package quartz

import (
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

func TestFocusFollowsTheActiveProcess(t *testing.T) {
	const game, editor, windowless = 10, 20, 30
	shown := []window{
		{sdk.Window{ID: 1}, menuBarLevel, editor},
		{sdk.Window{ID: 2}, modalLevel, game},
		{sdk.Window{ID: 3}, normalLevel, game},
		{sdk.Window{ID: 4}, normalLevel, editor},
	}
	all := append([]window{{sdk.Window{ID: 5, Title: "minimised"}, normalLevel, windowless}}, shown...)
	for active, want := range map[int32]uint64{game: 2, editor: 4, windowless: 0, 0: 0} {
		windows := arrange(shown, all, active)
		for _, w := range windows {
			if w.Focused != (w.ID == want) || w.Hidden != (w.ID == 5) || (w.Owner == 3) != (w.ID == 2) {
				t.Errorf("with process %d active: %+v", active, w)
			}
		}
	}
}

func TestOverlayLevelsTakeNoClicks(t *testing.T) {
	for level, want := range map[int]bool{-1: false, normalLevel: true, dockLevel: false, popupLevel: true, 1000: false} {
		if got := (window{level: level}).takesClicks(); got != want {
			t.Errorf("level %d takes clicks: %t", level, got)
		}
	}
}

func layoutOf(plain, shifted string) layout {
	return func(code keyCode, held chord.Modifiers) uint16 {
		if held == chord.Shift {
			return uint16([]rune(shifted)[code])
		}
		return uint16([]rune(plain)[code])
	}
}

func TestEveryCharacterHasAKey(t *testing.T) {
	for name, types := range map[string]layout{"US": layoutOf(usPlain, usShifted), "deaf to Shift": layoutOf(usPlain, usPlain)} {
		for char := '!'; char <= '~'; char++ {
			key := chord.Key(strings.ToLower(string(char)))
			code, held, err := resolve(key, types)
			if got := layoutOf(usPlain, usShifted)(code, held); err != nil || got != uint16(key[0]) {
				t.Errorf("%s: the key for %q types %q, %v", name, key, rune(got), err)
			}
		}
	}
}

func TestOtherLayouts(t *testing.T) {
	swap := func(pairs ...string) layout {
		r := strings.NewReplacer(pairs...)
		return layoutOf(r.Replace(usPlain), r.Replace(usShifted))
	}
	french, russian := swap("1", "&", "!", "1", "&", "7"), swap("q", "й", "{", "Х", "@", `"`)
	for _, c := range []struct {
		types layout
		key   chord.Key
		code  keyCode
		held  chord.Modifiers
	}{{french, "1", 18, chord.Shift}, {french, "&", 18, 0}, {russian, "q", 12, 0}, {russian, "{", 33, chord.Shift}, {russian, "f8", 0x64, 0}} {
		if code, held, err := resolve(c.key, c.types); code != c.code || held != c.held || err != nil {
			t.Errorf("%q is key %d with %d, %v; want %d with %d", c.key, code, held, err, c.code, c.held)
		}
	}
	for _, key := range []chord.Key{"@", "f21"} {
		if code, _, err := resolve(key, russian); err == nil {
			t.Errorf("%q, which the layout lacks, is key %d", key, code)
		}
	}
}

func TestCheckKey(t *testing.T) {
	if _, err := checkKey("q", true); err == nil || !strings.Contains(err.Error(), "Secure Keyboard Entry") {
		t.Errorf("under secure input: %v", err)
	}
	for key, wantFn := range map[chord.Key]bool{"f8": true, "f13": false, "q": false} {
		if advice, err := checkKey(key, false); err != nil || strings.Contains(advice, "fn") != wantFn {
			t.Errorf("%s: %q, %v", key, advice, err)
		}
	}
}
