// Package quartz drives the macOS desktop through Core Graphics, without cgo.
//
// Its unit is the point, as for the system's pointer and windows. A Retina screen is captured
// at one pixel a point, so that capture and pointer agree on every monitor.
package quartz

import (
	"slices"

	"github.com/gridpilot/gridpilot/sdk"
)

// Levels, as in CGWindowLevel.h.
const (
	normalLevel  = 0
	modalLevel   = 8
	dockLevel    = 20
	menuBarLevel = 24
	popupLevel   = 101
)

type window struct {
	sdk.Window
	level   int
	process int32
}

// takesClicks goes by the level, since the list does not say: the Dock, notifications and
// overlays each keep an invisible window over the whole screen.
func (w window) takesClicks() bool {
	return w.level >= normalLevel && w.level < dockLevel || w.level == menuBarLevel || w.level == popupLevel
}

// arrange returns the shown windows, which come front to back, then the titled rest of all as
// hidden. Keys go to the front window of the active process, which need not be the first window
// on the screen and may have none.
func arrange(shown, all []window, active int32) (windows []sdk.Window) {
	front := func(process int32, levels ...int) int {
		return slices.IndexFunc(shown, func(w window) bool { return w.process == process && slices.Contains(levels, w.level) })
	}
	focused := front(active, normalLevel, modalLevel)
	for i, w := range shown {
		w.Focused = i == focused
		if owner := front(w.process, normalLevel); w.level == modalLevel && owner >= 0 {
			w.Owner = shown[owner].ID
		}
		windows = append(windows, w.Window)
	}
	for _, w := range all {
		if w.Title != "" && !slices.ContainsFunc(shown, func(o window) bool { return o.ID == w.ID }) {
			w.Hidden = true
			windows = append(windows, w.Window)
		}
	}
	return windows
}
