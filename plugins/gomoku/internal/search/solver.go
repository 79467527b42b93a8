// Package search is gridpilot's gomoku engine, for all three rules and boards up to 26 by 26.
// [Part] offers it to the host, and package brain to Gomocup managers.
package search

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/alphabeta"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// Part is the "search" solver.
var Part = sdk.Solver{
	Game:  "gomoku",
	Name:  "search",
	About: "alpha-beta search with a neural network, at five levels",
	New:   func() sdk.Engine { return New() },
}

// MaxThreads is the most threads that a search may have.
const MaxThreads = 256

// A Solver is the engine with its settings, which may be changed between searches. It searches
// one position at a time.
type Solver struct {
	Level   string   `yaml:"level" enum:"beginner,easy,medium,hard,full" doc:"how well it plays"`
	Threads int      `yaml:"threads" min:"1" max:"256" doc:"threads that search together"`
	Memory  int      `yaml:"memory" min:"1" max:"65536" doc:"size of the table of positions, in MiB"`
	Nodes   int64    `yaml:"nodes" min:"0" doc:"most positions to visit for a move, or 0; on one thread this makes it repeatable"`
	Depth   int      `yaml:"depth" min:"0" max:"60" doc:"deepest iteration, or 0"`
	Ponder  bool     `yaml:"ponder" doc:"at full strength, think on a person's time too"`
	Without []string `yaml:"without" doc:"heuristics to leave out, to measure them in the arena"`

	engine    *alphabeta.Engine
	board     *board.Board
	pondering *pondering
}

// New returns the engine at full strength, on one thread.
func New() *Solver { return &Solver{Level: "full", Threads: 1, Memory: 32, Ponder: true} }

var heuristics = map[string]alphabeta.Heuristics{
	"futility": alphabeta.Futility, "razoring": alphabeta.Razoring, "move_count": alphabeta.MoveCount,
	"reductions": alphabeta.Reductions, "extension": alphabeta.Extension, "history": alphabeta.History,
	"fours": alphabeta.Fours, "threes": alphabeta.Threes,
}

// Validate refuses a heuristic that the engine does not have.
func (s *Solver) Validate() error {
	for _, name := range s.Without {
		if heuristics[strings.ToLower(name)] == 0 {
			return &sdk.Error{
				Key: "without", Message: fmt.Sprintf("there is no heuristic %q", name),
				Hint: "use any of " + strings.Join(slices.Sorted(maps.Keys(heuristics)), ", "),
			}
		}
	}
	return nil
}

// Start does what would otherwise come out of the first move's time.
func (s *Solver) Start(context.Context, uint64) error {
	s.Reset()
	return nil
}

// Close ends any thinking on the opponent's time.
func (s *Solver) Close() error {
	s.stopPondering()
	return nil
}

// Solve returns the best move with its line, then a few alternatives from a shallow search.
// The terms are "depth", "win_in" or "loss_in" where the plies to a five are proven, and for the
// first move "nodes" and "ms". A turn of a Swap2 opening is answered as package swap2 says.
func (s *Solver) Solve(ctx context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
	position, err := rules.FromSDK(pos)
	if err != nil {
		return nil, err
	}
	if swap2.Asked(pos, &position) && !position.Over() {
		return []sdk.Move{swap2.Answer(&position, s.Swap2(ctx, &position, budget))}, nil
	}
	found := s.Analyse(ctx, &position, budget, nil)
	if pos.Options[match.OpponentOption] == match.Human && len(found.Choices) > 0 {
		s.startPondering(found.Choices[0])
	}
	moves := make([]sdk.Move, len(found.Choices))
	for i, c := range found.Choices {
		terms := map[string]float64{"depth": float64(c.Depth)}
		if c.WinIn > 0 {
			terms["win_in"] = float64(c.WinIn)
		} else if c.WinIn < 0 {
			terms["loss_in"] = float64(-c.WinIn)
		}
		moves[i] = sdk.Move{Cells: []sdk.Cell{c.Cell}, Score: float64(c.Score), Terms: terms}
		if i == 0 {
			terms["nodes"], terms["ms"] = float64(found.Nodes), float64(found.Time.Milliseconds())
			moves[i].Line = found.Line
		}
	}
	return moves, nil
}
