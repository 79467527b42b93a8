package odds

import (
	"errors"
	"math"
	"time"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// ErrTooHard says that a count would take more work than it was allowed.
var ErrTooHard = errors.New("the frontier is too tangled to count in time")

// Work returns about how much can be counted in a time. Limits are in work and not by the clock, so
// that a busy machine gives the same answers.
func Work(d time.Duration) int { return int(min(d, time.Second).Nanoseconds() / 4) }

// A Count is the result of one sweep. It is valid until the board's next.
type Count struct {
	// Log is the natural logarithm of the number of layouts.
	Log float64

	board *Board
	// rest weighs the ways to fill the interior, for each number of mines on the frontier.
	rest []float64
}

// Count counts the layouts that fit the board. It returns [rules.ErrImpossible] or [ErrTooHard].
func (b *Board) Count(limit int) (Count, error) { return b.count(maxWidth, true, limit) }

// count with counted false leaves out the number of mines, and the clues beyond width.
func (b *Board) count(width int, counted bool, limit int) (Count, error) {
	s := &b.sweep
	if b.mines < 0 || b.mines > b.unknown || !s.gather(b) {
		return Count{}, rules.ErrImpossible
	}
	s.counted = counted
	if whole := s.order(width); counted && !whole || s.build(limit) > limit {
		return Count{}, ErrTooHard
	}
	if len(s.nodes) == 0 {
		return Count{}, rules.ErrImpossible
	}
	tilt := (float64(b.mines) + 1) / (float64(b.unknown-b.mines) + 1)
	logScale, last := s.forward(tilt), s.nodes[len(s.nodes)-1]
	c := Count{board: b, rest: append(s.rest[:0], s.ahead[last.at:]...)}
	if s.rest = c.rest; !counted {
		c.rest[0] = 1
		return c, nil
	}
	interior, logTilt, peak := b.unknown-s.frontier, math.Log(tilt), math.Inf(-1)
	for i, weight := range c.rest {
		c.rest[i] = math.Inf(-1)
		if k := int(last.least) + i; weight > 0 && k <= b.mines && b.mines-k <= interior {
			c.rest[i] = logChoose(interior, b.mines-k) - float64(k)*logTilt
			peak = max(peak, c.rest[i])
		}
	}
	if math.IsInf(peak, -1) {
		return Count{}, rules.ErrImpossible
	}
	total := 0.0
	for i, weight := range s.ahead[last.at:] {
		c.rest[i] = math.Exp(c.rest[i] - peak)
		total += weight * c.rest[i]
	}
	c.Log = math.Log(total) + peak + logScale
	return c, nil
}

// A Risk is a cell's chance of a mine.
type Risk struct {
	Cell   Cell
	Chance float64
}

// Chances are those of a board's unknown cells. One of exactly 0 or 1 is certain.
type Chances struct {
	Frontier []Risk
	// Interior is the chance of each of the other cells, of which there are Inside.
	Interior float64
	Inside   int
}

// Chances returns the chances. It uses the memory of buffer, which may be nil.
func (c Count) Chances(buffer []Risk) Chances {
	b, s := c.board, &c.board.sweep
	out, expected := Chances{Frontier: buffer[:0], Inside: b.unknown - s.frontier}, 0.0
	s.backward(c.rest, func(x *box, risk float64) {
		for _, cell := range x.cells[:x.size] {
			out.Frontier = append(out.Frontier, Risk{cell, risk})
			expected += risk
		}
	})
	if !s.counted {
		const doubt = 0.01
		out.Interior = min(max((float64(b.mines)-expected)/float64(max(out.Inside, 1)), doubt), 1-doubt)
		return out
	}
	var mined, free float64
	last := s.nodes[len(s.nodes)-1]
	for i, weight := range s.ahead[last.at:] {
		inside := b.mines - int(last.least) - i
		mined += weight * c.rest[i] * float64(inside)
		free += weight * c.rest[i] * float64(out.Inside-inside)
	}
	out.Interior = share(mined, free)
	return out
}

// An Analysis gives the chance of every cell of a board.
type Analysis struct {
	// Risks is indexed by cell, and is 0 for the open ones.
	Risks []float64
	// Exact is false for a board too tangled for the limit. Some numbers were then left out, so
	// that the chances are estimates, but 0 and 1 are still certain.
	Exact bool
}

// Analyse works out all chances, and marks the cells that are certain. It cannot be undone. Its
// only error is [rules.ErrImpossible].
func (b *Board) Analyse(limit int) (Analysis, error) {
	const narrow, narrowest = 6, 2
	count, err := b.Count(limit / 2)
	a := Analysis{Risks: make([]float64, len(b.states)), Exact: err == nil}
	if errors.Is(err, ErrTooHard) {
		count, err = b.count(narrow, false, limit/2)
	}
	if errors.Is(err, ErrTooHard) {
		count, err = b.count(narrowest, false, math.MaxInt)
	}
	if err != nil {
		return a, err
	}
	chances := count.Chances(b.sweep.risks)
	b.sweep.risks = chances.Frontier
	for c, state := range b.states {
		switch state {
		case Unknown:
			a.Risks[c] = chances.Interior
		case Mine:
			a.Risks[c] = 1
		}
	}
	for _, r := range chances.Frontier {
		a.Risks[r.Cell] = r.Chance
	}
	for c, state := range b.states {
		if state == Unknown && a.Risks[c] == 0 {
			b.Set(Cell(c), Safe)
		} else if state == Unknown && a.Risks[c] == 1 {
			b.Set(Cell(c), Mine)
		}
	}
	b.Simplify()
	return a, nil
}

// Risks returns the chance of each closed cell of a field, or nil if the field is impossible.
func Risks(f rules.Field, limit int) map[sdk.Cell]float64 {
	b := New(f)
	a, err := b.Analyse(limit)
	if err != nil {
		return nil
	}
	risks := map[sdk.Cell]float64{}
	for i, p := range f.Pieces {
		if p == rules.Closed {
			risks[f.Cell(i)] = a.Risks[b.Cell(f.Cell(i))]
		}
	}
	return risks
}
