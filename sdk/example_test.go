package sdk_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"sync"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

// lamps is a solver for a game in which each lit lamp, 'L', has to be clicked.
type lamps struct {
	Bonus float64 `yaml:"bonus" min:"0" doc:"the score of a lamp"`
}

func (s *lamps) Solve(_ context.Context, pos sdk.Position, _ sdk.Budget) ([]sdk.Move, error) {
	var moves []sdk.Move
	for i, piece := range pos.Grid.Pieces {
		if piece == 'L' {
			moves = append(moves, sdk.Move{Cells: []sdk.Cell{{X: i % pos.Grid.Cols, Y: i / pos.Grid.Cols}}, Score: s.Bonus})
		}
	}
	return moves, nil
}

var lampSolver = sdk.Solver{Game: "lamps", Name: "first", New: func() sdk.Engine { return &lamps{Bonus: 1} }}

// A plugin's main function hands its parts to Serve.
func ExampleServe() {
	sdk.Serve(lampSolver, sdk.Game{Name: "lamps", Solver: "first", New: func() sdk.Player { return &lampGame{} }})
}

// The struct that New returns holds the settings, which are decoded strictly.
func ExampleSolver() {
	engine := lampSolver.New()
	fmt.Println(sdk.DecodeSettings(engine, "bonus: -1", "."))
	fmt.Println(sdk.DecodeSettings(engine, "bonus: 2.5", "."))

	pos, _ := sdk.ParsePosition("..\n.L")
	moves, _ := engine.Solve(context.Background(), pos, sdk.Budget{})
	fmt.Println(moves[0].Cells, moves[0].Score)
	// Output:
	// bonus: -1 is out of range
	// <nil>
	// [1,1] 2.5
}

// lampGame sees, asks, moves and checks, until no lamp is lit.
type lampGame struct{}

func (*lampGame) Run(ctx context.Context, host sdk.Host) (sdk.Outcome, error) {
	solver, err := host.OpenSolver(ctx, sdk.SolverSection{}, sdk.StandIn)
	if err != nil {
		return sdk.Outcome{}, err
	}
	for {
		board, err := host.Await(ctx, sdk.Wait{})
		if err != nil {
			return sdk.Outcome{}, err
		}
		moves, err := solver.Solve(ctx, sdk.Position{Grid: board.Grid}, sdk.Budget{})
		if err != nil || len(moves) == 0 {
			return sdk.Outcome{Reason: "all lamps are out"}, err
		}
		switch err := host.Act(ctx, sdk.Gesture{Cells: moves[0].Cells}); {
		case errors.Is(err, sdk.ErrInterrupted): // the person took the mouse: look again
		case err != nil:
			return sdk.Outcome{}, err
		default:
			if err := host.Count(ctx, sdk.Tally{Moves: 1}); err != nil {
				return sdk.Outcome{}, err
			}
		}
	}
}

// A game is tested against a fake host that holds the board.
func ExampleGame() {
	grid, _ := sdk.ParseGrid("L. .L")
	host := &sdktest.Host{
		Installed: []sdk.Solver{lampSolver},
		OnAwait:   func(sdk.Wait) (sdk.Board, error) { return sdk.Board{Grid: grid.Clone()}, nil },
		OnAct: func(g sdk.Gesture) error {
			grid.Set(g.Cells[0], sdk.Empty)
			return nil
		},
	}
	outcome, err := new(lampGame).Run(context.Background(), host)
	fmt.Println(outcome.Reason, "after", host.Record().Moves, "moves", err)
	// Output: all lamps are out after 2 moves <nil>
}

// lampScreen is a display of one lamp, which a click puts out.
type lampScreen struct {
	Side int `yaml:"side" min:"8" doc:"the lamp's size in pixels"`

	mu      sync.Mutex
	pointer image.Point
	out     bool
}

func (s *lampScreen) Bounds(context.Context) (image.Rectangle, error) {
	return image.Rect(0, 0, s.Side, s.Side), nil
}

func (s *lampScreen) Capture(_ context.Context, r image.Rectangle) (*image.RGBA, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	picture := image.NewRGBA(r)
	if !s.out {
		draw.Draw(picture, r, image.NewUniform(color.White), image.Point{}, draw.Src)
	}
	return picture, nil
}

func (s *lampScreen) Pointer(context.Context) (image.Point, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pointer, nil
}

func (s *lampScreen) MoveTo(_ context.Context, p image.Point) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pointer = p
	return nil
}

func (s *lampScreen) Button(_ context.Context, down bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.out = s.out || down
	return nil
}

func (*lampScreen) Windows(context.Context) ([]sdk.Window, error) { return nil, nil }
func (*lampScreen) Press(context.Context, string) error           { return nil }

// The host reaches a display only through capture, the pointer and keys.
func ExampleDisplay() {
	display := sdk.Display{Name: "lamp", New: func() sdk.Screen { return &lampScreen{Side: 16} }}

	ctx, screen := context.Background(), display.New()
	bounds, _ := screen.Bounds(ctx)
	before, _ := screen.Capture(ctx, bounds)
	_ = screen.Button(ctx, true)
	after, _ := screen.Capture(ctx, bounds)
	fmt.Println(before.RGBAAt(8, 8).R, after.RGBAAt(8, 8).R)
	// Output: 255 0
}
