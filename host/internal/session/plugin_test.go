package session_test

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/draw"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/sdk"
)

// The test binary doubles as a plugin with a game, a solver and a display.
func TestMain(m *testing.M) {
	if os.Getenv(wire.Handshake().MagicCookieKey) == "" {
		m.Run()
		return
	}
	os.Stderr.WriteString("launched\n")
	sdk.Serve(
		sdk.Game{Name: "typist", Solver: "corner", Looks: screentest.Looks, New: func() sdk.Player { return &typist{} }},
		sdk.Solver{Game: "typist", Name: "corner", Solve: func(context.Context, sdk.Position, sdk.Budget) ([]sdk.Move, error) {
			return []sdk.Move{{Cells: []sdk.Cell{{}, {X: 1}}}}, nil
		}},
		sdk.Display{Name: "device", New: func() sdk.Screen { return newDevice() }},
	)
}

// A typist makes its solver's move over and over, and after each types the next of its keys.
// With a script, it takes that one's steps instead.
type typist struct {
	Keys   []string `yaml:"keys"`
	Script []string `yaml:"script"`
}

func (g *typist) Run(ctx context.Context, host sdk.Host) (sdk.Outcome, error) {
	if g.Script != nil {
		return sdk.Outcome{}, follow(ctx, host, g.Script)
	}
	solver, err := host.OpenSolver(ctx, sdk.SolverSection{}, sdk.StandIn)
	for err == nil || errors.Is(err, sdk.ErrInterrupted) {
		err = g.turn(ctx, host, solver)
	}
	return sdk.Outcome{}, err
}

func (g *typist) turn(ctx context.Context, host sdk.Host, solver sdk.SolverClient) error {
	board, err := host.Await(ctx, sdk.Wait{})
	if err != nil {
		return err
	}
	moves, err := solver.Solve(ctx, sdk.Position{Grid: board.Grid}, sdk.Budget{})
	if err != nil {
		return err
	}
	if err := host.Act(ctx, sdk.Gesture{Cells: moves[0].Cells, Drag: true}); err != nil {
		return err
	}
	if len(g.Keys) > 0 {
		_ = host.Press(ctx, g.Keys[0]) // some keys are meant to break the display
		g.Keys = g.Keys[1:]
	}
	return host.Count(ctx, sdk.Tally{Moves: 1})
}

// follow takes steps. Any that it does not know is the result of a game.
func follow(ctx context.Context, host sdk.Host, script []string) error {
	setup, err := host.Setup(ctx)
	for _, step := range script {
		if err != nil {
			break
		}
		switch step {
		case "act":
			for err = sdk.ErrInterrupted; errors.Is(err, sdk.ErrInterrupted); {
				if _, err = host.Await(ctx, sdk.Wait{}); err == nil {
					err = host.Act(ctx, sdk.Gesture{Cells: []sdk.Cell{{}}})
				}
			}
		case "move":
			err = host.Count(ctx, sdk.Tally{Moves: 1})
		case "miss":
			err = host.Count(ctx, sdk.Tally{Misses: 1})
		case "restart":
			err = host.Restart(ctx)
		case "button": // the test hears this, and ends the game as a button would
			err = host.Say(ctx, step)
		case "cover":
			err = host.Press(ctx, "c")
		case "own":
			err = host.Count(ctx, sdk.Tally{Details: map[string]string{"games": "mine"}})
		case "age":
			var age int
			_ = json.Unmarshal(setup.Memory, &age)
			err = errors.Join(host.Remember(ctx, age+1), host.Count(ctx, sdk.Tally{Details: map[string]int{"age": age + 1}}))
		case "hoard":
			err = host.Remember(ctx, make([]byte, 1<<16))
		case "crash":
			if setup.Restarts == 0 {
				os.Exit(3)
			}
		default:
			err = host.Count(ctx, sdk.Tally{Result: sdk.Result(step)})
		}
	}
	return err
}

// A device is a screen with every ability. Its game's window starts without the keyboard, under a
// frame that hides nothing. The key "a" unplugs it for a moment, "x" crashes it, "c" opens another
// program's window and a dialog over it, and "s" is heard as the stop key.
type device struct {
	*screentest.Screen
	buffered atomic.Int64
	stop     chan struct{}
}

func newDevice() *device {
	d := &device{Screen: screentest.New(), stop: make(chan struct{}, 1)}
	d.Change(func(s *screentest.State) { s.Game().Focused = false })
	return d
}

func (d *device) Windows(ctx context.Context) ([]sdk.Window, error) {
	windows, err := d.Screen.Windows(ctx)
	return append([]sdk.Window{{ID: 9, Frame: image.Rect(0, 0, 800, 600), Shape: &sdk.Shape{}}}, windows...), err
}

func (d *device) Monitors(context.Context) ([]image.Rectangle, error) {
	return []image.Rectangle{image.Rect(0, 0, 600, 600), image.Rect(600, 0, 800, 600)}, nil
}

func (d *device) CaptureInto(ctx context.Context, dst *image.RGBA) error {
	picture, err := d.Capture(ctx, dst.Rect)
	if err == nil {
		d.buffered.Add(1)
		draw.Draw(dst, dst.Rect, picture, dst.Rect.Min, draw.Src)
	}
	return err
}

func (d *device) Focus(context.Context, uint64) error {
	d.Change(func(s *screentest.State) { s.Game().Focused = true })
	return nil
}

func (d *device) WatchKey(context.Context, string) (<-chan struct{}, error) { return d.stop, nil }

func (d *device) Press(ctx context.Context, chord string) error {
	switch chord {
	case "a":
		d.Change(func(s *screentest.State) { s.Lost = true })
		time.AfterFunc(300*time.Millisecond, func() { d.Change(func(s *screentest.State) { s.Lost = false }) })
	case "c":
		d.Change(func(s *screentest.State) {
			s.Cover(sdk.Window{ID: 2, Frame: image.Rect(0, 0, 200, 200)})
			s.Cover(sdk.Window{ID: 3, Owner: screentest.GameID, Frame: image.Rect(300, 300, 400, 400)})
		})
	case "x":
		os.Exit(3)
	case "s":
		d.stop <- struct{}{}
	}
	return d.Screen.Press(ctx, chord)
}

func (d *device) Score(context.Context) (map[string]int, error) {
	now := d.Now()
	score := map[string]int{"presses": len(now.Presses), "keys": len(now.Keys), "buffered": int(d.buffered.Load())}
	if now.Down {
		score["down"] = 1
	}
	return score, nil
}
