package stones

import "github.com/gridpilot/gridpilot/host/internal/vision/patch"

// PlainlyBare says which cells are bare beyond doubt, and ruled both ways as most of this frame's
// are. The learnt board is no guide to that, since lines keep their width when a game is resized.
func PlainlyBare(board *patch.Board, verdicts []patch.Verdict) []bool {
	plain, rulings := make([]bool, len(verdicts)), make([]int32, len(verdicts))
	var all []int32
	for i, v := range verdicts {
		plain[i] = v.Kind == patch.Bare && v.Doubt != patch.Blank
		if plain[i] {
			rulings[i] = ruling(&board.Cells[i])
			all = append(all, rulings[i])
		}
	}
	usual := patch.Quantile(all, rulingQuantile)
	for i := range plain {
		plain[i] = plain[i] && (usual < leastRuling || 5*rulings[i] > 2*usual)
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
