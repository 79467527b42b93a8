package monitor

import "time"

// maxSpans bounds a history. When it is full, neighbours are joined.
const maxSpans = 240

// A task is what a run spends time on. The rest of its time is waiting.
type task int

const (
	capturing task = iota
	reading
	solving
	acting
	tasks
)

// A span is the sums for one stretch of a run.
type span struct {
	moves, misses int
	spent         [tasks]time.Duration
}

// A history covers a run of any length in equal spans, in bounded memory.
type history struct {
	began time.Time
	width time.Duration
	spans []span
}

func newHistory(began time.Time) history { return history{began: began, width: time.Second} }

// reach adds spans up to now, and returns the last.
func (h *history) reach(now time.Time) int {
	for now.Sub(h.began) >= maxSpans*h.width {
		joined := make([]span, (len(h.spans)+1)/2, maxSpans)
		for i, s := range h.spans {
			to := &joined[i/2]
			to.moves, to.misses = to.moves+s.moves, to.misses+s.misses
			for t, spent := range s.spent {
				to.spent[t] += spent
			}
		}
		h.spans, h.width = joined, 2*h.width
	}
	last := int(now.Sub(h.began) / h.width)
	for len(h.spans) <= last {
		h.spans = append(h.spans, span{})
	}
	return last
}

func (h *history) count(now time.Time, moves, misses int) {
	last := h.reach(now)
	h.spans[last].moves += moves
	h.spans[last].misses += misses
}

// spend shares out work that has just ended among the spans in which it was done.
func (h *history) spend(now time.Time, t task, took time.Duration) {
	i := h.reach(now)
	for room := now.Sub(h.began) % h.width; took > 0 && i >= 0; i, room = i-1, h.width {
		h.spans[i].spent[t] += min(took, room)
		took -= room
	}
}

// A plot is a history for the page, in seconds. The last span is still growing.
type plot struct {
	Seconds float64   `json:"seconds"`
	Width   float64   `json:"width"`
	Moves   []int     `json:"moves"`
	Misses  []int     `json:"misses"`
	Capture []float64 `json:"capture"`
	Read    []float64 `json:"read"`
	Solve   []float64 `json:"solve"`
	Act     []float64 `json:"act"`
}

func (h *history) plot(now time.Time) plot {
	h.reach(now)
	p := plot{Seconds: now.Sub(h.began).Seconds(), Width: h.width.Seconds()}
	series := [tasks]*[]float64{capturing: &p.Capture, reading: &p.Read, solving: &p.Solve, acting: &p.Act}
	for _, s := range h.spans {
		p.Moves, p.Misses = append(p.Moves, s.moves), append(p.Misses, s.misses)
		for t, spent := range s.spent {
			*series[t] = append(*series[t], spent.Round(100*time.Microsecond).Seconds())
		}
	}
	return p
}
