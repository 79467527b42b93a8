package stones

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// A survey sorts the cells of a board into bare ones and pieces. Light and grain change over a
// board, so each cell is judged by the bare cells near it.
type survey struct {
	cols, rows int
	pitch      float64
	// plain is a board of typical cells, and seen has each cell from the picture where it is emptiest.
	plain, seen []patch.Pixels
	taken       []bool
}

// Survey works out the bare board from one or more pictures, whose cells follow each other in
// the board. A cell that holds a piece in all of them is taken to look like the bare cells near
// it. ok is false if the cells are too unlike each other for a board.
func Survey(board *patch.Board) (bare *patch.Board, ok bool) {
	bare = Stretch(board, board.Cols, board.Rows)
	c, n := New(bare, nil, board.Pitch), len(bare.Cells)
	s := survey{cols: board.Cols, rows: board.Rows, pitch: board.Pitch, plain: bare.Cells, seen: make([]patch.Pixels, n), taken: make([]bool, n)}
	var strongest int32
	for i := range n {
		least := math.Inf(1)
		for at := i; at < len(board.Cells); at += n {
			m := &c.mark
			m.set(&board.Cells[at], c.ground[i])
			if m.pieceLike() {
				strongest = max(strongest, m.peak)
			}
			if m.excess() < least {
				least, s.seen[i], s.taken[i] = m.excess(), board.Cells[at], m.pieceLike() && !m.spills(c.ground[i])
			}
		}
	}
	// Artwork on the board can pass for pen marks, but real ones are far stronger.
	artwork := int32(boldInk)
	if strongest > boldInk {
		artwork = min(artwork, strongest/3)
	}
	grounds, pieces := make([]patch.Pixels, n), 0
	for range surveyRounds {
		pieces = s.sort(grounds, artwork)
	}
	for i, taken := range s.taken {
		if !taken {
			grounds[i] = s.seen[i]
		}
		// A cell that hardly differs from its fellows is stored as they are, which keeps the file small.
		if !within(&grounds[i], c.ground[i]) {
			bare.Cells[i] = grounds[i]
		}
	}
	return bare, 2*pieces < n && c.hasLines()
}

// sort judges every cell by its peers, and sets grounds to how those along the grain say it looks
// when bare. It returns how many cells look like pieces, artwork included.
func (s *survey) sort(grounds []patch.Pixels, artwork int32) (pieces int) {
	taken := make([]bool, len(s.taken))
	var m mark
	var envelope patch.Envelope
	grain := s.grain()
	for i := range s.seen {
		least, piece := math.Inf(1), false
		for _, way := range []image.Point{grain, {X: grain.Y, Y: grain.X}} {
			ground := s.predict(i, way)
			if way == grain {
				grounds[i] = ground
			}
			envelope.Set(&ground, s.pitch)
			m.set(&s.seen[i], &envelope)
			if m.excess() < least {
				least, piece = m.excess(), m.pieceLike()
				taken[i] = piece && m.peak > artwork || m.solid() && !m.spills(&envelope)
			}
			if least == 0 {
				break
			}
		}
		if piece {
			pieces++
		}
	}
	s.taken = taken
	return pieces
}

// grain returns the way, across or down, in which neighbouring bare cells are more alike.
func (s *survey) grain() image.Point {
	var lead int32
	for y := 1; y < s.rows-2; y++ {
		for i := y*s.cols + 1; i < (y+1)*s.cols-2; i++ {
			if s.taken[i] || s.taken[i+1] || s.taken[i+s.cols] {
				continue
			}
			for _, bin := range shoulders {
				own := patch.ToneOf(s.seen[i][bin])
				lead += own.Minus(patch.ToneOf(s.seen[i+1][bin])).Size() - own.Minus(patch.ToneOf(s.seen[i+s.cols][bin])).Size()
			}
		}
	}
	if lead < 0 {
		return image.Point{X: 1}
	}
	return image.Point{Y: 1}
}

// predict returns the typical cell for i's place, changed as the nearest bare cells along a way are.
func (s *survey) predict(i int, way image.Point) patch.Pixels {
	near := make([]int, 0, peers+1)
	for step := 1; step < max(s.cols, s.rows) && len(near) < peers; step++ {
		for _, by := range [2]int{-step, step} {
			at := image.Pt(i%s.cols, i/s.cols).Add(way.Mul(by))
			if j := at.Y*s.cols + at.X; at.In(image.Rect(0, 0, s.cols, s.rows)) && !s.taken[j] {
				near = append(near, j)
			}
		}
	}
	out := s.plain[i]
	if len(near) < peers {
		return out
	}
	for bin := range out {
		for c, value := range out[bin] {
			change := func(peer int) int { return int(s.seen[near[peer]][bin][c]) - int(s.plain[near[peer]][bin][c]) }
			p, q, r := change(0), change(1), change(2)
			median := max(min(p, q), min(max(p, q), r))
			out[bin][c] = uint8(min(max(int(value)+median, 0), 255))
		}
	}
	return out
}

// excess is all that the cell shows over the bare board, its tint included.
func (m *mark) excess() float64 { return m.amount() + float64(m.tint.Size())/4 }

// spills reports whether a solid mark goes on to the cell's rim, as a band of the grain or a patch
// of light does and a stone does not.
func (m *mark) spills(bare *patch.Envelope) bool {
	if !m.solid() {
		return false
	}
	var shifts [len(shoulders)]patch.Tone
	for i, bin := range shoulders {
		shifts[i] = m.tones[bin].Minus(bare.Mid[bin])
	}
	body, alike, rim := patch.MedianTone(shifts[:]), 0, 0
	for bin := range patch.Bins {
		if math.Hypot(patch.Offset(bin)) > rimRadius {
			rim++
			if 3*m.tones[bin].Minus(bare.Mid[bin]).Minus(body).Size() < body.Size() {
				alike++
			}
		}
	}
	return 3*alike > rim
}

func within(p *patch.Pixels, ground *patch.Envelope) bool {
	for _, bin := range zone {
		if patch.ToneOf(p[bin.at]).Beyond(ground.Lo[bin.at], ground.Hi[bin.at]).Size() > faint/2 {
			return false
		}
	}
	return true
}
