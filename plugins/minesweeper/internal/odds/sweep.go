package odds

import (
	"math"
	"math/bits"
	"sync"

	"github.com/gridpilot/gridpilot/sdk"
)

// A sweep is a layered graph with a layer for each box. Each path through it is a way to give
// every box a number of mines. Its memory is used again for each count.
type sweep struct {
	clues    []pending
	touching []touching
	slots    [maxWidth]*pending
	taken    uint16 // the slots in use
	width    int
	boxes    []box
	frontier int // cells

	nodes []node
	edges []edge
	index []int32 // a hash table of the nodes of the newest layer
	// counted says that paths are kept apart by their number of mines.
	counted bool
	// ahead holds the weight of the paths to each node, for each number of mines on them, and behind
	// that of the ways on from there.
	ahead, behind []float64
	// rest and risks are memory for the results.
	rest  []float64
	risks []Risk
}

// A node stands for all partial layouts that leave the same needs.
type node struct {
	needs uint64
	// They have from least to most mines, and their weights begin at at.
	least, most, at int32
}

// An edge gives a box a number of mines.
type edge struct {
	from, to int32
	// shift is mines, if those are counted.
	mines, shift int32
	weight       float64
}

// edgeCost is the work of making an edge, where adding one weight is 1: about a nanosecond.
const edgeCost = 30

// build makes the graph, and returns the work of weighing it. It gives up beyond the limit, and
// returns no nodes if no path leads through.
func (s *sweep) build(limit int) (work int) {
	s.nodes, s.edges = append(s.nodes[:0], node{}), s.edges[:0]
	first, weights := 0, int32(0)
	for i := range s.boxes {
		x, end := &s.boxes[i], len(s.nodes)
		x.edges = len(s.edges)
		size := bits.Len(uint((end - first) * int(x.size+1)))
		s.index = append(s.index[:0], make([]int32, 1<<size)...)
		for from := first; from < end; from++ {
			n := &s.nodes[from]
			n.at, weights = weights, weights+n.most-n.least+1
			work += (edgeCost + 2*int(n.most-n.least)) * s.branch(x, int32(from), size)
			if work > limit {
				return work
			}
		}
		if first = end; first == len(s.nodes) {
			s.nodes = s.nodes[:0]
			return work
		}
	}
	last := &s.nodes[first]
	last.at = weights
	s.ahead = append(s.ahead[:0], make([]float64, weights+last.most-last.least+1)...)
	return work
}

// branch adds the edges from a node through a box, and returns how many.
func (s *sweep) branch(x *box, from int32, indexBits int) int {
	n := s.nodes[from]
	needs, fewest, most := n.needs+x.opens, int32(0), int32(x.size)
	for ones := x.ones; ones != 0; ones &= ones - 1 {
		shift := bits.TrailingZeros64(ones)
		need := int32(needs >> shift & 15)
		fewest, most = max(fewest, need-int32(x.room>>shift&15)), min(most, need)
	}
	for mines := fewest; mines <= most; mines++ {
		e, after := edge{from: from, mines: mines}, needs-uint64(mines)*x.ones
		if s.counted {
			e.shift = mines
		}
		slot := int(after * 0x9e3779b97f4a7c15 >> (64 - indexBits))
		for s.index[slot] != 0 && s.nodes[s.index[slot]].needs != after {
			slot = (slot + 1) & (len(s.index) - 1)
		}
		if e.to = s.index[slot]; e.to == 0 {
			e.to = int32(len(s.nodes))
			s.index[slot], s.nodes = e.to, append(s.nodes, node{needs: after, least: math.MaxInt32})
		}
		to := &s.nodes[e.to]
		to.least, to.most = min(to.least, n.least+e.shift), max(to.most, n.most+e.shift)
		s.edges = append(s.edges, e)
	}
	return int(max(most-fewest+1, 0))
}

func (s *sweep) edgesOf(box int) []edge {
	if box+1 < len(s.boxes) {
		return s.edges[s.boxes[box].edges:s.boxes[box+1].edges]
	}
	return s.edges[s.boxes[box].edges:]
}

// ends returns the weights of an edge's start in a, and those of its end that they lead to in b.
func (s *sweep) ends(e *edge, a, b []float64) (from, to []float64) {
	f, t := &s.nodes[e.from], &s.nodes[e.to]
	from = a[f.at : f.at+f.most-f.least+1]
	return from, b[t.at+f.least+e.shift-t.least:][:len(from)]
}

// forward fills s.ahead. To keep within the range of floats, each mine weighs tilt, and each layer
// is scaled. It returns the logarithm of what the last layer was divided by.
func (s *sweep) forward(tilt float64) (logScale float64) {
	powers := [9]float64{1}
	for i := range 8 {
		powers[i+1] = powers[i] * tilt
	}
	s.ahead[0] = 1
	scale, exponent := 1.0, 0
	for i := range s.boxes {
		edges, total := s.edgesOf(i), 0.0
		for j := range edges {
			e := &edges[j]
			weight := scale * powers[e.mines] * choose[s.boxes[i].size][e.mines]
			from, to := s.ends(e, s.ahead, s.ahead)
			for k, w := range from {
				to[k] += w * weight
				total += w * weight
			}
			e.weight = weight
		}
		if scale = 1; i+1 < len(s.boxes) && (total < 1e-9 || total > 1e9) {
			_, exp := math.Frexp(total)
			scale, exponent = math.Ldexp(1, -exp), exponent+exp
		}
	}
	return float64(exponent) * math.Ln2
}

// backward fills s.behind from the weights of the last node, and gives each box's chance.
func (s *sweep) backward(last []float64, chance func(x *box, risk float64)) {
	s.behind = append(append(s.behind[:0], make([]float64, len(s.ahead)-len(last))...), last...)
	for i := len(s.boxes) - 1; i >= 0; i-- {
		x, edges := &s.boxes[i], s.edgesOf(i)
		var mined, free float64
		for j := range edges {
			e, through := &edges[j], 0.0
			from, to := s.ends(e, s.behind, s.behind)
			ahead := s.ahead[s.nodes[e.from].at:][:len(from)]
			for k, w := range to {
				from[k] += w * e.weight
				through += w * ahead[k]
			}
			mined += through * e.weight * float64(e.mines)
			free += through * e.weight * float64(int32(x.size)-e.mines)
		}
		chance(x, share(mined, free))
	}
}

// share returns mined/(mined+free), and never rounds that up to a certainty.
func share(mined, free float64) float64 {
	if free == 0 {
		return 1
	}
	return min(mined/(mined+free), 1-1e-15)
}

var choose = func() (c [9][9]float64) {
	for n := range c {
		c[n][0] = 1
		for k := 1; k <= n; k++ {
			c[n][k] = c[n-1][k-1] + c[n-1][k]
		}
	}
	return c
}()

var logFactorials = sync.OnceValue(func() []float64 {
	logs := make([]float64, sdk.MaxSide*sdk.MaxSide+1)
	for n := range logs {
		logs[n], _ = math.Lgamma(float64(n + 1))
	}
	return logs
})

func logChoose(n, k int) float64 {
	logs := logFactorials()
	return logs[n] - logs[k] - logs[n-k]
}
