package spot

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
)

// slightest is the least presence that is worth reporting.
const slightest = 0.02

// A Spot is one answer of the net. A character gets several. Its measures are in pixels of the picture.
type Spot struct {
	// X and Y are the character's middle, and Height is that of its line's digits.
	X, Y, Width, Height float64
	// Presence is the chance that there is a character, and Chances what it is if so.
	Presence float32
	Chances  [Classes]float32
}

// Scan returns the spots in an input of that size, whose sides must be at least [Window].
func (v View) Scan(picture *image.RGBA, width, height int) (spots []Spot) {
	pass := trained().NewPass(1, width, height)
	v.Fill(pass.Input(), 0, picture)
	output := pass.Run(1)
	for i := range output.Width * output.Height {
		col, row := i%output.Width, i/output.Width
		out := output.At(0, col, row)
		presence := nn.Sigmoid(out[OutPresent])
		if presence < slightest {
			continue
		}
		s := Spot{
			X:        v.X + v.Step*(Stride*(float64(col)+float64(out[OutX]))+Window/2),
			Y:        v.Y + v.Step*(Stride*(float64(row)+float64(out[OutY]))+Window/2),
			Width:    v.Step * Height * float64(out[OutWidth]) / 4,
			Height:   v.Step * Height * math.Exp2(float64(out[OutSize])/4),
			Presence: presence, Chances: [Classes]float32(out[OutClass:]),
		}
		nn.Softmax(s.Chances[:])
		spots = append(spots, s)
	}
	return spots
}

// Numeric returns the chance that the character is a digit, whole or cut.
func (s *Spot) Numeric() float32 {
	sum := s.Chances[Cut]
	for _, chance := range s.Chances[:Comma] {
		sum += chance
	}
	return sum
}

// Likeliest returns the class with the best chance.
func (s *Spot) Likeliest() (best Class) {
	for class, chance := range s.Chances {
		if chance > s.Chances[best] {
			best = Class(class)
		}
	}
	return best
}

// Mean returns the mean of some spots, each weighed by its presence. It has the sum of their presences.
func Mean(spots []Spot) (mean Spot) {
	for _, s := range spots {
		mean.Presence += s.Presence
	}
	for _, s := range spots {
		share := s.Presence / mean.Presence
		mean.X, mean.Y = mean.X+float64(share)*s.X, mean.Y+float64(share)*s.Y
		mean.Width, mean.Height = mean.Width+float64(share)*s.Width, mean.Height+float64(share)*s.Height
		for class, chance := range s.Chances {
			mean.Chances[class] += share * chance
		}
	}
	return mean
}
