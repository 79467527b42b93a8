package train

import (
	"math"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// features has the rows of a point, each from the mover's side and then from the opponent's.
type features [nnue.Features / nnue.Width]row

// The rows of features, and the further rows of the pool.
const (
	toMix = iota
	plain
	mixed
	verdictSums
	verdictMaxima
)

const (
	// stride is the step from a point to the one below, and margin reaches all its neighbours.
	stride, margin = 32, 33
	regionsAcross  = board.MaxSize/nnue.RegionSide + 1
)

// A model is the network of package nnue in floating point. It keeps all that it computed for the
// last position, for the way back.
type model struct {
	weights *nnue.Weights
	lines   lineTable
	// blank has 1 for each pattern with no stone.
	blank [board.Patterns]uint8

	// active lists the points that have a stone on some line, and area those and the points around them.
	active, area []board.Point
	points       [margin + board.Points + margin]features
	// regions lists those that the area reaches.
	regions        []int
	sums, verdicts [regionsAcross * regionsAcross]row
	pooled         [nnue.Pooled / nnue.Width]row
	hidden, second row
	policy         features
	// odds has each move's probability.
	odds []float32
	room [board.Points]float32
}

func newModel(w *nnue.Weights) *model {
	m := &model{weights: w}
	for p := range board.Pattern(board.Patterns) {
		if p.Short().Blank() {
			m.blank[p] = 1
		}
	}
	return m
}

var regionOf = func() (t [board.Points]uint8) {
	for y := range board.MaxSize {
		for x := range board.MaxSize {
			t[board.At(x, y)] = uint8(y/nnue.RegionSide*regionsAcross + x/nnue.RegionSide)
		}
	}
	return t
}()

// value returns the logit of the mover's chance. The lines must have been composed for the rule.
func (m *model) value(b *board.Board) float32 {
	w := m.weights
	for _, p := range m.area {
		m.points[margin+p] = features{}
	}
	m.pooled = [len(m.pooled)]row{}
	m.findActive(b)
	m.embed(b)
	m.mix()
	for _, r := range m.regions {
		verdict := &m.verdicts[r]
		apply(verdict, floats(&m.sums[r]), w.Region[:], &w.RegionBias)
		verdict.rectify()
		m.pooled[mixed].addScaled(&m.sums[r], splat(nnue.BoardShare))
		m.pooled[verdictSums].addScaled(verdict, splat(nnue.BoardShare))
		for i := range verdict {
			m.pooled[verdictMaxima][i] = m.pooled[verdictMaxima][i].Max(verdict[i])
		}
	}
	apply(&m.hidden, floats(&m.pooled), w.Hidden[:], &w.HiddenBias[nnue.Role(b.Rule, b.Side())][nnue.Threatened(b)])
	m.hidden.rectify()
	apply(&m.second, floats(&m.hidden), w.Second[:], &w.SecondBias)
	m.second.rectify()
	scalar()
	var logit float32
	for i, x := range floats(&m.second) {
		logit += x * w.Output[i]
	}
	return logit
}

// findActive lists the points and regions whose features can be other than zero.
func (m *model) findActive(b *board.Board) {
	m.active, m.area, m.regions = m.active[:0], m.area[:0], m.regions[:0]
	left, top, right, bottom := b.Cols, b.Rows, 0, 0
	for y := range b.Rows {
		for x := range b.Cols {
			p := board.At(x, y)
			if at := &b.Patterns()[p]; m.blank[at[0]]&m.blank[at[1]]&m.blank[at[2]]&m.blank[at[3]] == 0 {
				m.active = append(m.active, p)
				left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
			}
		}
	}
	var listed uint64
	for y := max(0, top-1); y < min(b.Rows, bottom+2); y++ {
		for x := max(0, left-1); x < min(b.Cols, right+2); x++ {
			p := board.At(x, y)
			m.area = append(m.area, p)
			if r := regionOf[p]; listed>>r&1 == 0 {
				listed |= 1 << r
				m.regions, m.sums[r] = append(m.regions, int(r)), row{}
			}
		}
	}
}

// linesAt returns the four vectors of a point, from the side of one colour.
func (t *lineTable) linesAt(at *[4]board.Pattern, viewer board.Colour) (a, b, c, d *row) {
	return &t[0][at[0]][viewer&1], &t[0][at[1]][viewer&1], &t[1][at[2]][viewer&1], &t[1][at[3]][viewer&1]
}

func (m *model) embed(b *board.Board) {
	var zero vec
	share := splat(nnue.RegionShare * nnue.BoardShare)
	for _, p := range m.active {
		f := &m.points[margin+p]
		for side := range 2 {
			k, l, n, o := m.lines.linesAt(&b.Patterns()[p], b.Side()^board.Colour(side))
			f[toMix][2*side] = k[0].Add(l[0]).Add(n[0]).Add(o[0]).Max(zero)
			f[toMix][2*side+1] = k[1].Add(l[1]).Add(n[1]).Add(o[1]).Max(zero)
			f[plain][2*side] = k[2].Add(l[2]).Add(n[2]).Add(o[2]).Max(zero)
			f[plain][2*side+1] = k[3].Add(l[3]).Add(n[3]).Add(o[3]).Max(zero)
		}
		m.pooled[toMix].addScaled(&f[toMix], share)
		m.pooled[plain].addScaled(&f[plain], share)
	}
}

// The neighbours of a point, counted from the one above it to the left.
const (
	northWest, north, northEast = 0, 1, 2
	west, here, east            = stride, stride + 1, stride + 2
	southWest, south, southEast = 2 * stride, 2*stride + 1, 2*stride + 2
)

func (m *model) mix() {
	var zero vec
	share := splat(nnue.RegionShare)
	for i := range len(row{}) {
		w, c := m.weights, i%groupVecs
		byOwn, byNearest, byDiagonal, bias := vecs(&w.Mix[0])[c], vecs(&w.Mix[1])[c], vecs(&w.Mix[2])[c], vecs(&w.MixBias)[c]
		for _, p := range m.area {
			at := (*[southEast + 1]features)(m.points[p:])
			nearest := at[north][toMix][i].Add(at[west][toMix][i]).Add(at[east][toMix][i]).Add(at[south][toMix][i])
			diagonal := at[northWest][toMix][i].Add(at[northEast][toMix][i]).Add(at[southWest][toMix][i]).Add(at[southEast][toMix][i])
			x := nearest.MulAdd(byNearest, diagonal.MulAdd(byDiagonal, at[here][toMix][i].MulAdd(byOwn, bias))).Max(zero)
			sum := &m.sums[regionOf[p]][i]
			at[here][mixed][i], *sum = x, x.MulAdd(share, *sum)
		}
	}
}

// rank sets the odds of the moves, after [model.value].
func (m *model) rank(b *board.Board, moves []board.Point) {
	w, threatened := m.weights, nnue.Threatened(b)
	for part := range m.policy {
		apply(&m.policy[part], floats(&m.hidden), w.Policy[part][:], &w.PolicyBias[threatened][part])
	}
	for group := 0; group*lanes < len(moves); group++ {
		var terms [lanes]vec
		for i, p := range moves[group*lanes : min(group*lanes+lanes, len(moves))] {
			f := &m.points[margin+p]
			terms[i] = f[toMix].products(&m.policy[toMix]).Add(f[plain].products(&m.policy[plain])).Add(f[mixed].products(&m.policy[mixed]))
		}
		vecs(&m.room)[group] = totals(&terms)
	}
	m.odds = m.room[:len(moves)]
	scalar()
	top, sum := float32(math.Inf(-1)), float32(0)
	for i, p := range moves {
		for age := range w.Recent[threatened] {
			m.odds[i] += w.Recent[threatened][age][nnue.Offset(p, b.Last(age))]
		}
		top = max(top, m.odds[i])
	}
	for i, logit := range m.odds {
		m.odds[i] = float32(math.Exp(float64(max(logit-top, -30))))
		sum += m.odds[i]
	}
	for i := range m.odds {
		m.odds[i] /= sum
	}
}
