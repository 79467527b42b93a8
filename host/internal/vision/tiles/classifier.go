// Package tiles learns and names the pieces of a board that has one in most cells.
//
// A cell is compared with the known looks in one aspect at a time: its piece, its special mark, its
// cover and its floor. So a mark that was taught on one kind is known on all, and a kind is known
// under any mark. A piece is named only if it is likely one look's and clearly no other's.
package tiles

import (
	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// maxRemembered bounds the cells whose verdicts are kept. A game shows the same ones over and over.
const maxRemembered = 4096

// A Classifier names cells. It is for one goroutine.
type Classifier struct {
	encoder nets.Encoder
	looks   []*look
	// taught says of each layer whether any look has a mark in it.
	taught     [len(patch.Layers)]bool
	remembered map[patch.Pixels]patch.Verdict
}

type look struct {
	patch.Look
	kind     int // or [patch.Unnamed]
	features nets.Features
	core     core
	colour   patch.Tone
	// usual marks the first look of a kind.
	usual bool
	// bonus is what it gains as a twin of the cell that is being judged.
	bonus float32
}

// rivals reports whether two looks show different things.
func (l *look) rivals(other *look) bool { return l.kind != other.kind || l.Piece != other.Piece }

// New returns a classifier that knows the looks of each kind, and those of other things.
func New(kinds [][]patch.Look, others []patch.Look) *Classifier {
	c := &Classifier{remembered: map[patch.Pixels]patch.Verdict{}}
	for kind, looks := range kinds {
		c.add(kind, looks...)
	}
	c.add(patch.Unnamed, others...)
	return c
}

// add makes looks known, as those of a kind or as [patch.Unnamed].
func (c *Classifier) add(kind int, looks ...patch.Look) {
	cells := make([]*patch.Pixels, len(looks))
	for i := range looks {
		cells[i] = &looks[i].Pixels
	}
	for i, features := range c.encoder.Encode(cells...) {
		colour := Colour(cells[i])
		c.looks = append(c.looks, &look{
			Look: looks[i], kind: kind, features: features, usual: i == 0,
			core: coreOf(cells[i]), colour: patch.ToneOf([3]uint8{colour.R, colour.G, colour.B}),
		})
		for layer, mark := range looks[i].Marks {
			c.taught[layer] = c.taught[layer] || patch.IsMark(mark)
		}
	}
}

// Name sets the verdicts of some cells of a board.
func (c *Classifier) Name(board *patch.Board, cells []int, verdicts []patch.Verdict) {
	if len(c.remembered) > maxRemembered {
		clear(c.remembered)
	}
	var fresh []*patch.Pixels
	for _, i := range cells {
		if _, ok := c.remembered[board.Cells[i]]; !ok {
			c.remembered[board.Cells[i]] = patch.Verdict{}
			fresh = append(fresh, &board.Cells[i])
		}
	}
	features := c.encoder.Encode(fresh...)
	for n, cell := range fresh {
		c.remembered[*cell] = c.judge(cell, &features[n])
	}
	for _, i := range cells {
		verdicts[i] = c.remembered[board.Cells[i]]
		if v := verdicts[i]; !v.Known() && v.Doubt != patch.Blank && v.Doubt != patch.Fixed && c.slides(board, i) {
			verdicts[i] = patch.Verdict{Kind: patch.Unnamed, Doubt: patch.Sliding, Thing: true}
		}
	}
}
