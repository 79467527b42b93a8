package tiles

import "github.com/gridpilot/gridpilot/host/internal/vision/patch"

// An Eye names cells. It is for one goroutine.
type Eye struct {
	scene Scene
	pitch float64
	// looks are the kinds as learnt, and others what is known to be no kind.
	looks, others []*template
	// grown are the kinds as a hover or a selection enlarges them, and shrunk as they vanish.
	grown, shrunk []*template
	// limit is the largest gap at which a cell is still named.
	limit float64
	// plain says that some kind is as featureless as a hole would be.
	plain bool
	sight sight
}

// New returns an eye for cells of about pitch pixels. kinds holds the looks of each kind.
func New(scene Scene, kinds [][]patch.Pixels, others []patch.Pixels, pitch float64) *Eye {
	e := &Eye{scene: scene, pitch: pitch, limit: scene.limit()}
	for kind, looks := range kinds {
		for i := range looks {
			e.looks = append(e.looks, newTemplate(&looks[i], kind, scene, pitch))
			e.sight.set(&looks[i], scene)
			e.plain = e.plain || scene.blank(&e.sight)
		}
		if len(looks) == 0 {
			continue
		}
		for _, factor := range []float64{0.9, 1.1, 1.22, 0.76, 0.62, 0.48} {
			zoomed := looks[0].Zoom(factor)
			if t := newTemplate(&zoomed, kind, scene, pitch); factor > 0.8 {
				e.grown = append(e.grown, t)
			} else {
				e.shrunk = append(e.shrunk, t)
			}
		}
	}
	for i := range others {
		e.others = append(e.others, newTemplate(&others[i], patch.Unnamed, scene, pitch))
	}
	return e
}

// A contest keeps the best template for a cell, and the best of any other kind.
type contest struct {
	best   *template
	gap    gap
	second float64
}

func (c *contest) enter(templates []*template, s *sight, dx, dy int32, bound float64) {
	for _, t := range templates {
		g := t.gap(s, dx, dy, bound)
		switch {
		case g.whole < c.gap.whole:
			if c.best != nil && c.best.kind != t.kind {
				c.second = c.gap.whole
			}
			c.best, c.gap = t, g
		case c.best != nil && c.best.kind != t.kind:
			c.second = min(c.second, g.whole)
		}
	}
}

// confidence is zero unless the best is within the limit and clearly ahead.
func (c *contest) confidence(limit float64) float32 {
	lead := c.second - c.gap.whole
	if c.best == nil || c.gap.matte > limit || lead < 0.5+0.25*c.gap.whole {
		return 0
	}
	return float32((1 - 0.6*c.gap.matte/limit) * min(1, 0.5+lead/(2*limit)))
}

func newContest() contest { return contest{gap: far, second: binCap} }

var nudges = [][2]int32{{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}

// Name says what cell i of the board shows.
func (e *Eye) Name(board *patch.Board, i int) patch.Verdict {
	s := &e.sight
	s.set(&board.Cells[i], e.scene)
	bound := 2*e.limit + 1
	c := newContest()
	c.enter(e.looks, s, 0, 0, bound)
	c.enter(e.others, s, 0, 0, bound)
	if confidence := c.confidence(e.limit); confidence > 0 {
		if c.best.kind == patch.Unnamed {
			return patch.Verdict{Kind: patch.Unnamed, Doubt: patch.Familiar}
		}
		return patch.Verdict{Kind: c.best.kind, Confidence: confidence, Like: &c.best.pixels}
	}
	if !e.plain && e.scene.blank(s) {
		return patch.Verdict{Kind: patch.Unnamed, Doubt: patch.Blank}
	}

	// A piece that bobs, swells or lies under a highlight is still that piece. Since so many
	// poses are tried, each must fit better than the plain one had to.
	c.enter(e.grown, s, 0, 0, bound)
	for _, n := range nudges {
		c.enter(e.looks, s, n[0], n[1], bound)
	}
	e.enterUntinted(&c, board, i, bound)
	if confidence := c.confidence(0.7 * e.limit); confidence > 0 && c.best.kind >= 0 {
		return patch.Verdict{Kind: c.best.kind, Confidence: 0.7 * confidence}
	}
	if e.displaced(s) {
		return patch.Verdict{Kind: patch.Unnamed, Doubt: patch.Displaced}
	}
	return patch.Verdict{Kind: patch.Unnamed}
}

// enterUntinted undoes a translucent highlight over the whole cell, which shows in a backdrop
// unlike that of the cells around.
func (e *Eye) enterUntinted(c *contest, board *patch.Board, i int, bound float64) {
	if e.scene.Backdrop == Hidden {
		return
	}
	bins := corners
	if e.scene.Backdrop == Inset {
		bins = innerCorners
	}
	var around [4]patch.Tone
	peers := around[:0]
	for _, n := range nudges[4:] {
		if x, y := i%board.Cols+int(n[0]), i/board.Cols+int(n[1]); x >= 0 && x < board.Cols && y >= 0 && y < board.Rows {
			peers = append(peers, toneAt(&board.Cells[y*board.Cols+x], bins))
		}
	}
	usual, own := patch.MedianTone(peers), e.sight.ground.near
	if own.Minus(usual).Size() < 12+2*int32(e.scene.Grain) {
		return
	}
	for _, stretch := range []int32{290, 330, 380, 440} {
		var s sight
		for bin, tone := range &e.sight.tones {
			s.tones[bin] = usual.Plus(tone.Minus(own).Times(stretch))
		}
		s.ground.set(&s.tones, e.scene.Backdrop)
		c.enter(e.looks, &s, 0, 0, bound)
	}
}

// displaced reports whether the cell shows a known piece that is sliding or shrinking.
func (e *Eye) displaced(s *sight) bool {
	for _, t := range e.shrunk {
		if t.gap(s, 0, 0, e.limit).matte <= e.limit {
			return true
		}
	}
	for step := int32(2); step <= patch.Side/2; step++ {
		for _, n := range nudges[:4] {
			for _, t := range e.looks {
				if t.gap(s, n[0]*step, n[1]*step, e.limit).matte <= e.limit {
					return true
				}
			}
		}
	}
	return false
}

// Margin returns the gap between two looks as a multiple of what one kind may vary by.
func (e *Eye) Margin(a, b *patch.Pixels) float64 {
	return e.scene.between(a, b, e.pitch) / e.limit
}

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
	case e.oddLine(board, verdicts):
		return "a line of pieces is marked or covered", false
	}
	return "", false
}

// oddLine looks for three strange cells in a line that resemble each other, or four that need not.
// Special pieces seldom stand so; pieces that burst and cells under a banner do.
func (e *Eye) oddLine(board *patch.Board, verdicts []patch.Verdict) bool {
	odd := func(x, y int) bool {
		if x >= board.Cols || y >= board.Rows {
			return false
		}
		v := verdicts[y*board.Cols+x]
		return v.Kind == patch.Unnamed && v.Doubt != patch.Familiar
	}
	for i := range verdicts {
		x, y := i%board.Cols, i/board.Cols
		for _, d := range [][2]int{{1, 0}, {0, 1}} {
			if !odd(x, y) || !odd(x+d[0], y+d[1]) || !odd(x+2*d[0], y+2*d[1]) {
				continue
			}
			step := d[1]*board.Cols + d[0]
			middle := &board.Cells[i+step]
			if odd(x+3*d[0], y+3*d[1]) || resemble(&board.Cells[i], middle) && resemble(middle, &board.Cells[i+2*step]) {
				return true
			}
		}
	}
	return false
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
