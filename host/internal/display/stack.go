package display

import (
	"image"
	"regexp"
	"slices"

	"github.com/gridpilot/gridpilot/sdk"
)

// A Stack is a screen's windows, topmost first. Where no window fits, its methods return the
// zero window, whose ID stands for the bare screen below all others.
type Stack []sdk.Window

func (s Stack) first(fits func(sdk.Window) bool) sdk.Window {
	if i := slices.IndexFunc(s, fits); i >= 0 {
		return s[i]
	}
	return sdk.Window{}
}

// covers reports whether a window hides any of r.
func covers(w sdk.Window, r image.Rectangle) bool {
	return !w.Hidden && w.Frame.Overlaps(r) && (w.Shape == nil || slices.ContainsFunc(w.Shape.Parts, r.Overlaps))
}

func pixel(p image.Point) image.Rectangle {
	return image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}
}

// ByID returns a window, hidden or not.
func (s Stack) ByID(id uint64) sdk.Window {
	return s.first(func(w sdk.Window) bool { return w.ID == id })
}

// Titled returns the windows whose titles match, those in sight first. Dialogs count only if
// nothing else matches, since they often carry their owner's name.
func (s Stack) Titled(pattern *regexp.Regexp) Stack {
	var shown, hidden, dialogs Stack
	for _, w := range s {
		switch {
		case !pattern.MatchString(w.Title):
		case w.Owner != 0:
			dialogs = append(dialogs, w)
		case w.Hidden:
			hidden = append(hidden, w)
		default:
			shown = append(shown, w)
		}
	}
	if len(shown)+len(hidden) == 0 {
		return dialogs
	}
	return append(shown, hidden...)
}

// Holding returns the topmost window in sight that holds all of r.
func (s Stack) Holding(r image.Rectangle) sdk.Window {
	return s.first(func(w sdk.Window) bool { return r.In(w.Frame) && covers(w, pixel(r.Min.Add(r.Max).Div(2))) })
}

// Front returns the topmost window in sight that is no other's dialog.
func (s Stack) Front() sdk.Window {
	return s.first(func(w sdk.Window) bool { return !w.Hidden && s.ByID(w.Owner).ID == 0 })
}

// At returns the window that a click at p would go to.
func (s Stack) At(p image.Point) sdk.Window {
	return s.first(func(w sdk.Window) bool { return covers(w, pixel(p)) })
}

// Over returns the topmost window that lies above the window id and covers part of r.
func (s Stack) Over(id uint64, r image.Rectangle) sdk.Window {
	if w := s.first(func(w sdk.Window) bool { return w.ID == id || covers(w, r) }); w.ID != id {
		return w
	}
	return sdk.Window{}
}

// Focused returns the window that keys go to.
func (s Stack) Focused() sdk.Window { return s.first(func(w sdk.Window) bool { return w.Focused }) }

// Belongs reports whether w is the window id, or one of its dialogs.
func (s Stack) Belongs(w sdk.Window, id uint64) bool {
	for range s { // owners could form a ring
		if w.ID == id || w.Owner == 0 {
			break
		}
		w = s.ByID(w.Owner)
	}
	return w.ID == id
}

// Dialog returns a dialog of the window id that covers part of r or has the keys.
func (s Stack) Dialog(id uint64, r image.Rectangle) sdk.Window {
	return s.first(func(w sdk.Window) bool {
		return id != 0 && w.ID != id && !w.Hidden && (w.Focused || covers(w, r)) && s.Belongs(w, id)
	})
}

var digits = regexp.MustCompile(`[0-9]+`)

// PatternFor returns a pattern for a title that still matches when a score in it changes.
func PatternFor(title string) string {
	return "^" + digits.ReplaceAllLiteralString(regexp.QuoteMeta(title), `\d+`) + "$"
}
