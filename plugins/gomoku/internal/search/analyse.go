package search

import (
	"cmp"
	"context"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/alphabeta"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// So many moves get a score of their own, in the iteration choiceDepth.
const choices, choiceDepth = 8, 3

// forcedNodes is about half a second, in which a forced move may still turn out to win.
const forcedNodes = 400_000

// An Analysis is what a search has found.
type Analysis struct {
	// Choices has the move to play first. It is empty if the game is over.
	Choices []Choice
	// Line is the play that the engine expects, from that move on.
	Line  []sdk.Cell
	Nodes int64
	Time  time.Duration
}

// A Choice is a move with its worth.
type Choice struct {
	Cell sdk.Cell
	// Score is 0 for even chances, 200 for about 73%, and near 30000 for a proven win.
	Score int
	// Depth is the iteration that the score comes from.
	Depth int
	// WinIn is the most plies to the mover's five, this move included, if that is proven. It is
	// negative for a proven loss, and otherwise 0.
	WinIn int
}

var boardRules = map[rules.Rule]board.Rule{
	rules.Freestyle: board.Freestyle, rules.Standard: board.Standard, rules.Renju: board.Renju,
}

// Reset makes the engine forget earlier searches, and gets its tables and memory ready.
func (s *Solver) Reset() {
	s.configure()
	s.engine.ClearTable(0)
}

// configure takes the engine from any pondering, and brings it in line with the settings.
func (s *Solver) configure() {
	s.stopPondering()
	options := alphabeta.Options{
		Network: nnue.Fitted(), Margins: alphabeta.Fitted,
		Threads: max(1, s.Threads), TableBytes: s.Memory << 20, Without: levels[s.Level].without,
	}
	for _, name := range s.Without {
		options.Without |= heuristics[strings.ToLower(name)]
	}
	if s.engine != nil && s.engine.Options != options {
		s.engine = nil
		debug.FreeOSMemory() // so that two tables are never held at once
	}
	if s.engine == nil {
		s.engine = alphabeta.New(options)
	}
}

// Analyse searches until the budget's time is nearly up, a limit of the settings is reached,
// ctx ends, or there is no more to learn. A time of zero is no limit. It calls progress, which
// may be nil, after each iteration.
func (s *Solver) Analyse(ctx context.Context, pos *rules.Position, budget sdk.Budget, progress func(Analysis)) Analysis {
	start := time.Now()
	if pos.Over() {
		return Analysis{}
	}
	s.configure()
	if changed := s.setUp(pos); changed || s.Nodes > 0 {
		s.engine.ClearTable(s.Nodes)
	}
	level, depth := levels[s.Level], s.depth()
	limits := alphabeta.Limits{
		Nodes: s.Nodes, Depth: depth,
		ForcedNodes: forcedNodes, Choices: choices, ChoiceDepth: min(depth, choiceDepth),
	}
	if budget.Time > 0 {
		limits.Deadline = start.Add(budget.Time - reserve(budget.Time))
	}
	var report func(alphabeta.Result)
	if progress != nil {
		report = func(r alphabeta.Result) { progress(analysisOf(r, start)) }
	}
	found := analysisOf(s.engine.Search(ctx, s.board, limits, report), start)
	if level.noise > 0 && len(found.Choices) > 0 && level.pickWithNoise(found.Choices, budget.Seed^s.board.Hash()) {
		found.Line = []sdk.Cell{found.Choices[0].Cell}
	}
	return found
}

// depth returns the deepest iteration that the settings allow.
func (s *Solver) depth() int {
	return min(cmp.Or(s.Depth, alphabeta.MaxDepth), cmp.Or(levels[s.Level].depth, alphabeta.MaxDepth))
}

// reserve returns the part of a budget that is kept back for delivering the answer.
func reserve(budget time.Duration) time.Duration {
	return min(budget/2, 15*time.Millisecond+budget/100)
}

// setUp puts a position on the engine's board, and reports whether the last had another format.
func (s *Solver) setUp(pos *rules.Position) (changed bool) {
	format := board.Format{Cols: pos.Board.Cols(), Rows: pos.Board.Rows(), Rule: boardRules[pos.Board.Rule()]}
	changed = s.board != nil && s.board.Format != format
	if changed || s.board == nil {
		s.board = board.New(format)
	}
	s.board.Clear()
	place := func(c sdk.Cell) {
		if p := board.At(c.X, c.Y); pos.Board.Contains(c) && pos.Board.At(c) != rules.None && s.board.IsEmpty(p) {
			s.board.Place(colourOf(pos.Board.At(c)), p)
		}
	}
	// The latest stones go last, since moves near them rank higher.
	latest := pos.History[max(0, len(pos.History)-2):]
	for c := range pos.Board.All() {
		if !slices.Contains(latest, c) {
			place(c)
		}
	}
	for _, c := range latest {
		place(c)
	}
	s.board.SetSide(colourOf(pos.Side))
	return changed
}

func colourOf(s rules.Stone) board.Colour {
	if s == rules.White {
		return board.White
	}
	return board.Black
}

func cellOf(p board.Point) sdk.Cell {
	x, y := p.XY()
	return sdk.Cell{X: x, Y: y}
}

func analysisOf(r alphabeta.Result, start time.Time) Analysis {
	a := Analysis{Nodes: r.Nodes, Time: time.Since(start)}
	for i, c := range r.Choices {
		if i == 0 || c.Depth > 0 {
			// An alternative's score is from a shallower search, and the deeper one found it no better.
			score := min(c.Score, r.Choices[0].Score)
			a.Choices = append(a.Choices, Choice{Cell: cellOf(c.Point), Score: score, Depth: c.Depth, WinIn: alphabeta.WinIn(score)})
		}
	}
	slices.SortStableFunc(a.Choices, func(a, b Choice) int { return b.Score - a.Score })
	a.Choices = a.Choices[:min(len(a.Choices), choices)]
	for _, p := range r.Line {
		a.Line = append(a.Line, cellOf(p))
	}
	return a
}
