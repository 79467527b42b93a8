package stones

import "github.com/gridpilot/gridpilot/host/internal/vision/patch"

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

func (c *Classifier) newLook(p *patch.Pixels, kind int) *look {
	l := &look{kind: kind}
	l.set(p, &c.usualRange)
	l.core = l.mark
	l.core.unframe(&c.usualRange)
	l.shape.Set(p, c.pitch)
	l.tone = l.body()
	contrast := l.tone.Minus(c.usualRange.Mid[tintBins[0]]).Size()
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

// gap is under 1 for two sightings of one kind.
func gap(a, b *look) float64 {
	if a.solid() && b.solid() {
		return float64(a.tone.Minus(b.tone).Size()) / stoneSpread
	}
	return a.penGap(&b.mark)
}
