package search

import (
	"math/rand/v2"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/alphabeta"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// Levels returns the names of the levels, weakest first.
func Levels() []string { return []string{"beginner", "easy", "medium", "hard", "full"} }

// A level holds the engine back by how far it looks and how well it tells moves apart, so
// that it plays alike on every machine.
type level struct {
	depth   int
	without alphabeta.Heuristics
	// noise is the standard deviation of the error in each move's score.
	noise float64
	// sight is the number of plies within which it never overlooks a five.
	sight int
}

var levels = map[string]level{
	"beginner": {depth: 1, without: alphabeta.Fours | alphabeta.Extension | alphabeta.Defences, noise: 700, sight: 3},
	"easy":     {depth: 1, noise: 185, sight: 3},
	"medium":   {depth: 3, noise: 50, sight: 9},
	"hard":     {depth: 6},
	"full":     {},
}

// plainScore is what a win or a loss that lies beyond a level's sight counts for.
const plainScore = 4 * nnue.Logit

// pickWithNoise adds the level's noise to the scores, and moves the best choice to the front. It
// reports whether the first choice changed.
func (l level) pickWithNoise(choices []Choice, seed uint64) bool {
	random := rand.New(rand.NewPCG(seed, 0))
	seen := make([]float64, len(choices))
	for i, c := range choices {
		seen[i] = float64(c.Score)
		if c.WinIn == 0 || max(c.WinIn, -c.WinIn) > l.sight {
			seen[i] = min(max(seen[i], -plainScore), plainScore) + l.noise*random.NormFloat64()
		}
	}
	best := slices.Index(seen, slices.Max(seen))
	choices[0], choices[best] = choices[best], choices[0]
	return best != 0
}
