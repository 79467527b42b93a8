package session

import (
	"image"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Watcher is told what happens in a run. Play waits for it, so it must be quick, and it must
// not call the session. Calls may come from several goroutines.
type Watcher interface{ Watch(Event) }

// An Event is one of the types below.
type Event interface{ event() }

// Saw is each frame that the tracker takes. Its picture is valid only during the call.
type Saw struct{ board.Frame }

// Awaited is the board that the game was given, and how long it had waited for it.
type Awaited struct {
	sdk.Board
	Took time.Duration
}

// Solved is a solver's answer.
type Solved struct {
	Position sdk.Position
	Moves    []sdk.Move
	Solver   string
	Took     time.Duration
	// Choice is the solver that the game had opened, and Budget what that was given.
	Choice settings.Choice
	Budget sdk.Budget
}

// Shown is the game's view, with the palette filled in.
type Shown struct{ sdk.View }

// Acted is a gesture that was made in full.
type Acted struct {
	sdk.Gesture
	Took time.Duration
}

// Counted is an addition to the counts.
type Counted struct {
	// Moves and Misses were added, and Total is the result.
	Moves, Misses int
	Total         Counts
	// Game is the game that they went to, which may have ended already. Before the first it is zero.
	Game Game
	// Score is the display's own, if it keeps one.
	Score map[string]int
}

// Waiting is why play has paused. The reason is empty when it resumes.
type Waiting struct{ Reason string }

// Held brackets the time for which the user's pause keeps a gesture back.
type Held struct{ Paused bool }

// Said is text for the user.
type Said struct{ Text string }

// Offered is a kind that was never learnt, and that the config's palette lacks.
type Offered struct{ policy.Novelty }

// GameOver is a game on the screen that has ended.
type GameOver struct {
	Game
	// Picture shows the game's window, and is nil if that was out of sight. A watcher may keep it,
	// but not change it.
	Picture *image.RGBA
}

// Clicked is one of the config's buttons, by the name of its file, that was clicked.
type Clicked struct {
	Button string
	// Means is empty for a button that ends no game.
	Means sdk.Result
}

// UnknownScreen is a screen with neither a board nor a known button. Each is reported once.
type UnknownScreen struct {
	// Picture shows the game's window. A watcher may keep it, but not change it.
	Picture *image.RGBA
	Reason  string
}

func (Saw) event()           {}
func (Awaited) event()       {}
func (Solved) event()        {}
func (Shown) event()         {}
func (Acted) event()         {}
func (Counted) event()       {}
func (Waiting) event()       {}
func (Held) event()          {}
func (Said) event()          {}
func (Offered) event()       {}
func (GameOver) event()      {}
func (Clicked) event()       {}
func (UnknownScreen) event() {}

// AddWatcher adds to the watchers of a session that has not begun to play.
func (s *Session) AddWatcher(w Watcher) { s.options.Watchers = append(s.options.Watchers, w) }

func (s *Session) emit(event Event) {
	for _, w := range s.options.Watchers {
		w.Watch(event)
	}
}
