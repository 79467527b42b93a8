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
	return e.judgeLines(board, verdicts), false
}

func (e *Eye) judgeLines(board *patch.Board, verdicts []patch.Verdict) (reason string) {
	// Pieces that begin to burst can still be named, but only just.
	shaky := func(v patch.Verdict) bool { return unexplained(v) || v.Kind >= 0 && v.Confidence < 0.65 }
	shakyCells := 0
	for _, v := range verdicts {
		if shaky(v) {
			shakyCells++
		}
	}
	fewShaky := 5*shakyCells < len(verdicts)
	for i := range verdicts {
		if block(board, verdicts, i) {
			return "a block of pieces is marked or covered"
		}
		for _, way := range []pose{{dx: 1}, {dy: 1}} {
			run, step := line(board, verdicts, i, way, unexplained)
			shakyRun, _ := line(board, verdicts, i, way, shaky)
			pair, _ := line(board, verdicts, i, way, func(v patch.Verdict) bool { return v.Confidence < 0.9 && v.Doubt != patch.Familiar })
			switch cells := board.Cells[i:]; {
			case run > 3 || (run == 3 || shakyRun >= 3 && fewShaky) && resemble(&cells[0], &cells[step]) && resemble(&cells[step], &cells[2*step]):
				// Special pieces seldom stand so; pieces that burst and cells under a banner do.
				return "a line of pieces is marked or covered"
			case pair > 1 && (run > 0 || unexplained(verdicts[i+step]) || fewShaky && verdicts[i].Confidence+verdicts[i+step].Confidence < 1.5) && e.swapping(&cells[0], &cells[step], way):
				return "two pieces are changing places"
			}
		}
	}
	return ""
}

func unexplained(v patch.Verdict) bool { return v.Kind == patch.Unnamed && v.Doubt != patch.Familiar }

// block reports whether two rows of two cells, from cell i, are all unexplained.
func block(board *patch.Board, verdicts []patch.Verdict, i int) bool {
	pair := func(i int) bool {
		run, _ := line(board, verdicts, i, pose{dx: 1}, unexplained)
		return run > 1
	}
	return i+board.Cols < len(verdicts) && pair(i) && pair(i+board.Cols)
}

// line counts the cells in a line from cell i that pass a test. They are step apart.
func line(board *patch.Board, verdicts []patch.Verdict, i int, way pose, test func(patch.Verdict) bool) (run, step int) {
	step, room := 1, board.Cols-i%board.Cols
	if way.dy > 0 {
		step, room = board.Cols, board.Rows-i/board.Cols
	}
	for run < room && test(verdicts[i+run*step]) {
		run++
	}
	return run, step
}

// swapping reports whether two neighbours lean towards each other, or either shows a piece on its
// way to the other. The one in front is whole, though the other lies behind it.
func (e *Eye) swapping(first, second *patch.Pixels, way pose) bool {
	leaning, sliding := 0, false
	for _, cell := range []*patch.Pixels{first, second} {
		e.sight.set(cell, e.scene)
		inPlace := newContest()
		if inPlace.enter(e.looks, &e.sight, pose{}, 4*e.limit); inPlace.best.gap.whole < e.limit/4 {
			return false // it takes two to swap
		}
		sliding = sliding || e.slides(&e.sight, pose{dx: way.dx, dy: way.dy, crowded: true}, min(2*e.limit, 0.6*inPlace.best.gap.matte-0.5))
		if e.scene.Backdrop != Hidden && e.sight.leans(way) {
			leaning++
		}
		way.dx, way.dy = -way.dx, -way.dy
	}
	return sliding || leaning == 2
}

// leans reports whether nearly all that stands out from the backdrop is on one side.
func (s *sight) leans(way pose) bool {
	// The corners ahead may be under the pieces.
	ground := s.ground.inner[0].Plus(s.ground.inner[1+way.dx*way.dx]).Times(128)
	if way.dx+way.dy < 0 {
		ground = s.ground.inner[3].Plus(s.ground.inner[2-way.dx*way.dx]).Times(128)
	}
	var ahead, behind int32
	for _, bin := range face {
		mass := min(max(s.tones[bin.at].Minus(ground).Size()-20, 0), binCap)
		switch along := (2*bin.x-patch.Side+1)*way.dx + (2*bin.y-patch.Side+1)*way.dy; {
		case along > 2:
			ahead += mass
		case along < -2:
			behind += mass
		}
	}
	return ahead > 4*behind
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
