// Package spot finds characters in a picture with a small convolutional net, whose weights come
// from the program in ../trainer. The net sees a square of [Window] pixels at every second pixel,
// and answers for a character in its middle whose line has digits about [Height] high.
package spot

import (
	_ "embed"
	"sync"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
)

// The net's geometry, in pixels of its input.
const (
	Height = 14
	Window = 24
	Stride = 2
)

// Channels are red, green, blue, and whether the pixel is in the picture at all.
const Channels = 4

// A Class is what a character is. The digits are their own values.
type Class int

// The classes after the digits.
const (
	Comma Class = 10 + iota // also a point or an apostrophe
	Colon
	Slash
	Minus
	Letter // any other character
	Factor // K or M, which multiply a number
	Cut    // a digit of which a part lies outside the picture
	Classes
)

// ClassOf returns the class of a whole character.
func ClassOf(char rune) Class {
	switch char {
	case ',', '.', '\'':
		return Comma
	case ':':
		return Colon
	case '/':
		return Slash
	case '-':
		return Minus
	case 'k', 'K', 'M':
		return Factor
	}
	if char >= '0' && char <= '9' {
		return Class(char - '0')
	}
	return Letter
}

// Digit reports whether the class is one of 0 to 9.
func (c Class) Digit() bool { return c < Comma }

// The net's outputs at one place.
const (
	// OutPresent is the log-odds that a character is there.
	OutPresent = iota
	// OutX and OutY lead to its middle, in strides.
	OutX
	OutY
	// OutSize is the height of its line's digits, in quarters of an octave above Height.
	OutSize
	// OutWidth is its width, in quarters of Height.
	OutWidth
	// OutClass is the first of the scores of the classes.
	OutClass
)

// NewNet returns the net with all weights zero.
func NewNet() *nn.Net {
	return nn.New(Channels,
		nn.Conv{Size: 4, Out: 32, Stride: Stride}, nn.Conv{Size: 3, Out: 32}, nn.Conv{Size: 3, Out: 48},
		nn.Conv{Size: 3, Out: 48, Dilation: 2}, nn.Conv{Size: 3, Out: 64}, nn.Conv{Size: 1, Out: 32})
}

//go:embed weights.bin
var weights []byte

var trained = sync.OnceValue(func() *nn.Net { return NewNet().MustDecode(weights) })
