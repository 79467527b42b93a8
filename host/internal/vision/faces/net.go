package faces

import (
	_ "embed"
	"image"
	"sync"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
)

// Side is the width of the net's input, which spans one cell.
const Side = 28

// A Class is what a cell shows. The digits are their own values.
type Class int

// The classes after the digits.
const (
	Plain   Class = 10 + iota // a tile with nothing on it
	Picture                   // a tile with anything but a digit
	Astray                    // no one tile: parts of several, or something that lies over them
	Classes
)

// NewNet returns the net with all weights zero. Its outputs are the scores of the classes.
func NewNet() *nn.Net {
	return nn.New(spot.Channels,
		nn.Conv{Size: 4, Out: 32, Stride: 2}, nn.Conv{Size: 3, Out: 32}, nn.Conv{Size: 3, Out: 48, Stride: 2},
		nn.Conv{Size: 3, Out: 48}, nn.Conv{Size: 3, Out: 64}, nn.Conv{Size: 1, Out: 16})
}

//go:embed weights.bin
var weights []byte

var trained = sync.OnceValue(func() *nn.Net { return NewNet().MustDecode(weights) })

// Fill puts a cell of a picture into the nth input of a batch.
func Fill(input *nn.Tensor, n int, picture *image.RGBA, cell image.Rectangle) {
	side := float64(max(cell.Dx(), cell.Dy()))
	view := spot.View{X: (float64(cell.Min.X+cell.Max.X) - side) / 2, Y: (float64(cell.Min.Y+cell.Max.Y) - side) / 2, Step: side / Side}
	part, _ := picture.SubImage(cell).(*image.RGBA)
	view.Fill(input, n, part)
}
