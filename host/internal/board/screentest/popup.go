package screentest

import (
	"image"
	"image/color"
	"image/draw"

	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// Button returns the picture of a button of 120×42 pixels.
func Button(label string) *image.RGBA {
	small, large := image.NewRGBA(image.Rect(0, 0, 60, 21)), image.NewRGBA(image.Rect(0, 0, 120, 42))
	fill(small, small.Rect, color.White)
	fill(small, small.Rect.Inset(2), color.RGBA{R: 20, G: 110, B: 60, A: 255})
	pen := font.Drawer{Dst: small, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(30-7*len(label)/2, 15)}
	pen.DrawString(label)
	xdraw.BiLinear.Scale(large, large.Rect, small, small.Rect, draw.Src, nil)
	return large
}

// PopUp fills the game's window with a panel that has a button at a place in it, and returns
// where that is on the screen. A click on it removes the panel, unless it is stuck.
func (s *State) PopUp(label string, at image.Point, stuck bool) image.Rectangle {
	button, content := Button(label), s.Game().Content
	s.Picture = image.NewRGBA(image.Rectangle{Max: content.Size()})
	fill(s.Picture, s.Picture.Rect, color.White)
	draw.Draw(s.Picture, button.Rect.Add(at), button, image.Point{}, draw.Src)
	box, before := button.Rect.Add(at).Add(content.Min), len(s.Releases)
	s.React = func(s *State) {
		if n := len(s.Releases); !stuck && n > before && s.Releases[n-1].In(box) {
			s.Picture, s.React = nil, nil
		}
	}
	return box
}
