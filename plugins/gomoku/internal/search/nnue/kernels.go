package nnue

import "github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"

// These are the network's three inner loops in plain Go. The assembly gives the same results.

// hiddenShift takes the hidden layer from PoolScale times HiddenScale to OutputScale.
const hiddenShift = 10

func linesOf(lines *[256]pool, s board.Shapes, side int) (a, b, c, d *[Width]int16) {
	return &lines[uint8(s)][side], &lines[uint8(s>>8)][side], &lines[uint8(s>>16)][side], &lines[s>>24][side]
}

func updateGo(to, from *pool, lines *[256]pool, changes []board.Change) {
	*to = *from
	for _, change := range changes {
		for side := range to {
			a, b, c, d := linesOf(lines, change.New, side)
			e, f, g, h := linesOf(lines, change.Old, side)
			sum := &to[side]
			for i := range sum {
				sum[i] += max(0, a[i]+b[i]+c[i]+d[i]) - max(0, e[i]+f[i]+g[i]+h[i])
			}
		}
	}
}

func forwardGo(h *head, mover, other *[Width]int16) int32 {
	hidden := h.bias
	for half, inputs := range [2]*[Width]int16{mover, other} {
		for i := range Width / 2 {
			a, b := int32(inputs[2*i]), int32(inputs[2*i+1])
			for out, pair := range &h.pairs[half*Width/2+i] {
				hidden[out] += a*int32(pair[0]) + b*int32(pair[1])
			}
		}
	}
	var sum int32
	for i, x := range &hidden {
		sum += max(0, x) >> hiddenShift * h.output[i]
	}
	return sum
}

func projectGo(to []int32, moves []board.Point, shapes *[board.Points]board.Shapes, lines *[256]pool, side int, weights *[Width]int16) {
	for m, p := range moves {
		a, b, c, d := linesOf(lines, shapes[p], side)
		var sum int32
		for i, weight := range weights {
			sum += int32(max(0, a[i]+b[i]+c[i]+d[i])) * int32(weight)
		}
		to[m] = sum
	}
}
