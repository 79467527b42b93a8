package practice

import (
	"math"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A scene is one stretch of animation.
type scene struct {
	length time.Duration
	board  sdk.Grid
	// offset says how many cells from its place the gem of c is, when t has gone from 0 to 1.
	offset func(c sdk.Cell, t float64) (dx, dy float64)
	fading map[sdk.Cell]bool
	banner string
	// points and bonus are paid when it ends.
	points int
	bonus  time.Duration
}

// swapScene slides two gems into their places on board.
func swapScene(board sdk.Grid, s rules.Swap) scene {
	return scene{length: 130 * time.Millisecond, board: board, offset: func(c sdk.Cell, t float64) (dx, dy float64) {
		if c != s.A && c != s.B {
			return 0, 0
		}
		fromX, fromY := s.A.X+s.B.X-c.X, s.A.Y+s.B.Y-c.Y
		return float64(fromX-c.X) * (1 - t), float64(fromY-c.Y) * (1 - t)
	}}
}

func vanishScene(step rules.Step) scene {
	s := scene{length: 160 * time.Millisecond, board: step.Board, fading: map[sdk.Cell]bool{}}
	for _, run := range step.Runs {
		for _, c := range run {
			s.fading[c] = true
		}
	}
	return s
}

// fallScene lets gems fall into their places on board, through the cells that were cleared.
func fallScene(board sdk.Grid, cleared map[sdk.Cell]bool) scene {
	heights, highest := make([]int, len(board.Pieces)), 0
	for x := range board.Cols {
		from := board.Rows - 1
		for y := from; y >= 0; y, from = y-1, from-1 {
			for cleared[sdk.Cell{X: x, Y: from}] {
				from--
			}
			heights[y*board.Cols+x] = y - from
			highest = max(highest, y-from)
		}
	}
	return scene{length: fallTime(highest), board: board, offset: func(c sdk.Cell, t float64) (dx, dy float64) {
		return 0, min(0, fallen(highest, t)-float64(heights[c.Y*board.Cols+c.X]))
	}}
}

// dropScene lets a whole board fall in from above.
func dropScene(board sdk.Grid) scene {
	return scene{length: fallTime(board.Rows), board: board, offset: func(_ sdk.Cell, t float64) (dx, dy float64) {
		return 0, fallen(board.Rows, t) - float64(board.Rows)
	}}
}

// wipeScene lets a whole board fall out below.
func wipeScene(board sdk.Grid) scene {
	return scene{length: fallTime(board.Rows), board: board, offset: func(_ sdk.Cell, t float64) (dx, dy float64) {
		return 0, fallen(board.Rows, t)
	}}
}

func pauseScene(board sdk.Grid) scene { return scene{length: 400 * time.Millisecond, board: board} }

// bannerScene shows words on a bare board of the same size.
func bannerScene(like sdk.Grid, words string) scene {
	return scene{length: 500 * time.Millisecond, board: sdk.NewGrid(like.Cols, like.Rows), banner: words}
}

func fallTime(cells int) time.Duration {
	return time.Duration(math.Sqrt(float64(cells)) * float64(140*time.Millisecond))
}

// fallen returns how much of a fall is done at t. It starts with some speed, and gains more.
func fallen(cells int, t float64) float64 { return float64(cells) * t * (0.4 + 0.6*t) }
