package adb

import (
	"fmt"
	"image"
	"math"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

const (
	// A touch that is shorter than tapTime is a tap, and no swipe is quicker.
	tapTime = 120 * time.Millisecond
	// maxTouch keeps a touch well within commandTime.
	maxTouch = 2 * time.Second
	// maxBend is how far, in pixels, a path may stray from a line and still be a swipe.
	maxBend = 12
)

// touch returns the arguments of "input" for a finger that follows a path.
func touch(path []image.Point, length time.Duration) []string {
	path = corners(path)
	from, to := path[0], path[len(path)-1]
	switch {
	case len(path) > 2:
		calls := []string{fmt.Sprintf("motionevent DOWN %d %d", from.X, from.Y)}
		for _, p := range path[1:] {
			calls = append(calls, fmt.Sprintf("motionevent MOVE %d %d", p.X, p.Y))
		}
		return append(calls, fmt.Sprintf("motionevent UP %d %d", to.X, to.Y))
	case from == to && length < tapTime:
		return []string{fmt.Sprintf("tap %d %d", from.X, from.Y)}
	}
	return []string{fmt.Sprintf("swipe %d %d %d %d %d", from.X, from.Y, to.X, to.Y, min(max(length, tapTime), maxTouch).Milliseconds())}
}

// corners returns the ends of a path and the points where it turns, by Douglas and Peucker's method.
func corners(path []image.Point) []image.Point {
	from, to := path[0], path[len(path)-1]
	farthest, most := 0, float64(maxBend)
	for i, p := range path {
		if d := distance(p, from, to); d > most {
			farthest, most = i, d
		}
	}
	if farthest == 0 {
		return []image.Point{from, to}
	}
	return append(corners(path[:farthest+1]), corners(path[farthest:])[1:]...)
}

// distance returns how far p is from the segment between a and b.
func distance(p, a, b image.Point) float64 {
	line, rel := b.Sub(a), p.Sub(a)
	along := min(max(float64(rel.X*line.X+rel.Y*line.Y)/float64(max(1, line.X*line.X+line.Y*line.Y)), 0), 1)
	return math.Hypot(float64(rel.X)-along*float64(line.X), float64(rel.Y)-along*float64(line.Y))
}

// Android's names of keys, less "KEYCODE_". Letters, digits and F1 to F12 have their own.
var (
	keyNames = map[chord.Key]string{
		"enter": "ENTER", "escape": "ESCAPE", "space": "SPACE", "tab": "TAB", "backspace": "DEL", "delete": "FORWARD_DEL",
		"insert": "INSERT", "home": "MOVE_HOME", "end": "MOVE_END", "pageup": "PAGE_UP", "pagedown": "PAGE_DOWN",
		"left": "DPAD_LEFT", "right": "DPAD_RIGHT", "up": "DPAD_UP", "down": "DPAD_DOWN", "pause": "BREAK", "scrolllock": "SCROLL_LOCK",
		",": "COMMA", ".": "PERIOD", "-": "MINUS", "+": "PLUS", "=": "EQUALS", "/": "SLASH",
	}
	modifierNames = map[chord.Modifiers]string{chord.Ctrl: "CTRL_LEFT", chord.Alt: "ALT_LEFT", chord.Shift: "SHIFT_LEFT", chord.Super: "META_LEFT"}
)

// keys returns the arguments of "input" for a chord.
func keys(c chord.Chord) (string, error) {
	name := keyNames[c.Key]
	char, _ := c.Key.Char()
	if n, isFunction := c.Key.Function(); isFunction && n <= 12 || char >= 'a' && char <= 'z' || char >= '0' && char <= '9' {
		name = strings.ToUpper(string(c.Key))
	}
	switch {
	case c.String() == "alt+left":
		return "keyevent KEYCODE_BACK", nil
	case name == "":
		return "", &sdk.Error{Message: fmt.Sprintf("Android has no key %q", c.Key), Hint: "choose another"}
	case c.Modifiers == 0:
		return "keyevent KEYCODE_" + name, nil
	}
	words := []string{"keycombination"}
	for _, m := range c.Modifiers.Each() {
		words = append(words, "KEYCODE_"+modifierNames[m])
	}
	return strings.Join(append(words, "KEYCODE_"+name), " "), nil
}

// typing returns the arguments of "input" for a text, quoted for the device's shell.
func typing(text string) (calls []string, err error) {
	for _, r := range text {
		if r < ' ' || r > '~' {
			return nil, &sdk.Error{Message: fmt.Sprintf("adb cannot type %q", r), Hint: "use the keyboard on the device's screen"}
		}
	}
	// "input" reads %s as a space, so a percent sign has to end its call.
	for part := range strings.SplitAfterSeq(text, "%") {
		if part != "" {
			calls = append(calls, "text '"+strings.NewReplacer(" ", "%s", "'", `'\''`).Replace(part)+"'")
		}
	}
	return calls, nil
}
