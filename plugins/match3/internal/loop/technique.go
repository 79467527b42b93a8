package loop

import (
	"fmt"
	"slices"
)

// A technique is one way to make a swap with the pointer.
type technique struct {
	Drag bool `json:"drag"`
	// Pace is one of paces.
	Pace float64 `json:"pace"`
}

// paces are the multiples of the config's delays that are tried.
var paces = [...]float64{1, 4, 12}

func (t technique) String() string {
	style := "click"
	if t.Drag {
		style = "drag"
	}
	return fmt.Sprintf("%s, delays ×%g", style, t.Pace)
}

// shifted returns the technique so many paces slower, as far as there are any.
func (t technique) shifted(by int) technique {
	return technique{t.Drag, paces[min(max(slices.Index(paces[:], t.Pace)+by, 0), len(paces)-1)]}
}

// onward lists all techniques: t, the other style, then the slower paces, then the faster.
func (t technique) onward() (order []technique) {
	start := slices.Index(paces[:], t.Pace)
	for i := range paces {
		pace := paces[(start+i)%len(paces)]
		order = append(order, technique{t.Drag, pace}, technique{!t.Drag, pace})
	}
	return order
}

const (
	// A technique that has made reliableStreak swaps in a row outlasts one miss.
	reliableStreak = 8
	// A quicker pace is tried again after firstBackoff swaps. Each time that it fails, the wait is
	// four times as long, up to maxBackoff, until one pace has made forgivingStreak swaps in a row.
	firstBackoff, maxBackoff, forgivingStreak = 32, 2048, 200
)

// A pacer finds the style and the pace at which a game takes swaps.
type pacer struct {
	// Kept is the technique to try first, and Backoff the wait before a quicker one is tried.
	Kept    technique `json:"kept"`
	Backoff int       `json:"backoff"`

	// proven says that the game has taken a swap in this run.
	proven bool
	// streak counts the swaps in a row that Kept has made, and misses those in a row that were not taken.
	streak, misses int
}

func (p *pacer) valid() bool {
	return slices.Contains(paces[:], p.Kept.Pace) && p.Backoff >= 0 && p.Backoff <= maxBackoff
}

// next returns the technique for the next try. A game that has taken a style will go on taking it,
// so a miss is then put down first to haste, next to the swap, and only then to the style.
func (p *pacer) next() technique {
	order := p.Kept.onward()
	if p.proven {
		order = slices.Insert(order, 1, p.Kept.shifted(1), p.Kept)
	}
	return order[p.misses%len(order)]
}

// taken records that the game accepted the last try. excused says that the misses before it are
// explained by something other than the technique.
func (p *pacer) taken(excused bool) {
	worked := p.next()
	switch {
	case worked == p.Kept:
		p.streak++
	case excused:
	case p.streak >= reliableStreak:
		p.streak = 0
	default:
		if worked.Pace > p.Kept.Pace {
			p.Backoff = min(max(4*p.Backoff, firstBackoff), maxBackoff)
		}
		p.Kept, p.streak = worked, 0
	}
	p.proven, p.misses = true, 0
	if p.Kept.Pace > paces[0] && p.streak >= max(p.Backoff, firstBackoff) {
		p.Kept, p.streak = p.Kept.shifted(-1), 0
	} else if p.Kept.Pace == paces[0] && p.streak >= forgivingStreak {
		p.Backoff = 0
	}
}
