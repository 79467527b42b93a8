package digits

import (
	"math"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
)

// symbols has a character for each class. A cut digit is as unknown as a doubtful one.
const symbols = "0123456789,:/-aK?"

// symbol returns the character of symbols that a spot stands for, or 0 if it is of no account.
func symbol(char spot.Spot) byte {
	class, numeric := char.Likeliest(), char.Numeric()
	switch {
	case char.Presence >= present && char.Chances[class] >= certain:
		return symbols[class]
	case char.Presence < possible:
		return 0
	case char.Presence*numeric >= 1-certain:
		return '?'
	case char.Presence < present && class >= spot.Letter:
		return 0
	case class < spot.Letter && char.Chances[class] >= likelySeparator && char.Presence >= faintSeparator:
		return symbols[class]
	case char.Chances[spot.Factor] >= 1-certain:
		return 'K'
	case class == spot.Letter:
		return 'a'
	}
	return '?'
}

// spell returns a line's characters as symbols, with a space in each gap and two in a wide one.
func spell(chars []spot.Spot, height float64) string {
	var digitWidth float64 // a narrow digit may have the room of the widest
	for _, char := range chars {
		if isDigit(symbol(char)) {
			digitWidth = max(digitWidth, char.Width, leastDigitWidth*height)
		}
	}
	var text strings.Builder
	var last spot.Spot
	for _, char := range chars {
		now, before := symbol(char), symbol(last)
		if now == 0 {
			continue
		}
		room, limit := gap(last, char)/height, wordGap
		if isDigit(before) && isDigit(now) {
			room, limit = (char.X-last.X-digitWidth)/height, groupGap
		} else if !isLetter(before) && !isLetter(now) {
			limit = 2 * wordGap
		}
		switch {
		case before == 0:
		case room > numberGap:
			text.WriteString("  ")
		case room > limit:
			text.WriteByte(' ')
		}
		text.WriteByte(now)
		last = char
	}
	return text.String()
}

// gap returns the pixels between two characters.
func gap(a, b spot.Spot) float64 { return math.Abs(a.X-b.X) - (a.Width+b.Width)/2 }

// doubt makes a character one that cannot be read.
func doubt(char *spot.Spot) { char.Chances = [spot.Classes]float32{spot.Cut: 1} }

func isDigit(symbol byte) bool  { return symbol >= '0' && symbol <= '9' }
func isLetter(symbol byte) bool { return symbol == 'a' || symbol == 'K' }
