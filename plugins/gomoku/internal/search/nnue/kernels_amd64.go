package nnue

import (
	"golang.org/x/sys/cpu"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

// vectorKernels returns the quickest set for this processor.
func vectorKernels() kernelSet {
	if !cpu.X86.HasAVX2 {
		return plainKernels
	}
	return kernelSet{compareAVX2, embedAVX2, mixAVX2, layerAVX2, gatherAVX2, projectAVX2}
}

// unequal lists, for each mask of four points that are equal, the others and then their number.
var unequal = func() (t [16][8]uint16) { //nolint:unused // the assembly reads it
	for mask := range t {
		n := &t[mask][4]
		for i := range uint16(4) {
			if mask>>i&1 == 0 {
				t[mask][*n] = i
				*n++
			}
		}
	}
	return t
}()

//go:noescape
func compareAVX2(changed *[board.Points]board.Point, seen, now *[board.Points][4]board.Pattern, cols, rows int) int

//go:noescape
func embedAVX2(to *field, points []board.Point, patterns *[board.Points][4]board.Pattern, lines *lineTable)

//go:noescape
func mixAVX2(to *region, from *plane, corner int, weights *mixing)

//go:noescape
func layerAVX2(to *pair, inputs []pair, weights []inputPair, b *bias, floor int16)

//go:noescape
func gatherAVX2(to *pool, regions []region, mover int)

//go:noescape
func projectAVX2(to []int32, moves []board.Point, from *field, mix *mixing, weights *[3]pair)
