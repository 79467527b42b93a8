package visiontest

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// A surface is what a ruled board is made of.
type surface struct {
	name   string
	ground func(x, y float64) sketch.Paint
	// ink is the paint of the lines, and opacity how much of it shows at a point.
	ink     sketch.Paint
	opacity func(x, y float64) float64
}

// wood has fine wavy grain, streaks and broad dark bands, which run down the board or across it.
func (s *stage) wood() surface {
	base := sketch.HSV(s.Between(22, 42), s.Between(0.35, 0.7), s.Between(0.62, 0.92))
	fine, streaks := s.Texture(s.Between(1, 3), s.Between(30, 400)), s.Texture(s.width*s.Between(0.15, 0.6), s.width*s.Between(4, 40))
	bands, wave := s.Texture(s.width*s.Between(1, 3), s.width*s.Between(6, 60)), s.Texture(5*s.width, 4*s.width)
	depths, sway := [3]float64{s.Between(0.03, 0.13), s.Between(0.02, 0.1), s.Between(0.05, 0.35)}, s.width*s.Between(0, 0.4)
	turned, light, opacity := s.Chance(0.35), s.light(s.Between(0, 0.15)), s.Between(0.55, 1)
	return surface{
		name: "wood", ink: base.Lit(-s.Between(0.8, 1)), opacity: func(_, _ float64) float64 { return opacity },
		ground: func(x, y float64) sketch.Paint {
			lit := light(x, y)
			if turned {
				x, y = y, x
			}
			x += sway * (1 + wave(x, y))
			return base.Lit(lit + depths[0]*fine(x, y) + depths[1]*streaks(x, y)).Lit(-depths[2] * max(bands(x, y), 0))
		},
	}
}

// glass is dark and mottled, with pale lines that fade in places.
func (s *stage) glass() surface {
	base := sketch.HSV(s.Between(0, 360), s.Between(0, 0.3), s.Between(0.26, 0.4))
	light, mottle, depth := s.light(s.Between(0.05, 0.22)), s.Texture(s.Between(2, 8), s.Between(2, 8)), s.Between(0, 0.04)
	gleam, least, more := s.Texture(3*s.width, 3*s.width), s.Between(0.13, 0.3), s.Between(0, 0.3)
	return surface{
		name: "glass", ink: sketch.White, opacity: func(x, y float64) float64 { return least + more*max(gleam(x, y), 0) },
		ground: func(x, y float64) sketch.Paint { return base.Lit(light(x, y) + depth*mottle(x, y)) },
	}
}

// card is pale and smooth, with soft lines.
func (s *stage) card() surface {
	base := sketch.HSV(s.Between(20, 200), s.Between(0.28, 0.5), s.Between(0.8, 0.97))
	light, opacity := s.light(s.Between(0, 0.12)), s.Between(0.16, 0.4)
	return surface{
		name: "card", ink: sketch.Black, opacity: func(_, _ float64) float64 { return opacity },
		ground: func(x, y float64) sketch.Paint { return base.Lit(light(x, y)) },
	}
}

// light returns a slope and broad patches of light over the board, within about ±depth.
func (s *stage) light(depth float64) func(x, y float64) float64 {
	side := s.width * float64(s.cols)
	patches, slopeX, slopeY := s.Texture(side*s.Between(0.2, 0.6), side*s.Between(0.2, 0.6)), s.Between(-1, 1), s.Between(-1, 1)
	return func(x, y float64) float64 {
		return depth * (patches(x, y)/2 + slopeX*((x-s.left)/side-0.5) + slopeY*((y-s.top)/side-0.5))
	}
}

// drawSurface rules a board with smoothed lines. The outer ones may be bold, or have a frame around
// them; or all may overhang.
func (g *stoneGame) drawSurface(s surface, crossings bool) {
	inset := 0.0
	if crossings {
		inset = 0.5
	}
	cols, rows := float64(g.cols), float64(g.rows)
	g.Shade(g.layout().Region.Inset(-g.From(0, int(g.width))), func(x, y float64) (sketch.Paint, float64) { return s.ground(x, y), 1 })
	thin := g.Between(1, 1.2+g.width/30)
	bold, boldness, frame := thin, 0.0, 0.0
	if g.Chance(0.4) {
		bold, boldness = thin*g.Between(1.5, 2.5), g.Between(0, 0.9)
	}
	if g.width > 24 && g.Chance(0.25) {
		frame = g.width * g.Between(0.12, 0.3)
	}
	overhang := 0.0
	if crossings && frame == 0 && bold == thin && g.Chance(0.3) {
		overhang = g.width / 2
	}
	ruled := g.box(inset, inset, cols-inset, rows-inset)
	left, top := g.at(inset, inset)
	right, bottom := g.at(cols-inset, rows-inset)
	g.Shade(ruled.Inset(-int(frame+overhang+bold+2)), func(x, y float64) (sketch.Paint, float64) {
		line := func(distance, width float64) float64 { return sketch.Inside(math.Abs(distance)-width/2, 1) }
		outside := max(left-x, x-right, top-y, y-bottom)
		cover := max(line(outside, bold), line(outside-frame, thin))
		if cover > 0 {
			return s.ink, cover * max(s.opacity(x, y), boldness)
		}
		cover = max(line(math.Remainder(x-left, g.width), thin), line(math.Remainder(y-top, g.height), thin))
		if cover == 0 || outside > overhang {
			return s.ink, 0
		}
		return s.ink, cover * s.opacity(x, y)
	})
	g.annotate(s.ground(left, top).Towards(s.ink, max(s.opacity(left, top), 0.5)), inset)
}
