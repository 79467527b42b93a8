package board

import (
	"context"
	"errors"
	"hash/crc32"
	"image"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// Odd cells count as part of the level by their looks once they have read the same for tolerateTime.
// If they flicker, they do so by their places once no cell has taken another name for excuseTime.
const tolerateTime, excuseTime = 5 * time.Second, 6 * time.Second

var errRestless = problem.New("raise delays.settle only if moves are missed; a board that never rests cannot be played", "the board does not come to rest")

// A Frame is one look at the board. Its slices must not be changed.
type Frame struct {
	// Picture covers the layout. The tracker reuses its pixels for the next frame.
	Picture *image.RGBA
	Layout  vision.Layout
	Reading policy.Reading
	Kinds   []sdk.Kind
	State   sdk.BoardState
	// Capturing and reading took this long.
	CaptureTime, ReadTime time.Duration
}

// An observation is the outcome of one attempt to see the board. Its frame may have no picture.
type observation struct {
	Frame
	motion motion
	// obstacle is why there is no board at rest, or nil.
	obstacle *problem.Error
	// outside says that the obstacle is no doing of the game's, so the game is not told.
	outside bool
	// absent says that the window or the board is not there at all.
	absent bool
	// prompt is the button that is the obstacle, if one is, and click is set if it is due a click.
	prompt *prompt
	click  *Sighting
}

// observe looks at the board once. A screen that is away is an obstacle, not an error.
func (t *Tracker) observe(ctx context.Context, wait sdk.Wait) (observation, error) {
	seen, err := t.see(ctx, wait)
	if errors.Is(err, sdk.ErrAway) {
		seen, err = observation{obstacle: problem.From(err), outside: true}, nil
	}
	if seen.Picture == nil {
		t.rest.disturb(time.Now())
	} else if t.options.OnFrame != nil {
		t.options.OnFrame(seen.Frame)
	}
	return seen, err
}

// see takes a frame through each machine in turn: locator, rest detector, learner.
func (t *Tracker) see(ctx context.Context, wait sdk.Wait) (observation, error) {
	view, err := t.view(ctx)
	if err == nil && (view.Visibility == Clear || view.Visibility == Misplaced) && t.locator.state != trusted && t.locator.schedule.peekDue(time.Now()) {
		if err = t.relocate(ctx, view); err == nil {
			view, err = t.view(ctx)
		}
	}
	switch {
	case err != nil:
		return observation{}, err
	case view.Visibility == UnderDialog:
		return observation{Frame: Frame{Layout: view.Layout, State: sdk.Dialog}, obstacle: view.obstacle}, nil
	case view.Visibility != Clear:
		return observation{obstacle: view.obstacle, outside: true, absent: view.absent()}, nil
	case t.learner.state != ignorant && view.Layout.Complete():
	case time.Since(t.failed.moving) < startTime: // as in a game that is playing its demo
		return observation{Frame: Frame{State: sdk.Moving}, obstacle: errRestless}, nil
	default:
		return observation{obstacle: t.failed.cause, outside: true, absent: true}, nil
	}

	now, previous := time.Now(), t.last.Reading.Grid
	if err := t.read(ctx, view.Layout); err != nil {
		return observation{}, err
	}
	seen := observation{Frame: t.last, obstacle: errRestless}
	seen.motion = t.rest.observe(sample{
		Reading: seen.Reading, at: now.Add(seen.CaptureTime), pace: seen.CaptureTime,
		previous: previous, settle: t.options.Config().Delays.Settle, wait: wait, withheld: t.locator.withholds(),
	})
	seen.State = seen.motion.state()
	if now.Sub(t.rest.names) > excuseTime {
		t.learner.reader.ExcuseFlicker()
	}
	switch {
	case t.locator.state == refuted && (t.rest.picture || now.Sub(t.rest.reading) > stallTime):
		seen.State, seen.obstacle, seen.Reading.Refusal = sdk.Unreadable, t.failed.cause, t.failed.cause.Message
	case seen.State == sdk.Moving:
	case t.study(now, seen.Frame), seen.State == sdk.AtRest && !t.rest.picture && t.locator.outdated(now, seen.Reading, t.options.Looks):
		return t.see(ctx, wait) // the frame was read with what is now out of date
	case seen.State == sdk.AtRest:
		t.locator.confirm(view.Window)
		seen.obstacle = nil
	default:
		t.noteStuck(now, seen.Reading)
		seen.obstacle = problem.New(`if the game is not paused, see what "gridpilot read" makes of it`, "the board cannot be played: %s", seen.Reading.Refusal)
	}
	return seen, nil
}

// study shows a still frame to the learner, and reports whether that changed the reader.
func (t *Tracker) study(now time.Time, frame Frame) bool {
	found, novelty := t.learner.study(frame, t.rest.serial)
	switch found {
	case nothingNew:
		return false
	case offered:
		if t.options.OnNovelty != nil {
			t.options.OnNovelty(novelty)
		}
	case adopted:
		t.options.Log.Info("learnt a new kind for this run: " + novelty.Name)
	case forgot:
		t.rest = restDetector{picture: t.rest.picture}
		t.locator.enter(unverified, now, 0)
	}
	t.checksum = checksum{}
	return true
}

// noteStuck handles a board that stands still but cannot be played. As that lasts, it calls for a
// search, and then has the reader tolerate the odd cells.
func (t *Tracker) noteStuck(now time.Time, reading policy.Reading) {
	still := now.Sub(t.rest.pixels)
	// A mere pause in a cascade gets longer, since a search would outlast it.
	if displaced(reading) && still >= stallTime || now.Sub(t.rest.reading) > busyTime {
		t.locator.suspect(now, t.rest.reading)
	}
	// What a board has had from the first is no burst, and needs less patience.
	if same := now.Sub(t.rest.reading); same > tolerateTime || t.locator.provisional && same > busyTime {
		t.learner.reader.Tolerate()
	}
}

// A checksum stands for a picture as one reader saw it. The zero value equals no picture's.
type checksum struct {
	reader *policy.Reader
	layout vision.Layout
	pixels uint32
}

// read makes the screen's next picture the last frame. It spares the reader a picture that it
// has just read twice, as most pictures are.
func (t *Tracker) read(ctx context.Context, layout vision.Layout) error {
	began, reader := time.Now(), t.learner.reader
	picture, err := display.Recapture(ctx, t.screen, t.last.Picture, layout.Region)
	if err != nil {
		return err
	}
	captured, reading, sum := time.Now(), t.last.Reading, checksum{}
	// A picture in motion is not worth a checksum, and a refused one may read differently once
	// the reader tolerates it.
	if reading.Motion == 0 && reading.Refusal == "" {
		sum = checksum{reader, layout, crc32.ChecksumIEEE(picture.Pix)}
	}
	if sum != t.checksum || sum.reader == nil {
		reading = reader.Read(picture, layout)
	}
	t.checksum, t.last = sum, Frame{
		Picture: picture, Layout: layout, Reading: reading, Kinds: reader.Kinds(),
		CaptureTime: captured.Sub(began), ReadTime: time.Since(captured),
	}
	return nil
}
