package faces

import (
	"image/color"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	letters = 26
	// Two tiles are of one kind if their channels differ by up to samePlaces on average, which allows
	// for a shift of a pixel; and by up to sameColours when each tile's are sorted by their level.
	samePlaces, sameColours = 14, 3.5
)

// kinds gives letters to looks: first the small ones for plain tiles, then the capitals for pictures.
type kinds struct {
	all [2 * letters]struct {
		look, sorted patch.Pixels
		// cells counts those that show it now, and met is when one last began to.
		cells, met int
	}
	clock int
}

func pieceOf(kind int) sdk.Piece {
	if kind < letters {
		return sdk.Piece('a' + kind)
	}
	return sdk.Piece('A' + kind - letters)
}

// join returns the letter of a look that a cell now shows. A new look takes the letter that has
// been out of sight the longest. If all are in sight, it takes that of the most like, or none.
func (k *kinds) join(look *patch.Pixels, picture bool) sdk.Piece {
	first, levels := 0, sorted(look)
	if picture {
		first = letters
	}
	nearest, gap, free := first, 256.0, -1
	for i := first; i < first+letters; i++ {
		kind := &k.all[i]
		if kind.met > 0 {
			if d := max(distance(look, &kind.look)/samePlaces, distance(&levels, &kind.sorted)/sameColours); d < gap {
				nearest, gap = i, d
			}
		}
		if kind.cells == 0 && (free < 0 || kind.met < k.all[free].met) {
			free = i
		}
	}
	if gap > 1 && free >= 0 {
		nearest, k.all[free].look, k.all[free].sorted = free, *look, levels
	} else if gap > 2 && !picture {
		return sdk.Unknown
	}
	k.clock++
	k.all[nearest].cells++
	k.all[nearest].met = k.clock
	return pieceOf(nearest)
}

// leave notes that a cell no longer shows a piece, which need not be a letter.
func (k *kinds) leave(piece sdk.Piece) {
	switch {
	case piece >= 'a' && piece <= 'z':
		k.all[piece-'a'].cells--
	case piece >= 'A' && piece <= 'Z':
		k.all[letters+piece-'A'].cells--
	}
}

func (k *kinds) shown() (shown []sdk.Kind) {
	for i := range k.all {
		if kind := &k.all[i]; kind.cells > 0 {
			middle, name := kind.look[patch.Bins/2+patch.Side/2], "plain-"
			if i >= letters {
				name = "picture-"
			}
			shown = append(shown, sdk.Kind{Piece: pieceOf(i), Name: name + string(rune(pieceOf(i))), Color: color.RGBA{middle[0], middle[1], middle[2], 255}})
		}
	}
	return shown
}

// distance is the mean difference of the channels of two looks.
func distance(a, b *patch.Pixels) float64 {
	sum := 0
	for i := range a {
		for c := range 3 {
			sum += int(max(a[i][c], b[i][c]) - min(a[i][c], b[i][c]))
		}
	}
	return float64(sum) / (3 * patch.Bins)
}

// sorted returns a look with each channel's levels in rising order.
func sorted(look *patch.Pixels) (out patch.Pixels) {
	for c := range 3 {
		var levels [patch.Bins]uint8
		for i := range look {
			levels[i] = look[i][c]
		}
		slices.Sort(levels[:])
		for i, level := range levels {
			out[i][c] = level
		}
	}
	return out
}
