package board

import (
	"image"

	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Visibility says what, if anything, keeps a board from being read.
type Visibility int

const (
	// Clear is a board with nothing in the way.
	Clear Visibility = iota
	// UnderDialog is one whose game has opened a dialog over it, or one that has the keys.
	UnderDialog
	// Blocked is one that is covered or minimised.
	Blocked
	// Misplaced is a layout that does not fit its window or the screen. A search may mend that.
	Misplaced
	// Gone is a board whose window does not exist.
	Gone
)

// A View says where the board is believed to be, and what is in the way.
type View struct {
	Visibility
	Layout vision.Layout
	// Window holds the board. It is zero on a bare screen.
	Window   sdk.Window
	Windows  display.Stack
	Monitors []image.Rectangle
	// Origin is what the config's coordinates count from.
	Origin image.Point

	obstacle *problem.Error // nil if it is Clear
	// presumed says that Window is only the front one, on a screen that shows nothing but the game.
	presumed bool
}

// absent reports whether there is no such window, or no such place on the screen.
func (v View) absent() bool {
	return v.Visibility == Gone || v.Visibility == Misplaced && v.Window.ID == 0
}

// inspect returns what is in the way of a board whose window, if it has one, exists.
func (v View) inspect() (Visibility, *problem.Error) {
	if v.Window.Hidden {
		return Blocked, minimised(v.Window)
	}
	if !v.Layout.Complete() {
		return Clear, nil
	}
	region := v.Layout.Region
	switch dialog, over := v.Windows.Dialog(v.Window.ID, region), v.Windows.Over(v.Window.ID, region); {
	case dialog.ID != 0:
		return UnderDialog, problem.New(`close it; "restart" steps can do that`, "the game has opened the dialog %.60q", dialog.Title)
	case v.Window.ID != 0 && !v.Layout.Core().In(v.Window.Content):
		return Misplaced, problem.New("make the window larger, or calibrate again", "the board does not fit inside the window %.60q", v.Window.Title)
	case !display.Whole(v.Monitors, region):
		return Misplaced, problem.New("move the window, or correct board.region", "the board is not wholly on the screen")
	case over.ID != 0:
		return Blocked, coveredBy(over)
	}
	return Clear, nil
}
