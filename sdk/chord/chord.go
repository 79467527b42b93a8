// Package chord reads key chords such as "Ctrl+N", and names the keys that every desktop has.
package chord

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/gridpilot/gridpilot/sdk"
)

// Modifiers is a set of modifier keys.
type Modifiers uint8

// The modifiers, in the order in which a chord is written and typed.
const (
	Ctrl Modifiers = 1 << iota
	Alt
	Shift
	Super
)

// Each returns the members of the set, in order.
func (m Modifiers) Each() []Modifiers {
	return slices.DeleteFunc([]Modifiers{Ctrl, Alt, Shift, Super}, func(one Modifiers) bool { return m&one == 0 })
}

// A Key is the canonical name of a key that is no modifier: one printable ASCII character in
// lower case, "f1" to "f24", or a name such as "enter", "pageup" or "left".
type Key string

// named lists the keys that are neither a character nor a function key.
var named = []Key{
	"enter", "escape", "space", "tab", "backspace", "delete", "insert", "home", "end",
	"pageup", "pagedown", "left", "right", "up", "down", "pause", "scrolllock",
}

// Char returns the character that the key types, if its name is that character.
func (k Key) Char() (byte, bool) {
	if len(k) != 1 || k[0] <= ' ' || k[0] > '~' {
		return 0, false
	}
	return k[0], true
}

// Function returns the number of a function key.
func (k Key) Function() (int, bool) {
	n, err := strconv.Atoi(strings.TrimPrefix(string(k), "f"))
	return n, err == nil && n >= 1 && n <= 24 && string(k) == "f"+strconv.Itoa(n)
}

// A Chord is a key with the modifiers that are held around it.
type Chord struct {
	Modifiers Modifiers
	Key       Key
}

var modifierNames = map[Modifiers]string{Ctrl: "ctrl", Alt: "alt", Shift: "shift", Super: "super"}

// String returns the form that [sdk.Screen] takes.
func (c Chord) String() string {
	var text strings.Builder
	for _, m := range c.Modifiers.Each() {
		text.WriteString(modifierNames[m] + "+")
	}
	return text.String() + string(c.Key)
}

var modifiers = map[string]Modifiers{
	"ctrl": Ctrl, "control": Ctrl, "ctl": Ctrl, "strg": Ctrl,
	"alt": Alt, "option": Alt, "opt": Alt,
	"shift": Shift,
	"super": Super, "cmd": Super, "command": Super, "win": Super, "windows": Super, "meta": Super,
}

var aliases = map[string]Key{
	"return": "enter", "esc": "escape", "spacebar": "space", "del": "delete", "ins": "insert",
	"pgup": "pageup", "prior": "pageup", "pgdn": "pagedown", "pgdown": "pagedown", "next": "pagedown",
	"arrowleft": "left", "arrowright": "right", "arrowup": "up", "arrowdown": "down", "break": "pause",
	"plus": "+", "minus": "-", "comma": ",", "period": ".", "slash": "/", "equal": "=",
}

// Parse reads a chord in any letter case, with "+" or "-" between its parts.
func Parse(text string) (Chord, error) {
	var c Chord
	rest := strings.ToLower(strings.TrimSpace(text))
	for len(rest) > 1 {
		// The search starts at 1 because a separator may itself be the key, as in "ctrl++".
		end := 1 + strings.IndexAny(rest[1:], "+-")
		if _, isKey := lookUp(rest); end == 0 || isKey && end < len(rest)-1 {
			break
		}
		name := strings.TrimSpace(rest[:end])
		m, ok := modifiers[name]
		if !ok {
			return Chord{}, unknown(text, name, "a modifier", slices.Sorted(maps.Keys(modifiers)))
		}
		c.Modifiers |= m
		rest = strings.TrimSpace(rest[end+1:])
	}
	if _, isModifier := modifiers[rest]; isModifier || rest == "" {
		return Chord{}, &sdk.Error{Message: fmt.Sprintf("%q has no key to press", text), Hint: usage}
	}
	key, ok := lookUp(rest)
	if !ok {
		var names []string
		for _, k := range named {
			names = append(names, string(k))
		}
		return Chord{}, unknown(text, rest, "a key", append(names, slices.Sorted(maps.Keys(aliases))...))
	}
	c.Key = key
	return c, nil
}

const usage = "write any of ctrl, alt, shift and super, then one key, as in ctrl+n, f2 or enter"

// joiners are ignored inside a name, so that "Page Up" and "Page_Up" are "pageup".
var joiners = strings.NewReplacer(" ", "", "_", "", "-", "")

func lookUp(name string) (Key, bool) {
	if _, ok := Key(name).Char(); ok {
		return Key(name), true
	}
	name = joiners.Replace(name)
	if key, ok := aliases[name]; ok {
		return key, true
	}
	_, isFunction := Key(name).Function()
	return Key(name), isFunction || slices.Contains(named, Key(name))
}

func unknown(text, name, what string, known []string) error {
	err := &sdk.Error{Message: fmt.Sprintf("%q is not %s", name, what), Hint: usage}
	if !strings.EqualFold(text, name) {
		err.Message += fmt.Sprintf(", in %q", text)
	}
	distance := func(to string) int { return levenshtein.ComputeDistance(name, to) }
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= min(2, len(name)/2) {
		err.Hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	return err
}
