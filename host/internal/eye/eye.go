// Package eye keeps track of the board on a screen: where it is, what is on it, and whether it
// can be played on. What the config leaves out, it finds and learns for the length of the run.
package eye

import (
	"context"
	"errors"
	"fmt"
	"image"
	"log/slog"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/calibration"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// Frames are taken quickly while something may be about to happen, and slowly after busyTime of stillness.
	quickPoll = 6 * time.Millisecond
	slowPoll  = 80 * time.Millisecond
	busyTime  = time.Second
	// startTime is how long a run waits for a window or a board that it has never seen.
	startTime = 5 * time.Second
	// How long a board may be unreadable, or in motion, before the user is told.
	quietTime   = 3 * time.Second
	cascadeTime = 15 * time.Second
)

// ErrLost is in the error of an eye that has given up on the board.
var ErrLost = errors.New("the board is lost")

type lostError struct{ cause *problem.Error }

func (e lostError) Error() string   { return e.cause.Error() }
func (e lostError) Unwrap() []error { return []error{e.cause, ErrLost} }

// A Frame is one look at the board.
type Frame struct {
	// Picture covers the layout. The eye reuses its pixels for the next frame.
	Picture *image.RGBA
	Layout  vision.Layout
	Reading vision.Reading
	Kinds   []sdk.Kind
	State   sdk.BoardState
	// Capturing and Reading took this long.
	CaptureTime, ReadTime time.Duration
}

// Options are what an [Eye] works with. The functions are called with the eye locked, and may be nil.
type Options struct {
	Looks  sdk.Looks
	Config func() *config.Config
	Log    *slog.Logger
	// Taken reports whether the person is using the mouse.
	Taken func() bool
	// Unhover is called before each frame, to move the pointer off the board.
	Unhover func(context.Context, Sight)
	// OnFrame gets each frame.
	OnFrame func(Frame)
	// OnWait gets the reason each time that it changes, and "" when play resumes.
	OnWait func(reason string)
	// OnNovelty gets a kind that was never learnt, with the model that would include it.
	OnNovelty func(vision.Novelty, *vision.Model)
}

// An Eye watches one board. It is safe for concurrent use.
type Eye struct {
	screen  sdk.Screen
	options Options
	isStill bool // the screen is a picture, so waiting changes nothing

	mu      sync.Mutex
	known   calibration.Known
	place   place
	reader  *vision.Reader // nil until the pieces are known
	learner learner
	rest    restTracker
	picture *image.RGBA
	memo    memo

	played   played    // the board that Await last returned
	lostFrom time.Time // since when no board has been at rest; zero while one is
	seenFrom time.Time // since when it has done nothing but move
	reason   string    // why it waits, as last told
}

// played is a board as the game knows it.
type played struct {
	grid   sdk.Grid
	layout vision.Layout
	at     time.Time
}

// New returns an eye on a screen.
func New(screen sdk.Screen, known calibration.Known, options Options) (*Eye, error) {
	e := &Eye{screen: screen, options: options}
	_, e.isStill = screen.(display.Picture)
	return e, e.Recalibrate(known)
}

// Recalibrate forgets what the eye has found, and starts again from what is known.
func (e *Eye) Recalibrate(known calibration.Known) error {
	if e.isStill {
		known.Window = nil // a picture has no windows: the region is tried as it is, then searched for
	}
	var reader *vision.Reader
	if len(known.Palette) > 0 {
		var err error
		if reader, err = vision.NewReader(known.Palette, known.Model); err != nil {
			return err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.known, e.reader, e.learner, e.rest, e.played = known, reader, learner{}, restTracker{}, played{}
	e.place = place{layout: known.Layout, pattern: known.Window, search: schedule{wanted: true}, seen: e.place.seen}
	return nil
}

// A glance is the outcome of one attempt to see the board.
type glance struct {
	Frame
	// obstacle is why there is no frame, or why it is not at rest.
	obstacle *problem.Error
	// outside says that the obstacle is no doing of the game's, so the game is not told.
	outside bool
	// absent says that the window or the board is not there at all.
	absent bool
}

// Await is [sdk.Host]'s.
func (e *Eye) Await(ctx context.Context, wait sdk.Wait) (sdk.Board, error) {
	var spent time.Duration
	for last := time.Now(); ; {
		g, pause, err := e.step(ctx, wait)
		if err != nil {
			return sdk.Board{}, err
		}
		now := time.Now()
		if !g.outside {
			spent += now.Sub(last)
			if e.handOver(g, wait, wait.Timeout > 0 && spent >= wait.Timeout) {
				return sdk.Board{Grid: g.Reading.Grid, Kinds: g.Kinds, State: g.State}, nil
			}
		}
		last = now
		select {
		case <-ctx.Done():
			return sdk.Board{}, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// handOver reports whether a glance ends a wait, and then notes it as the board that the game knows.
func (e *Eye) handOver(g glance, wait sdk.Wait, timedOut bool) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	grid := g.Reading.Grid
	atRest := g.State == sdk.AtRest && !grid.Equal(wait.Unlike)
	glimpsed := wait.Glimpse && g.State == sdk.Moving && g.Picture != nil && g.Reading.Unsettled == "" &&
		(e.rest.holds() || fits(grid, wait)) && !grid.Equal(e.played.grid) && !calibration.Agree(grid, wait.Unlike)
	if !atRest && !glimpsed && !timedOut {
		return false
	}
	e.played = played{grid: grid, layout: g.Layout, at: time.Now()}
	return true
}

// step glances at the board, keeps the user informed, and says how long to pause before the next.
func (e *Eye) step(ctx context.Context, wait sdk.Wait) (glance, time.Duration, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.options.Taken != nil && e.options.Taken() {
		e.rest.disturb(time.Now())
		e.lostFrom, e.seenFrom = time.Time{}, time.Time{}
		e.tell("the mouse is in use")
		return glance{outside: true}, quickPoll, nil
	}
	g, err := e.glance(ctx, wait)
	if err != nil {
		return g, 0, err
	}
	now := time.Now()
	pause := e.pauseAfter(g, now)
	if g.obstacle == nil {
		e.lostFrom, e.seenFrom = time.Time{}, time.Time{}
		e.tell("")
		return g, pause, nil
	}
	if e.lostFrom.IsZero() {
		e.lostFrom = now
	}
	if e.seenFrom.IsZero() || g.State != sdk.Moving {
		e.seenFrom = now
	}
	lost, limit := now.Sub(e.lostFrom), e.options.Config().Limits.Lost
	switch {
	case e.isStill && (g.outside || g.State == sdk.Unreadable), g.absent && !e.place.seen && lost > startTime && now.Sub(e.place.stirred) > 2*startTime:
		return g, 0, lostError{g.obstacle}
	case limit > 0 && lost > limit:
		return g, 0, lostError{problem.New(g.obstacle.Hint, "%s; gave up after %v (limits.lost)", g.obstacle.Message, limit)}
	case g.State == sdk.Moving && now.Sub(e.seenFrom) < cascadeTime:
	case g.outside || g.State == sdk.Dialog || g.Reading.Hidden && lost > busyTime || lost > quietTime:
		e.tell(g.obstacle.Message)
	}
	return g, pause, nil
}

func (e *Eye) pauseAfter(g glance, now time.Time) time.Duration {
	pause := quickPoll
	if g.outside || e.rest.still(now) > busyTime || now.Sub(e.rest.reading) > 2*busyTime {
		pause = slowPoll
	}
	// Look again just as it has settled, and not so shortly before that the look is in the way.
	if due := e.rest.due.Sub(now); g.State == sdk.Moving && due > -quickPoll && due < pause+quickPoll {
		pause = max(due, time.Millisecond/4)
	}
	return pause
}

func (e *Eye) tell(reason string) {
	if reason != e.reason && e.options.OnWait != nil {
		e.options.OnWait(reason)
	}
	e.reason = reason
}

// Disturb says that a gesture was just made, so that the board has to settle anew.
func (e *Eye) Disturb() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.rest.disturb(time.Now())
}

// Aim returns where the board is, for a gesture. It returns [sdk.ErrInterrupted] unless that is
// still the board that Await last returned, in the same place and uncovered.
func (e *Eye) Aim(ctx context.Context) (Sight, error) {
	const fresh = 100 * time.Millisecond
	e.mu.Lock()
	defer e.mu.Unlock()
	sight, err := e.sight(ctx)
	if err != nil {
		return sight, err
	}
	if e.played.at.IsZero() || sight.obstacle != nil || sight.Layout != e.played.layout || e.place.search.wanted {
		return sight, sdk.ErrInterrupted
	}
	if time.Since(e.played.at) > fresh {
		frame, err := e.read(ctx, sight.Layout)
		if err != nil {
			return sight, err
		}
		if frame.Reading.Unsettled != "" || !calibration.Agree(frame.Reading.Grid, e.played.grid) {
			e.rest.disturb(time.Now())
			return sight, sdk.ErrInterrupted
		}
	}
	return sight, nil
}

// Sight returns where the board was last found, and what lies over it now.
func (e *Eye) Sight(ctx context.Context) (Sight, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.sight(ctx)
}

// Calibration returns where the board is on the screen, and all that is known of its pieces.
// The model is nil until they are learnt.
func (e *Eye) Calibration() (vision.Layout, *vision.Model) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.reader == nil {
		return e.place.layout, nil
	}
	return e.place.layout, e.reader.Model()
}

// Look returns the board once it is at rest, or after patience as it is, with any covered
// cells unknown. It fails if there is no board to read.
func (e *Eye) Look(ctx context.Context, patience time.Duration) (Frame, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	g, err := e.glance(ctx, sdk.Wait{})
	for deadline := time.Now().Add(patience); err == nil && g.obstacle != nil && !e.isStill && time.Now().Before(deadline); {
		time.Sleep(quickPoll)
		g, err = e.glance(ctx, sdk.Wait{})
	}
	if err != nil || g.Picture != nil {
		return g.Frame, err
	}
	sight, err := e.sight(ctx)
	if err != nil {
		return Frame{}, err
	}
	if e.reader == nil || sight.absent || sight.Window.Hidden || !calibration.Complete(sight.Layout) {
		return Frame{}, g.obstacle
	}
	frame, err := e.read(ctx, sight.Layout)
	if err != nil {
		return Frame{}, fmt.Errorf("%w: %w", g.obstacle, err)
	}
	frame.State, frame.Reading.Unsettled = sdk.Unreadable, g.obstacle.Message
	for i := range frame.Reading.Grid.Pieces {
		cell := sdk.Cell{X: i % sight.Layout.Cols, Y: i / sight.Layout.Cols}
		if sight.Windows.At(sight.Layout.Centre(cell)).ID != sight.Window.ID {
			frame.Reading.Grid.Set(cell, sdk.Unknown)
		}
	}
	return frame, nil
}
