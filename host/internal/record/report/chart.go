package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// A chart is drawn in a box of this width and height, which the page stretches.
const chartSize = 1000

// A chart is something over the time of the run. Its shapes are SVG paths.
type chart struct {
	Title, Note string
	// Top and Bottom label its upper and lower edge.
	Top, Bottom string
	// Area and Line show the values. Alarm is an area in a warning colour.
	Area, Line, Alarm string
}

// An axis places the slots of a run that has lasted a time.
type axis struct{ width, length time.Duration }

func (a axis) x(at time.Duration) int {
	return int(math.Round(chartSize * float64(min(at, a.length)) / float64(a.length)))
}

// span returns the left and right edge of a slot.
func (a axis) span(slot int) (left, right int) {
	return a.x(time.Duration(slot) * a.width), a.x(time.Duration(slot+1) * a.width)
}

// y places a value between the lowest and the highest.
func y(value, low, high float64) int {
	return int(math.Round(chartSize * (high - value) / max(high-low, 1)))
}

func box(left, right, top, bottom int) string {
	return fmt.Sprintf("M%d %dH%dV%dH%dz", left, top, right, bottom, left)
}

// charts returns those of the pace and of each number.
func (t *timeline) charts(length time.Duration) (all []chart) {
	t.slot(length)
	a := axis{t.width, max(length, time.Millisecond)}
	if c, ok := paceChart(t.paces[:], a); ok {
		all = append(all, c)
	}
	for _, name := range slices.Sorted(maps.Keys(t.series)) {
		all = append(all, t.series[name].chart(name, a))
	}
	return all
}

// paceChart draws a bar for every few slots, so that a slow game's single moves do not show as peaks.
func paceChart(paces []pace, a axis) (chart, bool) {
	const leastMoves, fewestBars = 6, 8
	used, total := int(a.length/a.width)+1, 0
	for _, p := range paces {
		total += p.moves + p.misses
	}
	if total == 0 {
		return chart{}, false
	}
	group := max(1, min(leastMoves*used/total, used/fewestBars))
	type bar struct {
		left, right int
		all, misses float64 // a minute
	}
	var bars []bar
	high := 0.0
	for first := 0; first < used; {
		end := first + group
		if end+group > used { // what is left is too short for a rate of its own
			end = used
		} else if end == used-1 {
			end++
		}
		from, to := time.Duration(first)*a.width, min(time.Duration(end)*a.width, a.length)
		b := bar{left: a.x(from), right: a.x(to)}
		for _, p := range paces[first:end] {
			b.all += float64(p.moves+p.misses) / (to - from).Minutes()
			b.misses += float64(p.misses) / (to - from).Minutes()
		}
		bars, high, first = append(bars, b), max(high, math.Ceil(b.all)), end
	}
	c := chart{Title: "Moves a minute", Top: grouped(int(high)), Bottom: "0"}
	for _, b := range bars {
		c.Area += box(b.left, b.right, y(b.all, 0, high), chartSize)
		if b.misses > 0 {
			c.Alarm += box(b.left, b.right, y(b.misses, 0, high), chartSize)
			c.Note = "misses are red"
		}
	}
	return c, true
}

// chart draws a line through each slot's mean, over a band from its lowest value to its highest.
func (s *series) chart(name string, a axis) chart {
	var all spread
	for _, slot := range s.spreads {
		all = all.plus(slot)
	}
	low, high := float64(min(all.low, 0)), float64(max(all.high, 1))
	var line, band strings.Builder
	for i, slot := range s.spreads {
		if slot.count == 0 {
			continue
		}
		left, right := a.span(i)
		middle, mean := (left+right)/2, y(slot.sum/float64(slot.count), low, high)
		if line.Len() == 0 {
			fmt.Fprintf(&line, "M%d %d", left, mean)
		}
		fmt.Fprintf(&line, "L%d %d", middle, mean)
		if slot.high > slot.low {
			band.WriteString(box(left, right, y(float64(slot.high), low, high), y(float64(slot.low), low, high)))
		}
	}
	return chart{
		Title: name, Note: fmt.Sprintf("last %s, highest %s", readout(s.last), grouped(all.high)),
		Top: grouped(int(high)), Bottom: grouped(int(low)), Area: band.String(), Line: line.String(),
	}
}
