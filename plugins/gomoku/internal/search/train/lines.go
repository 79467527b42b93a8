package train

import (
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// A lineTable has each pattern's vector under one rule, or its gradient. It is indexed by whether
// the line is diagonal, by the pattern and by the viewer. Adding the vectors up once for a batch is
// cheaper than at every point.
type lineTable [2][board.Patterns][2]row

// compose fills the table from the weights.
func (t *lineTable) compose(w *nnue.Weights, rule board.Rule, sources [][2]nnue.Source) {
	for pattern := range sources {
		for c, s := range sources[pattern] {
			for diagonal := range t {
				r := &t[diagonal][pattern][c]
				*r = *asRow(&w.Patterns[diagonal][s.Pattern])
				if !s.Blank {
					r.add(asRow(&w.Shapes[s.Shapes]))
					r.add(asRow(&w.RoleShapes[nnue.Role(rule, board.Colour(c))][s.Shapes]))
				}
			}
		}
	}
}

// distribute is the way back through compose: it adds the table to the gradient of the weights,
// and clears it.
func (t *lineTable) distribute(dw *nnue.Weights, rule board.Rule, sources [][2]nnue.Source) {
	for pattern := range sources {
		for c, s := range sources[pattern] {
			for diagonal := range t {
				r := &t[diagonal][pattern][c]
				asRow(&dw.Patterns[diagonal][s.Pattern]).add(r)
				if !s.Blank {
					asRow(&dw.Shapes[s.Shapes]).add(r)
					asRow(&dw.RoleShapes[nnue.Role(rule, board.Colour(c))][s.Shapes]).add(r)
				}
				*r = row{}
			}
		}
	}
}
