// Package sdktest runs plugins in unit tests, with no process, config file or screen.
package sdktest

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"net"
	"slices"
	"sync"

	"github.com/gridpilot/gridpilot/internal/wire/socket"
	"github.com/gridpilot/gridpilot/sdk"
)

// ErrLimit is what [Host.Count] returns once [Host.MaxMoves] moves are counted.
var ErrLimit = errors.New("sdktest: the limit of moves is reached")

// A Host is a fake [sdk.Host]. Set its fields, hand it to a game's Run, and then look at
// [Host.Record]. Its TCP is real. A nil On… function succeeds and does nothing.
type Host struct {
	// General is what Setup returns. Remember replaces its Memory.
	General sdk.Setup
	// Installed are the solvers that can be opened by name. The first is the config's own.
	Installed []sdk.Solver
	// Referee, if set, judges the solvers' answers. No solver stands in for one that fails.
	Referee sdk.Referee
	// MaxMoves is the limit of moves. Zero is none.
	MaxMoves int
	// Picture is what Capture returns.
	Picture *image.RGBA

	// OnAwait answers Await. Without it, Await waits for its context to end.
	OnAwait func(sdk.Wait) (sdk.Board, error)
	// OnAct answers Act.
	OnAct func(sdk.Gesture) error
	// OnPress answers Press.
	OnPress func(chord string) error
	// OnRestart answers Restart.
	OnRestart func() error

	mu     sync.Mutex
	record Record
}

// A Record is what a game has done through a [Host].
type Record struct {
	// Moves and Misses are the sums of its tallies, and Restarts counts its calls of Restart.
	Moves, Misses, Restarts int
	// Details is the last [sdk.Tally] Details, as JSON.
	Details json.RawMessage
	// Results are those of its tallies that had one, oldest first.
	Results []sdk.Result
	// Memory is what it last gave to Remember, as JSON.
	Memory json.RawMessage
	// Gestures is what it gave to Act, oldest first.
	Gestures []sdk.Gesture
	// Chords is what it gave to Press, and Said what it gave to Say.
	Chords, Said []string
	// View is the last one shown.
	View sdk.View
}

// Record returns what the game has done so far. It may be called while the game runs.
func (h *Host) Record() Record {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.record
	r.Gestures, r.Chords, r.Said = slices.Clone(r.Gestures), slices.Clone(r.Chords), slices.Clone(r.Said)
	r.Results = slices.Clone(r.Results)
	return r
}

func (h *Host) note(change func(*Record)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change(&h.record)
}

// Setup returns General.
func (h *Host) Setup(ctx context.Context) (sdk.Setup, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.General, ctx.Err()
}

// Await calls OnAwait.
func (h *Host) Await(ctx context.Context, wait sdk.Wait) (sdk.Board, error) {
	if h.OnAwait == nil || ctx.Err() != nil {
		<-ctx.Done()
		return sdk.Board{}, ctx.Err()
	}
	return h.OnAwait(wait)
}

// Capture returns Picture.
func (h *Host) Capture(ctx context.Context) (*image.RGBA, error) {
	if h.Picture == nil {
		return nil, errors.New("sdktest: the host has no Picture")
	}
	return h.Picture, ctx.Err()
}

// Act records the gesture, and calls OnAct unless this is a dry run.
func (h *Host) Act(ctx context.Context, gesture sdk.Gesture) error {
	h.note(func(r *Record) { r.Gestures = append(r.Gestures, gesture) })
	if h.OnAct == nil || h.General.DryRun || ctx.Err() != nil {
		return ctx.Err()
	}
	return h.OnAct(gesture)
}

// Press records the chord, and calls OnPress unless this is a dry run.
func (h *Host) Press(ctx context.Context, chord string) error {
	h.note(func(r *Record) { r.Chords = append(r.Chords, chord) })
	if h.OnPress == nil || h.General.DryRun || ctx.Err() != nil {
		return ctx.Err()
	}
	return h.OnPress(chord)
}

// Restart counts the call, and calls OnRestart unless this is a dry run.
func (h *Host) Restart(ctx context.Context) error {
	h.note(func(r *Record) { r.Restarts++ })
	if h.OnRestart == nil || h.General.DryRun || ctx.Err() != nil {
		return ctx.Err()
	}
	return h.OnRestart()
}

// Listen listens on a real socket.
func (*Host) Listen(ctx context.Context, address string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", socket.OnLoopback(address))
}

// Dial connects a real socket.
func (*Host) Dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", socket.OnLoopback(address))
}

// Show records the view.
func (h *Host) Show(ctx context.Context, view sdk.View) error {
	view.Grid, view.Layers = view.Grid.Clone(), view.Layers.Clone()
	h.note(func(r *Record) { r.View = view })
	return ctx.Err()
}

// Say records the text.
func (h *Host) Say(_ context.Context, text string) error {
	h.note(func(r *Record) { r.Said = append(r.Said, text) })
	return nil
}

// Count records the tally, and returns [ErrLimit] at MaxMoves.
func (h *Host) Count(_ context.Context, tally sdk.Tally) error {
	details, err := json.Marshal(tally.Details)
	if err != nil {
		return err
	}
	h.note(func(r *Record) {
		r.Moves += tally.Moves
		r.Misses += tally.Misses
		if tally.Details != nil {
			r.Details = details
		}
		if tally.Result != "" {
			r.Results = append(r.Results, tally.Result)
		}
		if h.MaxMoves > 0 && r.Moves >= h.MaxMoves {
			err = ErrLimit
		}
	})
	return err
}

// Remember records v, and makes it the Memory that Setup returns.
func (h *Host) Remember(_ context.Context, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if string(data) == "null" {
		data = nil
	}
	h.note(func(r *Record) { r.Memory, h.General.Memory = data, data })
	return nil
}
