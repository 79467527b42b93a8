package tiles

import "github.com/gridpilot/gridpilot/host/internal/vision/patch"

// Judge returns why the board cannot be played on, or "".
func (e *Eye) Judge(board *patch.Board, verdicts []patch.Verdict) (reason string, hidden bool) {
	var count [patch.Blank + 1]int
	for _, v := range verdicts {
		if v.Kind == patch.Unnamed {
			count[v.Doubt]++
		}
	}
	odd := count[patch.Strange] + count[patch.Blank] + count[patch.Displaced]
	switch {
	case 5*count[patch.Displaced] > odd:
		return "pieces are on the move", false
	case 4*odd > 3*len(verdicts) || odd+count[patch.Familiar] == len(verdicts):
		return "no pieces are in sight", true
	case 3*odd > len(verdicts):
		return "much of the board is covered", true
	case count[patch.Blank] > 0:
		return "the board has holes", false
	}
	for i := range verdicts {
		for _, way := range []pose{{dx: 1}, {dy: 1}} {
			switch run, step := oddRun(board, verdicts, i, way); {
			case run > 3 || run == 3 && resemble(&board.Cells[i], &board.Cells[i+step]) && resemble(&board.Cells[i+step], &board.Cells[i+2*step]):
				// Special pieces seldom stand so; pieces that burst and cells under a banner do.
				return "a line of pieces is marked or covered", false
			case run > 1 && e.swapping(&board.Cells[i], &board.Cells[i+step], way):
				return "two pieces are changing places", false
			}
		}
	}
	return "", false
}

// oddRun counts the unexplained cells in a line from cell i, which are step apart.
func oddRun(board *patch.Board, verdicts []patch.Verdict, i int, way pose) (run, step int) {
	step, room := 1, board.Cols-i%board.Cols
	if way.dy > 0 {
		step, room = board.Cols, board.Rows-i/board.Cols
	}
	for run < room && verdicts[i+run*step].Kind == patch.Unnamed && verdicts[i+run*step].Doubt != patch.Familiar {
		run++
	}
	return run, step
}

// swapping reports whether either of two neighbours shows a piece on its way to the other. The
// one in front is whole, though the other lies behind it.
func (e *Eye) swapping(first, second *patch.Pixels, way pose) bool {
	e.sight.set(first, e.scene)
	if e.slides(&e.sight, pose{way.dx, way.dy, true}, 2*e.limit) {
		return true
	}
	e.sight.set(second, e.scene)
	return e.slides(&e.sight, pose{-way.dx, -way.dy, true}, 2*e.limit)
}

// resemble reports whether most of two faces is the same.
func resemble(a, b *patch.Pixels) bool {
	var same int32
	for _, bin := range face {
		if patch.ToneOf(a[bin.at]).Minus(patch.ToneOf(b[bin.at])).Size() < 40 {
			same += bin.weight
		}
	}
	return 10*same > 6*faceWeight
}
