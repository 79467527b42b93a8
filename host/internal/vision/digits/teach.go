package digits

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
	"github.com/gridpilot/gridpilot/sdk"
)

// Teach returns a font that reads the region of the picture as text says. That is the number as it
// is shown, such as "3,735,570", "7/24" or "1:05", or as [sdk.Readout.String] gives it. What was
// taught of the same pictures before is replaced. It fails if the characters cannot be made out.
func (f *Font) Teach(picture *image.RGBA, region image.Rectangle, text string) (*Font, error) {
	want, spellings, err := spellingsOf(text)
	if err != nil {
		return nil, err
	}
	if region.Empty() || !region.In(picture.Rect) {
		return nil, &sdk.Error{Message: "the number's region is not wholly in the picture", Hint: "correct the region"}
	}
	picture = cut(picture, region)
	lines := f.linesFor(region.Size())
	for _, l := range findLines(picture) {
		if !slices.ContainsFunc(lines, l.near) {
			lines = append(lines, l)
		}
	}
	var best *Font
	bestScore := math.Inf(-1)
	for _, l := range lines {
		chars := l.characters(picture)
		for _, spelling := range spellings {
			chosen, score := align(chars, spelling, l.Height)
			if score <= bestScore {
				continue
			}
			font := f.with(picture, l, chars, chosen, spelling)
			if got, ok := font.Read(picture, picture.Rect); ok && got == want {
				best, bestScore = font, score
			}
		}
	}
	if best == nil {
		return nil, &sdk.Error{
			Message: fmt.Sprintf("the characters of %.30q cannot be made out in the region", text),
			Hint:    "check the value, and that the region holds this number alone, whole and with a little room around it",
		}
	}
	return best, nil
}

// spellingsOf returns the number that a text means, and the symbols that it may be shown as.
func spellingsOf(text string) (number sdk.Readout, spellings []string, err error) {
	plain := strings.NewReplacer(".", ",", "'", ",").Replace(strings.Join(strings.Fields(text), " "))
	unsigned, isNegative := strings.CutPrefix(plain, "-")
	number, ok := parse(unsigned)
	if !ok {
		return number, nil, &sdk.Error{Message: fmt.Sprintf("%.30q is not a number that a readout can show", text), Hint: "write it as 120, 3,735,570, 7/24 or 1:05"}
	}
	spellings = []string{strings.ReplaceAll(plain, " ", "")}
	if isNegative {
		number.Value = -number.Value
	} else if n := number.Value; number.String() == plain && number.Total == 0 {
		for i := len(plain) - 3; i > 0; i -= 3 {
			plain = plain[:i] + "," + plain[i:]
		}
		spellings = append(spellings, plain, fmt.Sprintf("%d:%02d", n/60, n%60), fmt.Sprintf("%02d:%02d", n/60, n%60))
	}
	return number, slices.Compact(spellings), nil
}

// align chooses a character for each symbol of a spelling, and returns how likely that is. It is
// minus infinity if they are too few, or if a plain digit among or beside them would be left over.
func align(chars []spot.Spot, spelling string, height float64) (chosen []int, score float64) {
	const odd = 0.003 // the chance that the net is quite wrong about a character
	type path struct {
		chosen []int
		score  float64
	}
	// Each character counts as left out until it is chosen.
	out := func(c spot.Spot) float64 { return math.Log(1 + odd - float64(c.Presence*c.Numeric())) }
	start := 0.0
	for _, c := range chars {
		start += out(c)
	}
	paths := []path{{score: start}}
	for _, s := range []byte(spelling) {
		var next []path
		for i, c := range chars {
			best := path{score: math.Inf(-1)}
			for _, p := range paths {
				if n := len(p.chosen); p.score > best.score && (n == 0 || p.chosen[n-1] < i && follows(chars[p.chosen[n-1]], c, height)) {
					best = p
				}
			}
			// An odd digit passes for another or for a letter, but hardly for a separator.
			mistaken := odd * (odd + float64(c.Numeric()+c.Chances[spot.Letter]+c.Chances[spot.Factor]))
			chance := float64(c.Presence) * (mistaken + float64(c.Chances[strings.IndexByte(symbols, s)]))
			next = append(next, path{append(slices.Clone(best.chosen), i), best.score + math.Log(chance) - out(c)})
		}
		paths = next
	}
	score = math.Inf(-1)
	for _, p := range paths {
		if s := p.score + leftBeside(chars, p.chosen, height); s > score {
			chosen, score = p.chosen, s
		}
	}
	return chosen, score
}

// follows reports whether b may be the next character after a.
func follows(a, b spot.Spot, height float64) bool {
	return gap(a, b) > -wordGap*height && gap(a, b) < numberGap*height
}

// leftBeside returns the log of the chance that the characters which touch the chosen ones are no
// part of the number. A unit is rare, and a plain digit is out of the question.
func leftBeside(chars []spot.Spot, chosen []int, height float64) (score float64) {
	const unit = 0.1
	for i, c := range chars {
		if symbol(c) == 0 || slices.Contains(chosen, i) || !slices.ContainsFunc(chosen, func(j int) bool { return gap(c, chars[j]) < groupGap*height }) {
			continue
		}
		if isDigit(symbol(c)) {
			return math.Inf(-1)
		}
		score += math.Log(unit)
	}
	return score
}

// with returns the font with the glyphs of a line: the chosen characters as the spelling has them,
// and whatever else might pass for part of a number as a space.
func (f *Font) with(picture *image.RGBA, l line, chars []spot.Spot, chosen []int, spelling string) *Font {
	out := &Font{}
	if f != nil {
		out.Glyphs, out.Places = slices.Clone(f.Glyphs), slices.Clone(f.Places)
	}
	if here := (place{[2]int{picture.Rect.Dx(), picture.Rect.Dy()}, l}); !slices.Contains(out.Places, here) {
		out.Places = append(out.Places[max(len(out.Places)+1-maxPlaces, 0):], here)
	}
	for i, c := range chars {
		beside := func(j int) bool { return gap(c, chars[j]) < (strayGap+wordGap)*l.Height }
		overlaps := func(j int) bool { return math.Abs(chars[j].X-c.X) < chars[j].Width/2 }
		if n := slices.Index(chosen, i); n >= 0 {
			out.add(picture, l, c, spelling[n])
		} else if s := symbol(c); (isDigit(s) || s == '?' || stray(c) && slices.ContainsFunc(chosen, beside)) && !slices.ContainsFunc(chosen, overlaps) {
			out.add(picture, l, c, ' ')
		}
	}
	return out
}

// add keeps the picture of a character, in place of the glyphs that are the same picture.
func (f *Font) add(picture *image.RGBA, l line, char spot.Spot, symbol byte) {
	fresh, twins := cutGlyph(picture, l, char, symbol), map[int]bool{}
	for _, m := range f.matches(picture, l) {
		if m.score >= identical && math.Abs(m.x-char.X) < identicalShift*l.Height {
			twins[m.glyph] = true
		}
	}
	kept, variants := []glyph{fresh}, 1
	for i, g := range slices.Backward(f.Glyphs) {
		if twins[i] || g.Char == fresh.Char && variants == maxVariants {
			continue
		}
		if g.Char == fresh.Char {
			variants++
		}
		kept = append(kept, g)
	}
	slices.Reverse(kept)
	f.Glyphs = kept
}
