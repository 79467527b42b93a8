package policy

import (
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
)

// A flicker knows the cells that a level animates all the time, as with arrows over its exits.
// They keep losing their names, or nearly, as pieces do that burst.
type flicker struct {
	// wavering cells have been shaky since a cell last took another name.
	wavering []bool
	// excused cells count against no frame.
	excused []bool
	// stale says that they have changed since the last frame was judged.
	stale bool
}

func newFlicker(cells int) flicker {
	return flicker{wavering: make([]bool, cells), excused: make([]bool, cells)}
}

// ExcuseFlicker says that the board is at rest though its frames are refused, as when no cell has
// taken another name for seconds. In a game of full boards, the cells that were shaky in that time
// no longer count against a frame. It does nothing while the board is hidden.
func (r *Reader) ExcuseFlicker() {
	if f := &r.flicker; r.rules.Full && r.last.Refusal != "" && !r.last.Hidden && !slices.Equal(f.excused, f.wavering) {
		copy(f.excused, f.wavering)
		f.stale = true
	}
}

// noteFlicker notes the last frame's shaky cells. renamed says that it has begun another board.
func (r *Reader) noteFlicker(renamed bool) {
	f := &r.flicker
	if renamed {
		clear(f.wavering)
	}
	for i := range r.last.Doubts {
		f.wavering[i] = f.wavering[i] || r.weak(i)
		if f.excused[i] && r.odd(i) {
			r.last.Doubts[i] = vision.Tolerated
		}
	}
}
