package nnue

import "github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"

// vectorKernels returns the quickest set for this processor. Every arm64 has NEON.
func vectorKernels() kernelSet {
	return kernelSet{compareGo, embedNEON, mixNEON, layerNEON, gatherNEON, projectNEON}
}

//go:noescape
func embedNEON(to *field, points []board.Point, patterns *[board.Points][4]board.Pattern, lines *lineTable)

//go:noescape
func mixNEON(to *region, from *plane, corner int, weights *mixing)

//go:noescape
func layerNEON(to *pair, inputs []pair, weights []inputPair, b *bias, floor int16)

//go:noescape
func gatherNEON(to *pool, regions []region, mover int)

//go:noescape
func projectNEON(to []int32, moves []board.Point, from *field, mix *mixing, weights *[3]pair)
