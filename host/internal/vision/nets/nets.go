// Package nets holds the three small networks that see full boards, with their weights:
//
//   - [Scan] says where in a picture there is a lattice of cells, and of what pitch;
//   - a [Surveyor] says of each cell of a lattice whether it is on the board, and what sort of thing it holds;
//   - an [Encoder] turns a cell into [Features], which tell whether two cells show the same.
//
// None knows any real game: package jobs trains them on the screens of package synth.
package nets

import (
	"embed"
	"sync"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

//go:embed weights
var weights embed.FS

// trained returns a function that gives a net with the weights of that name, read on first use.
func trained(name string, shape func() *nn.Net) func() *nn.Net {
	return sync.OnceValue(func() *nn.Net {
		data, _ := weights.ReadFile("weights/" + name + ".bin") // a missing file fails to decode
		return shape().MustDecode(data)
	})
}

var levels = func() (table [256]float32) {
	for v := range table {
		table[v] = nn.Level(uint8(v))
	}
	return table
}()

// putCell copies a cell into a picture of a net's input, at a column and a row of cells.
func putCell(input *nn.Tensor, picture, col, row int, cell *patch.Pixels) {
	for y := range patch.Side {
		line := (*[3 * patch.Side]float32)(input.Data[input.Offset(picture, col*patch.Side, row*patch.Side+y):])
		for x, bin := range (*[patch.Side][3]uint8)(cell[y*patch.Side:]) {
			line[3*x], line[3*x+1], line[3*x+2] = levels[bin[0]], levels[bin[1]], levels[bin[2]]
		}
	}
}
