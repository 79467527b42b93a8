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

type look struct {
	mark
	core  mark // the same, unframed
	shape patch.Envelope
	kind  int
	tone  patch.Tone
	// reach is how far a bin may be from the look and still vote for it.
	reach int32
	// face is the radius of a stone without its shadow or halo, in cells.
	face float64
	// faceCover is the share of the outer ring that the face inks.
	faceCover float64
}

// New returns a classifier for cells of about pitch pixels on that bare board. kinds holds the looks of
// each kind.
func New(bare *patch.Board, kinds [][]patch.Pixels, pitch float64) *Classifier {
	e := &Classifier{bare: bare, pitch: pitch, usual: typical(bare)[4], lightest: math.Inf(1)}
	e.usualRange.Set(&e.usual, pitch)
	made := map[patch.Pixels]*patch.Envelope{}
	for _, cell := range bare.Cells {
		if made[cell] == nil {
			made[cell] = new(patch.Envelope)
			made[cell].Set(&cell, pitch)
		}
		e.ground = append(e.ground, made[cell])
	}
	for kind, looks := range kinds {
		e.kinds += min(len(looks), 1)
		for i := range looks {
			l := e.newLook(&looks[i], kind)
			e.looks, e.lightest = append(e.looks, l), min(e.lightest, l.amount())
		}
	}
	for _, l := range e.looks {
		for _, other := range e.looks {
			if other.kind != l.kind && other.solid() {
				l.reach = min(l.reach, max(l.tone.Minus(other.tone).Size()*2/5, leastRivalReach))
			}
		}
	}
	return e
}

func (e *Classifier) newLook(p *patch.Pixels, kind int) *look {
	l := &look{kind: kind}
	l.set(p, &e.usualRange)
	l.core = l.mark
	l.core.unframe(&e.usualRange)
	l.shape.Set(p, e.pitch)
	l.tone = l.body()
	contrast := l.tone.Minus(e.usualRange.Mid[tintBins[0]]).Size()
	l.reach = min(max(contrast*2/5, leastReach), mostReach)
	l.face = l.radius(contrast / 2)
	for _, bin := range zone {
		if bin.ring == outer && bin.radius <= l.face && l.ink[bin.at] > 0 {
			l.faceCover += 1 / ringSize[outer]
		}
	}
	return l
}

// faces are radii that part the zone's outer bins into circles.
var faces = [...]float64{0.33, 0.39, 0.44, 0.5}

// radius returns how far out most bins stay within reach of the stone's tone.
func (l *look) radius(reach int32) float64 {
	for i, face := range faces[1:] {
		lead := 0
		for _, bin := range zone {
			switch {
			case bin.radius <= faces[i] || bin.radius > face:
			case l.tones[bin.at].Minus(l.tone).Size() <= reach:
				lead++
			default:
				lead--
			}
		}
		if lead <= 0 {
			return faces[i]
		}
	}
	return faces[len(faces)-1]
}

// support is the share of a stone's bins that the mark agrees with.
func (l *look) support(m *mark) float64 {
	// Under a large cross, only the shoulders of a stone are left to vote.
	var votes, total, shoulderVotes, shoulderTotal int32
	for _, bin := range zone {
		if l.ink[bin.at] == 0 || bin.radius > l.face {
			continue
		}
		shoulder := int32(0)
		if bin.slant > shoulderSlant {
			shoulder = 1
		}
		total, shoulderTotal = total+bin.vote, shoulderTotal+shoulder
		tone := m.tones[bin.at]
		if tone.Minus(l.tone).Size() <= l.reach || m.ink[bin.at] > 0 && l.tones[bin.at].Minus(l.tone).Size() < mostShading &&
			tone.Beyond(l.shape.Lo[bin.at], l.shape.Hi[bin.at]).Size() <= l.reach*2/3 {
			votes, shoulderVotes = votes+bin.vote, shoulderVotes+shoulder
		}
	}
	return max(float64(votes)/float64(max(total, 1)), shoulderWeight*float64(shoulderVotes)/float64(max(shoulderTotal, leastShoulders)))
}

// fit runs from 1 for a perfect match down to 0 and below for none.
func (l *look) fit(m *mark) float64 {
	if !l.solid() {
		return 1 - l.penGap(m)
	}
	// A ring that marks the last move can give the inner bins the board's colour.
	if max(m.cover[inner], min(m.cover[hub], m.cover[outer])) < leastInnerCover || m.cover[outer] < leastFaceCover*l.faceCover {
		return -1
	}
	return (l.support(m) - leastSupport) / (1 - leastSupport)
}

// Name says what cell i of the board shows.
func (e *Classifier) Name(board *patch.Board, i int) patch.Verdict {
	m := &e.mark
	m.set(&board.Cells[i], e.ground[i])
	amount := m.amount()
	// A stray line or a shadow leaves some ink, but far less than any piece.
	if trace := min(max(traceShare*e.lightest, leastTrace), mostTrace); amount < trace && (len(e.looks) > 0 || !m.pieceLike()) {
		v := patch.Verdict{Kind: patch.Bare, Confidence: float32(1 - (1-leastConfidence)*amount/trace), Like: &e.bare.Cells[i]}
		if 3*m.tint.Size() > min(maxTint, lightness(e.ground[i])) || amount > trace/3 || !e.showsLines(m, i) {
			v.Doubt, v.Confidence = patch.Blank, doubtShare*v.Confidence
		}
		return v
	}
	if v := e.match(false); v.Kind >= 0 {
		return v
	}
	if e.kinds > 1 && amount < artworkShare*e.lightest {
		// Artwork that lay under a stone when the board was learnt.
		return patch.Verdict{Kind: patch.Bare, Doubt: patch.Blank, Confidence: leastConfidence}
	}
	m.unframe(e.ground[i])
	if v := e.match(true); v.Confidence > leastUnframed && m.pieceLike() {
		return patch.Verdict{Kind: v.Kind, Confidence: doubtShare * v.Confidence}
	}
	return patch.Verdict{Kind: patch.Unnamed}
}

// match names the mark that was last measured, if one kind fits it and is clearly ahead.
func (e *Classifier) match(unframed bool) patch.Verdict {
	kind, best, second := patch.Unnamed, -1.0, -1.0
	for _, l := range e.looks {
		var fit float64
		switch {
		case !unframed:
			fit = l.fit(&e.mark)
		case l.solid():
			continue
		default:
			fit = 1 - l.core.penGap(&e.mark)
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
	if best <= 0 || best-second < leastLead || e.mark.balance < minBalance {
		return patch.Verdict{Kind: patch.Unnamed}
	}
	return patch.Verdict{Kind: kind, Confidence: float32(leastConfidence + (1-leastConfidence)*min(best, best-second))}
}

// showsLines tells a bare cell from something of the board's colour that lies over it.
func (e *Classifier) showsLines(m *mark, i int) bool {
	return span(m.tones[:]) > flatSpan || span(e.ground[i].Mid[:]) < clearLines || span(e.usualRange.Mid[:]) < clearLines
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
func (e *Classifier) Margin(a, b *patch.Pixels) float64 {
	return gap(e.newLook(a, 0), e.newLook(b, 0))
}

// gap is under 1 for two sightings of one kind.
func gap(a, b *look) float64 {
	if a.solid() && b.solid() {
		return float64(a.tone.Minus(b.tone).Size()) / stoneSpread
	}
	return a.penGap(&b.mark)
}
