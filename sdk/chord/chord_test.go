package chord

import (
	"errors"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/sdk"
)

var spellings = map[string]string{
	"Ctrl+N": "ctrl+n", " shift + CONTROL + F2 ": "ctrl+shift+f2", "Return": "enter", "Esc": "escape",
	"cmd+z": "super+z", "ctrl-alt-q": "ctrl+alt+q", "ctrl++": "ctrl++", "ctrl+-": "ctrl+-", "+": "+",
	"Page Up": "pageup", "alt+page-down": "alt+pagedown", "Scroll_Lock": "scrolllock", "f": "f", "5": "5",
}

func TestSpellings(t *testing.T) {
	for text, want := range spellings {
		if got, err := Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"ctlr+n": `did you mean "ctl"`, "entr": `did you mean "enter"`, "ctrl+": "no key", "": "no key",
		"ctrl+alt": "no key", "a+b": "not a modifier", "f25": "not a key", "f01": "not a key", "é": "not a key",
	} {
		_, err := Parse(text)
		if e, ok := errors.AsType[*sdk.Error](err); !ok || !strings.Contains(e.Message+e.Hint, want) {
			t.Errorf("Parse(%q) gave %#v; want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(c.String()); err != nil || again != c {
			t.Errorf("%q reads as %q, which reads as %q, %v", text, c, again, err)
		}
	})
}
