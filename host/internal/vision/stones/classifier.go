package stones

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// A Classifier names cells. It is for one goroutine.
type Classifier struct {
	bare   *patch.Board
	ground []*patch.Envelope // of each bare cell
	// usual is the typical bare cell, over which the looks are kept.
	usual      patch.Pixels
	usualRange patch.Envelope
	pitch      float64
	looks      []*look
	// kinds counts those that have looks, and lightest is the least ink of any look.
	kinds    int
	lightest float64
	mark     mark
}

// New returns a classifier for cells of about pitch pixels on that bare board. kinds holds the looks of
// each kind.
func New(bare *patch.Board, kinds [][]patch.Pixels, pitch float64) *Classifier {
	c := &Classifier{bare: bare, pitch: pitch, usual: typical(bare)[4], lightest: math.Inf(1)}
	c.usualRange.Set(&c.usual, pitch)
	made := map[patch.Pixels]*patch.Envelope{}
	for _, cell := range bare.Cells {
		if made[cell] == nil {
			made[cell] = new(patch.Envelope)
			made[cell].Set(&cell, pitch)
		}
		c.ground = append(c.ground, made[cell])
	}
	for kind, looks := range kinds {
		c.kinds += min(len(looks), 1)
		for i := range looks {
			l := c.newLook(&looks[i], kind)
			c.looks, c.lightest = append(c.looks, l), min(c.lightest, l.amount())
		}
	}
	for _, l := range c.looks {
		for _, other := range c.looks {
			if other.kind != l.kind && other.solid() {
				l.reach = min(l.reach, max(l.tone.Minus(other.tone).Size()*2/5, leastRivalReach))
			}
		}
	}
	return c
}

// Name says what cell i of the board shows.
func (c *Classifier) Name(board *patch.Board, i int) patch.Verdict {
	m := &c.mark
	m.set(&board.Cells[i], c.ground[i])
	amount := m.amount()
	// A stray line or a shadow leaves some ink, but far less than any piece.
	if trace := min(max(traceShare*c.lightest, leastTrace), mostTrace); amount < trace && (len(c.looks) > 0 || !m.pieceLike()) {
		v := patch.Verdict{Kind: patch.Bare, Confidence: float32(1 - (1-leastConfidence)*amount/trace), Like: &c.bare.Cells[i]}
		if 3*m.tint.Size() > min(maxTint, lightness(c.ground[i])) || amount > trace/3 || !c.showsLines(m, i) {
			v.Doubt, v.Confidence = patch.Blank, doubtShare*v.Confidence
		}
		return v
	}
	if v := c.match(false); v.Kind >= 0 {
		return v
	}
	if c.kinds > 1 && amount < artworkShare*c.lightest {
		// Artwork that lay under a stone when the board was learnt.
		return patch.Verdict{Kind: patch.Bare, Doubt: patch.Blank, Confidence: leastConfidence}
	}
	m.unframe(c.ground[i])
	if v := c.match(true); v.Confidence > leastUnframed && m.pieceLike() {
		return patch.Verdict{Kind: v.Kind, Confidence: doubtShare * v.Confidence}
	}
	return patch.Verdict{Kind: patch.Unnamed}
}

// match names the mark that was last measured, if one kind fits it and is clearly ahead.
func (c *Classifier) match(unframed bool) patch.Verdict {
	kind, best, second := patch.Unnamed, -1.0, -1.0
	for _, l := range c.looks {
		var fit float64
		switch {
		case !unframed:
			fit = l.fit(&c.mark)
		case l.solid():
			continue
		default:
			fit = 1 - l.core.penGap(&c.mark)
		}
		switch {
		case fit > best:
			if l.kind != kind {
				second = best
			}
			kind, best = l.kind, fit
		case l.kind != kind:
			second = max(second, fit)
		}
	}
	if best <= 0 || best-second < leastLead || c.mark.balance < minBalance {
		return patch.Verdict{Kind: patch.Unnamed}
	}
	return patch.Verdict{Kind: kind, Confidence: float32(leastConfidence + (1-leastConfidence)*min(best, best-second))}
}

// showsLines tells a bare cell from something of the board's colour that lies over it.
func (c *Classifier) showsLines(m *mark, i int) bool {
	return span(m.tones[:]) > flatSpan || span(c.ground[i].Mid[:]) < clearLines || span(c.usualRange.Mid[:]) < clearLines
}

// span is the size of the range of some tones.
func span(tones []patch.Tone) int32 {
	lo, hi := tones[0], tones[0]
	for _, tone := range tones {
		lo, hi = lo.Min(tone), hi.Max(tone)
	}
	return hi.Minus(lo).Size()
}

// Margin returns the gap between two looks as a multiple of what one kind may vary by.
func (c *Classifier) Margin(a, b *patch.Pixels) float64 {
	return gap(c.newLook(a, 0), c.newLook(b, 0))
}
