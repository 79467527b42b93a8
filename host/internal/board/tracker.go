// Package board knows the board over time. A [Calibrator] finds it once, for the config to keep.
// A [Tracker] follows it through a run with four small machines: a locator for where it is, a
// rest detector for whether it has stopped, a learner for its pieces, and a prompter for the
// buttons that come between boards. It only looks: nothing here moves the pointer.
package board

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"log/slog"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// Frames are taken quickly while something may be about to happen, and slowly after busyTime of stillness.
const (
	quickPoll = 6 * time.Millisecond
	slowPoll  = 80 * time.Millisecond
	busyTime  = time.Second
)

// Options are what a [Tracker] works with. The On functions may be nil, and must not call the tracker.
type Options struct {
	Looks  sdk.Looks
	Config func() *config.Config
	Log    *slog.Logger
	// OnFrame gets each frame.
	OnFrame func(Frame)
	// OnWait gets the reason each time that it changes, and "" when play resumes.
	OnWait func(reason string)
	// OnNovelty gets a kind that was never learnt, and that the config's palette lacks.
	OnNovelty func(policy.Novelty)
	// OnUnknown gets each screen that has neither a board nor a button, once, with why not.
	OnUnknown func(picture *image.RGBA, reason string)
	// Click is called from Await with a button that is due a click, and may call the tracker. It
	// returns [sdk.ErrInterrupted] if it made none. Only a tracker with buttons needs it.
	Click func(context.Context, Sighting) error
}

// A Tracker follows one board. What the config leaves out, it finds and learns for the length of
// the run. It is safe for concurrent use.
type Tracker struct {
	screen  sdk.Screen
	options Options

	mu       sync.Mutex
	known    Calibration
	locator  locator
	failed   failedSearch
	rest     restDetector
	learner  learner
	outage   outage
	readouts readoutReader
	prompter prompter
	unknown  unknownScreens
	// seeking says that play is held up, and that buttons are being searched for.
	seeking bool

	last     Frame
	checksum checksum // of last
	given    given
}

// given is the board that the game last got, and so the one that its next gesture is meant for.
type given struct {
	grid       sdk.Grid
	layers     sdk.Layers
	layout     vision.Layout
	brightness int
	at         time.Time
}

// NewTracker returns a tracker of the board on a screen.
func NewTracker(screen sdk.Screen, known Calibration, options Options) (*Tracker, error) {
	t := &Tracker{screen: screen, options: options}
	return t, t.Recalibrate(known)
}

// Recalibrate forgets what the tracker has found, and starts again from what is known.
func (t *Tracker) Recalibrate(known Calibration) error {
	still, readouts := display.IsStill(t.screen), newReadoutReader(known)
	if still {
		known = known.inPicture()
	}
	learner, err := newLearner(known, t.options.Looks)
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.known, t.learner, t.rest, t.failed = known, learner, restDetector{picture: still}, failedSearch{cause: noBoard(known.Layout)}
	t.locator = locator{layout: known.Layout, named: known.Window, pattern: known.Window, private: display.IsSteerable(t.screen), seen: t.locator.seen}
	t.last, t.given, t.readouts = Frame{}, given{}, readouts
	t.outage.end(t.outage.reason)
	return nil
}

// Await waits for a board as [sdk.Host.Await] does. Before each look it calls busy, which may be
// nil: while that gives a reason, it does not look, tells the user, and counts no time.
func (t *Tracker) Await(ctx context.Context, wait sdk.Wait, busy func(context.Context) (reason string)) (sdk.Board, error) {
	var spent time.Duration
	began := time.Now()
	for last := began; ; {
		reason := ""
		if busy != nil {
			reason = busy(ctx)
		}
		seen, pause, err := t.poll(ctx, wait, reason, time.Since(began))
		if err == nil && seen.click != nil {
			err = t.click(ctx, seen)
		}
		if err != nil {
			return sdk.Board{}, err
		}
		now := time.Now()
		if !seen.outside {
			spent += now.Sub(last)
			// A slow screen's frame shows the board as it was when its capture began.
			if t.give(seen, wait, wait.Timeout > 0 && spent-seen.CaptureTime >= wait.Timeout) {
				numbers, err := t.Readouts(ctx)
				return sdk.Board{Grid: seen.Reading.Grid.Clone(), Layers: seen.Reading.Layers.Clone(), Readouts: numbers, Kinds: seen.Kinds, State: seen.State}, err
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

// give reports whether an observation ends a wait, and then notes it as the board that the game knows.
func (t *Tracker) give(seen observation, wait sdk.Wait, timedOut bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	grid, layers := seen.Reading.Grid, seen.Reading.Layers
	atRest := seen.State == sdk.AtRest && !wait.Skips(grid, layers)
	fresh := !grid.Equal(t.given.grid) || wait.ByLayers && !layers.Equal(t.given.layers)
	glimpsed := wait.Glimpse && seen.motion == landing && fresh && !agree(grid, wait.Unlike)
	if !atRest && !glimpsed && !timedOut {
		return false
	}
	t.given = given{grid: grid, layers: layers, layout: seen.Layout, brightness: seen.Reading.Brightness, at: time.Now()}
	return true
}

// poll observes the board unless something else is busy, keeps the user informed, and says how
// long to pause before the next.
func (t *Tracker) poll(ctx context.Context, wait sdk.Wait, busy string, waited time.Duration) (seen observation, pause time.Duration, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer func(told string) {
		if err == nil && t.outage.reason != told && t.options.OnWait != nil {
			t.options.OnWait(t.outage.reason)
		}
	}(t.outage.reason)
	if busy != "" {
		t.rest.disturb(time.Now())
		t.outage.end(busy)
		return observation{outside: true}, quickPoll, nil
	}
	if seen, err = t.observeAll(ctx, wait, waited); err != nil {
		return seen, 0, err
	}
	now := time.Now()
	if seen.obstacle == nil {
		t.outage.end("")
	} else {
		err = t.giveUp(now, seen, t.outage.extend(now, seen))
	}
	err = cmp.Or(t.noteUnknown(ctx, now, seen), err)
	pause = quickPoll
	if seen.outside || now.Sub(t.rest.pixels) > busyTime || now.Sub(t.rest.reading) > 2*busyTime {
		pause = slowPoll
	}
	// Look again just as it has settled, and not so shortly before that the look is in the way.
	if due := t.rest.due.Sub(now); seen.State == sdk.Moving && due > -quickPoll && due < pause+quickPoll {
		pause = max(due, time.Millisecond/4)
	}
	return seen, pause, err
}

// Disturb says that a gesture was just made, so that the board has to settle anew.
func (t *Tracker) Disturb() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rest.disturb(time.Now())
}

// Aim returns where the board is, for a gesture. It returns [sdk.ErrInterrupted] unless that is
// still the board that Await last returned, in the same place and uncovered.
func (t *Tracker) Aim(ctx context.Context) (View, error) {
	const fresh = 100 * time.Millisecond
	t.mu.Lock()
	defer t.mu.Unlock()
	view, err := t.view(ctx)
	if err != nil {
		return view, err
	}
	if t.given.at.IsZero() || view.Visibility != Clear || view.Layout != t.given.layout || t.locator.state != trusted {
		return view, sdk.ErrInterrupted
	}
	if popups := len(t.prompter.prompts) > 0; popups || time.Since(t.given.at) > max(fresh, t.last.CaptureTime) {
		if err := t.read(ctx, view.Layout); err != nil {
			return view, err
		}
		darkens := popups && t.last.Reading.Brightness < t.given.brightness && faded(t.given.brightness, t.last.Reading.Brightness, 4*fadeShare)
		if darkens || t.last.Reading.Refusal != "" || !agree(t.last.Reading.Grid, t.given.grid) {
			t.rest.disturb(time.Now())
			t.rest.serial++
			return view, sdk.ErrInterrupted
		}
	}
	return view, nil
}

// View returns where the board was last found, and what lies over it now.
func (t *Tracker) View(ctx context.Context) (View, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.view(ctx)
}

func (t *Tracker) view(ctx context.Context) (View, error) {
	windows, err := t.screen.Windows(ctx)
	if err != nil {
		return View{}, err
	}
	monitors, err := display.Monitors(ctx, t.screen)
	if err != nil {
		return View{}, err
	}
	view := t.locator.view(time.Now(), windows, monitors)
	if view.Visibility == Clear && view.Window.ID == 0 && !view.Layout.Complete() && display.IsSteerable(t.screen) {
		view.Window, view.presumed = view.Windows.Front(), true
	}
	return view, nil
}

// Calibration returns where the board is on the screen, and all that is known of its pieces.
// The model is nil until they are learnt.
func (t *Tracker) Calibration() (vision.Layout, *vision.Model) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.locator.layout, t.learner.model()
}

// Watched returns the part of the screen that a hover effect would spoil: the board once one has
// been at rest, or its whole window while buttons are searched for.
func (t *Tracker) Watched() image.Rectangle {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.seeking && t.prompter.picture != nil {
		return t.prompter.picture.Rect
	}
	if !t.locator.seen {
		return image.Rectangle{}
	}
	return t.locator.layout.Region
}

// Look returns the board once it is at rest, or after patience as it is, with any covered
// cells unknown. It fails if there is no board to read.
func (t *Tracker) Look(ctx context.Context, patience time.Duration) (Frame, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	seen, err := t.observe(ctx, sdk.Wait{})
	for deadline := time.Now().Add(patience); err == nil && seen.obstacle != nil && !t.rest.picture && time.Since(deadline) < flickerFrames*t.last.CaptureTime; {
		time.Sleep(quickPoll)
		seen, err = t.observe(ctx, sdk.Wait{})
	}
	if err != nil || seen.Picture != nil {
		return seen.Frame, err
	}
	view, err := t.view(ctx)
	if err != nil {
		return Frame{}, err
	}
	if t.learner.state == ignorant || view.absent() || view.Window.Hidden || !view.Layout.Complete() {
		return Frame{}, seen.obstacle
	}
	if err := t.read(ctx, view.Layout); err != nil {
		return Frame{}, fmt.Errorf("%w: %w", seen.obstacle, err)
	}
	frame := t.last
	frame.State, frame.Reading.Refusal, frame.Reading.Grid = sdk.Unreadable, seen.obstacle.Message, frame.Reading.Grid.Clone()
	frame.Reading.Layers = frame.Reading.Layers.Clone()
	for i := range frame.Reading.Grid.Pieces {
		cell := sdk.Cell{X: i % view.Layout.Cols, Y: i / view.Layout.Cols}
		if view.Windows.At(view.Layout.Centre(cell)).ID != view.Window.ID {
			frame.Reading.Grid.Set(cell, sdk.Unknown)
			for _, marks := range frame.Reading.Layers {
				marks.Set(cell, sdk.Empty)
			}
		}
	}
	return frame, nil
}
