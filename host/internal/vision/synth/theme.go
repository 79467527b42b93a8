// Package synth draws match-3 games that do not exist, with all that real ones have: holes,
// blockers, special pieces, covers, floors, scenery and panels. The nets of package vision are
// trained on its screens, and tested on others of them. No released program imports it.
//
// A [Theme] is a game's art, a [Level] what is on its board, and a [Screen] shows the one in the other.
package synth

import (
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

// The pieces of a theme that are no kind, and its marks.
const (
	Blockers = "12345"
	Rainbow  = '*'
	// Oddities are a drop and two bonuses, each in a style of its own.
	Oddities = "@%&"
	Specials = "-|ox"
	// Disguise is a special piece that keeps only the colour of its kind.
	Disguise = 'f'
	Covers   = "12"
	Unders   = "12"
)

// A Theme is the art of one game. It is for one goroutine.
type Theme struct {
	// Paints are the main colours of the kinds 'A', 'B' and so on.
	Paints []sketch.Paint
	// Filled says that the pieces hide their floor.
	Filled bool

	kinds       []design
	floor       floor
	decorations map[sdk.Piece]decoration
	art         map[spriteKey]artwork
	size        float64
	sprites     map[spriteKey]*sprite
}

// A spriteKey is a piece with its special mark, or the mark of some other layer.
type spriteKey struct {
	layer       sdk.Layer
	piece, mark sdk.Piece
}

// NewTheme returns art with so many kinds, up to 12, for cells of about pitch pixels.
func NewTheme(d sketch.Dice, kinds int, pitch float64) *Theme {
	m := pick(d, gems, gems, gems, gems, marbles, marbles, marbles, tokens, tokens, fruit, fruit, fruit, tiles, tiles, cards)
	alike := d.Chance(0.2)
	t := &Theme{Filled: m == tiles || m == cards, floor: newFloor(d), size: min(pitch, 100), sprites: map[spriteKey]*sprite{}}
	t.Paints = newPaints(d, kinds, t.floor.paint)
	t.kinds = newKinds(d, m, t.Paints, alike)
	for i, kind := range t.kinds {
		t.Paints[i] = kind.paint
	}
	order := d.Perm(len(bursts))
	t.decorations = map[sdk.Piece]decoration{'o': bursts[order[0]](d), 'x': bursts[order[1]](d), Disguise: newDisguise(d)}
	t.decorations['-'], t.decorations['|'] = newLines(d)
	t.art = map[spriteKey]artwork{{piece: Rainbow}: newRainbow(d), {piece: sdk.Wall}: newDispenser(d)}
	for i, stage := range append(newBlocker(d, 3, t.otherPaint(d)), newBlocker(d, 2, t.otherPaint(d))...) {
		t.art[spriteKey{piece: sdk.Piece(Blockers[i])}] = stage
	}
	for _, piece := range []sdk.Piece(Oddities) {
		oddity := stranger(d)
		t.art[spriteKey{piece: piece}] = oddity.draw
	}
	pane, jelly := d.Chance(0.5), pick(d, sketch.HSV(d.Between(0, 360), d.Between(0.05, 0.35), 1), vivid(d))
	for jelly.Gap(t.floor.paint) < 200 {
		jelly = d.Colour()
	}
	for i, opacity := range []float64{d.Between(0.25, 0.45), d.Between(0.75, 1)} {
		t.art[spriteKey{layer: sdk.Cover, mark: sdk.Piece(Covers[i])}] = newCover(d, pane == (i == 0))
		t.art[spriteKey{layer: sdk.Under, mark: sdk.Piece(Unders[i])}] = newPane(d, jelly, opacity)
	}
	return t
}

// otherPaint returns one for a blocker. Among tiles, only its colour sets it apart.
func (t *Theme) otherPaint(d sketch.Dice) sketch.Paint {
	for {
		p := pick(d, sketch.HSV(d.Between(0, 360), d.Between(0, 0.25), d.Between(0.15, 1)), sketch.White.Towards(vivid(d), d.Between(0, 0.4)), sketch.HSV(d.Between(15, 45), d.Between(0.3, 0.8), d.Between(0.3, 1)), vivid(d))
		if !t.Filled || !slices.ContainsFunc(t.Paints, func(q sketch.Paint) bool { return p.Gap(q) < leastGap }) {
			return p
		}
	}
}

// IsKind reports whether a piece is one of a theme's kinds.
func IsKind(p sdk.Piece) bool { return p >= 'A' && p <= 'Z' }

func (t *Theme) sprite(key spriteKey) *sprite {
	if key.mark == sdk.Empty {
		key.mark = 0
	}
	s := t.sprites[key]
	if s != nil {
		return s
	}
	s = newSprite(t.size)
	switch {
	case !IsKind(key.piece):
		t.art[key](s)
	case key.mark == 0:
		t.kinds[key.piece-'A'].draw(s)
	default:
		t.decorations[key.mark](s, t.kinds[key.piece-'A'])
	}
	t.sprites[key] = s
	return s
}
