package nets

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
)

const (
	// LeastPitch to twice as many pixels, and a little beyond, are the cells that a scan sees.
	LeastPitch = 7
	// MiddlePitch is what its pitches are counted against.
	MiddlePitch = 10
	// ScanStride is the pixels from one answer to the next.
	ScanStride = 4
	// ScanOffset is where the first answer lies.
	ScanOffset = 1
)

// The channels of a scanner's output. Each but the first has its values across, and then down.
const (
	ScanBoard = 0 // log-odds
	ScanPhase = 1 // cosine and sine
	ScanPitch = 5 // logarithm
)

// A picture is scanned in bands of so many rows, which overlap by what an answer depends on.
const bandHeight, bandOverlap = 320, 24

// ScannerShape returns the scanner's net with no weights.
func ScannerShape() *nn.Net {
	return nn.New(3,
		nn.Conv{Size: 4, Stride: 2, Pad: 1, Out: 16}, nn.Conv{Size: 3, Stride: 2, Pad: 1, Out: 32},
		nn.Conv{Size: 3, Pad: 1, Out: 32}, nn.Conv{Size: 3, Dilation: 2, Pad: 2, Out: 32},
		nn.Conv{Size: 3, Pad: 1, Out: 32}, nn.Conv{Size: 3, Dilation: 2, Pad: 2, Out: 32},
		nn.Conv{Size: 1, Out: 32}, nn.Conv{Size: 1, Out: 16})
}

var scannerNet = trained("scanner", ScannerShape)

// A Vote is what a scanner makes of one point that seems to be on a board.
type Vote struct {
	// At counts in strides.
	At     image.Point
	Chance float64
	// Phase turns once in each cell, across and down, and is real and positive in a cell's middle.
	// Its size is how sure that is.
	Phase [2]complex128
	// Pitch is in pixels.
	Pitch [2]float64
}

// Scan returns the points of a picture that may be on a board, in reading order.
func Scan(picture *image.RGBA) (votes []Vote) {
	const leastOdds = -0.8
	size := picture.Rect.Size()
	width, height := roundUp(size.X), min(roundUp(size.Y), bandHeight)
	pass := scannerNet().NewPass(1, width, height)
	for top, done := 0, 0; done < size.Y; top = done - bandOverlap {
		clear(pass.Input().Data)
		for y := range min(height, size.Y-top) {
			from, to := picture.Pix[(top+y)*picture.Stride:][:4*size.X], pass.Input().Row(0, y)
			for x := range size.X {
				pixel, bin := from[4*x:4*x+3:4*x+3], to[3*x:3*x+3:3*x+3]
				bin[0], bin[1], bin[2] = levels[pixel[0]], levels[pixel[1]], levels[pixel[2]]
			}
		}
		out, end := pass.Run(1), top+height
		if end < size.Y {
			end -= bandOverlap
		}
		for y := done / ScanStride; y < min(end, roundUp(size.Y))/ScanStride; y++ {
			for x := range out.Width {
				if v := out.At(0, x, y-top/ScanStride); v[ScanBoard] > leastOdds {
					votes = append(votes, newVote(image.Pt(x, y), v))
				}
			}
		}
		done = end
	}
	return votes
}

func roundUp(pixels int) int { return (pixels + ScanStride - 1) / ScanStride * ScanStride }

func newVote(at image.Point, out []float32) Vote {
	v := Vote{At: at, Chance: float64(nn.Sigmoid(out[ScanBoard]))}
	for dir := range 2 {
		v.Phase[dir] = complex128(complex(out[ScanPhase+2*dir], out[ScanPhase+2*dir+1]))
		v.Pitch[dir] = MiddlePitch * math.Exp(float64(out[ScanPitch+dir]))
	}
	return v
}

// Halve returns a picture at half the size, with its corner at 0, 0.
func Halve(picture *image.RGBA) *image.RGBA {
	const even = 0x00ff00ff00ff00ff
	out := image.NewRGBA(image.Rectangle{Max: picture.Rect.Size().Div(2)})
	for y := range out.Rect.Dy() {
		upper, lower, to := picture.Pix[2*y*picture.Stride:], picture.Pix[(2*y+1)*picture.Stride:], out.Pix[y*out.Stride:]
		for x := range out.Rect.Dx() {
			a, b := binary.LittleEndian.Uint64(upper[8*x:]), binary.LittleEndian.Uint64(lower[8*x:])
			redBlue, greenAlpha := a&even+b&even, a>>8&even+b>>8&even
			mean := func(sums uint64) uint32 { return (uint32(sums) + uint32(sums>>32) + 0x20002) >> 2 & 0xff00ff }
			binary.LittleEndian.PutUint32(to[4*x:], mean(redBlue)|mean(greenAlpha)<<8)
		}
	}
	return out
}
