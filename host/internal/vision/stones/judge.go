package stones

import "github.com/gridpilot/gridpilot/host/internal/vision/patch"

// Judge returns why the board cannot be played on, or "".
func (e *Eye) Judge(board *patch.Board, verdicts []patch.Verdict) (reason string, hidden bool) {
	odd := 0
	for _, v := range verdicts {
		if v.Kind == patch.Unnamed {
			odd++
		}
	}
	switch {
	case 4*odd > 3*len(verdicts):
		return "the board is not in sight", true
	case odd > 3+len(verdicts)/60 && e.kinds > 1, 3*odd > len(verdicts), slab(board, verdicts):
		return "part of the board is covered", true
	}
	return "", false
}

// slab reports a block of cells with no bare one and at most one kind in it. Two players never
// build that, but a window of a stone's colour looks like it.
func slab(board *patch.Board, verdicts []patch.Verdict) bool {
	plain := plainlyBare(board, verdicts)
	uniform := func(x, y, width, height int) bool {
		if x+width > board.Cols || y+height > board.Rows {
			return false
		}
		kind := patch.Unnamed
		for n := range width * height {
			i := (y+n/width)*board.Cols + x + n%width
			k := verdicts[i].Kind
			if plain[i] || k >= 0 && kind >= 0 && k != kind {
				return false
			}
			kind = max(kind, k)
		}
		return true
	}
	for i := range verdicts {
		if x, y := i%board.Cols, i/board.Cols; !plain[i] && (uniform(x, y, 4, 3) || uniform(x, y, 3, 4) || uniform(x, y, 7, 2)) {
			return true
		}
	}
	return false
}

// plainlyBare says which cells are bare beyond doubt, and ruled both ways as most of this frame's
// are. The learnt board is no guide to that, since lines keep their width when a game is resized.
func plainlyBare(board *patch.Board, verdicts []patch.Verdict) []bool {
	plain, rulings := make([]bool, len(verdicts)), make([]int32, len(verdicts))
	var all []int32
	for i, v := range verdicts {
		if plain[i] = v.Kind == patch.Bare && v.Doubt != patch.Blank; plain[i] {
			rulings[i] = ruling(&board.Cells[i])
			all = append(all, rulings[i])
		}
	}
	usual := patch.Quantile(all, 0.7)
	for i := range plain {
		plain[i] = plain[i] && (usual < 20 || 5*rulings[i] > 2*usual)
	}
	return plain
}

// ruling returns how far a cell's lines stand out, in the direction in which they are weaker. It
// does not matter where they are, or whether they fall in one row of bins or across two.
func ruling(p *patch.Pixels) int32 {
	var sums [2][patch.Side]int32
	for i, bin := range p {
		light := int32(bin[0]) + int32(bin[1]) + int32(bin[2])
		sums[0][i/patch.Side] += light
		sums[1][i%patch.Side] += light
	}
	var strengths [2]int32
	for way, lines := range sums {
		sorted := lines
		ground := patch.Quantile(sorted[:], 0.5)
		for n, sum := range lines {
			off := sum + lines[(n+1)%patch.Side] - 2*ground
			strengths[way] = max(strengths[way], off, -off)
		}
	}
	return min(strengths[0], strengths[1]) / (3 * patch.Side)
}
