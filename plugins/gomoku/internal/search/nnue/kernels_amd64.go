package nnue

import (
	"golang.org/x/sys/cpu"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

var update, forward, project = updateGo, forwardGo, projectGo

func init() {
	if cpu.X86.HasAVX2 {
		update, forward, project = updateAVX2, forwardAVX2, projectAVX2
	}
}

//go:noescape
func updateAVX2(to, from *pool, lines *[256]pool, changes []board.Change)

//go:noescape
func forwardAVX2(h *head, mover, other *[Width]int16) int32

//go:noescape
func projectAVX2(to []int32, moves []board.Point, shapes *[board.Points]board.Shapes, lines *[256]pool, side int, weights *[Width]int16)
