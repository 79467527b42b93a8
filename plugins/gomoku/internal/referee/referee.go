// Package referee takes turns over a match record. It checks what each seat does, keeps the clocks,
// and saves every change before anybody hears of it. Local play, both ends of a link and the arena
// all go through it.
package referee

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// A Verb is a kind of [Action].
type Verb string

// What a seat can do. Undo, Redo and Rewind need nobody's consent, and so suit only a local match.
const (
	Play    Verb = "play"
	Resign  Verb = "resign"
	Rematch Verb = "rematch"
	Offer   Verb = "offer"
	Accept  Verb = "accept"
	Decline Verb = "decline"
	Undo    Verb = "undo"
	Redo    Verb = "redo"
	Rewind  Verb = "rewind"
)

// An Action is one thing that a seat does.
type Action struct {
	Verb Verb
	// Steps are those of Play, which makes all or none.
	Steps []match.Step
	// Ply is the number of moves that Rewind keeps.
	Ply int
	// Offer is what Offer proposes.
	Offer match.OfferKind
}

// Reasons to refuse an action, beside those of package rules.
var (
	ErrOutOfTurn = errors.New("it is the other side's turn")
	ErrNotOver   = errors.New("the game is not over yet")
	ErrNoGame    = errors.New("the other player has not joined yet")
)

// A Referee keeps one match. It is not safe for concurrent use.
type Referee struct {
	match match.Match
	save  *autosave.Save
	// earlier lists the games before the present one, and finished adds that one if it has ended.
	earlier, finished []match.Played
	// held keeps the clocks of a resumed network match from starting while the peer is away.
	held bool
}

// New starts to keep a match, and takes over the save. It writes nothing until something changes.
func New(m match.Match, save *autosave.Save) *Referee {
	r := &Referee{save: save}
	r.set(m)
	return r
}

// Resume takes up the match of a claimed save. Its clocks stand until the next step of a local
// match, or until [Referee.StartClock].
func Resume(save *autosave.Save) *Referee {
	r := &Referee{save: save, earlier: save.Earlier(), held: save.Match.Spec.Mode.Online()}
	r.set(save.Match)
	return r
}

// Match returns the record as it is now.
func (r *Referee) Match() match.Match { return r.match }

// State returns the record with its finished games and its folder.
func (r *Referee) State() match.State {
	return match.State{Match: r.match, Finished: r.finished, Folder: r.save.Folder(), Saved: r.save.Saved()}
}

func (r *Referee) set(m match.Match) {
	if m.Number > r.match.Number && r.match.Number > 0 {
		r.earlier = r.finished
	}
	r.match, r.finished = m, r.earlier
	if m.Final() && !m.Opened {
		r.finished = append(slices.Clip(r.earlier), m.Played())
	}
}

// change runs edit on a copy of the record whose clocks are up to date. Unless edit fails, the copy
// is saved and becomes the record.
func (r *Referee) change(edit func(*match.Match) error) error {
	m := r.match
	if now, role := time.Now(), m.Turn().Role; m.Clock.Running() {
		m.Clock.Left[role], m.Clock.Since = m.Left(role, now), now
	}
	if err := edit(&m); err != nil {
		return err
	}
	if m.Over() {
		m.Clock.Since = time.Time{}
	}
	if m.Number > 0 {
		r.save.Write(m)
	}
	r.set(m)
	return nil
}

// Amend changes the record by no seat's action: by what a server states, or a review finds.
func (r *Referee) Amend(edit func(*match.Match)) {
	_ = r.change(func(m *match.Match) error { // this edit cannot fail
		edit(m)
		return nil
	})
}

// Do carries out a role's action. If it is refused nothing has changed, except that time may have
// run out.
func (r *Referee) Do(by match.Role, a Action) error {
	if r.match.Number == 0 {
		return ErrNoGame
	}
	r.checkFlag()
	return r.change(func(m *match.Match) error {
		m.Attended = m.Attended || m.Spec.HumanHere(by)
		switch a.Verb {
		case Undo:
			return undo(m)
		case Redo:
			return redo(m)
		case Rewind:
			return rewind(m, a.Ply)
		case Rematch:
			if !m.Settled() {
				return ErrNotOver
			}
			*m = m.Next()
			return nil
		}
		if m.Over() {
			return rules.ErrOver
		}
		switch a.Verb {
		case Play:
			return r.play(m, by, a.Steps)
		case Resign:
			m.End(m.Loss(by, rules.Resignation))
			return nil
		case Offer:
			return offer(m, by, a.Offer)
		case Accept, Decline:
			return answer(m, by, a.Verb == Accept)
		}
		return fmt.Errorf("%.20q is no action", a.Verb)
	})
}

func (r *Referee) play(m *match.Match, by match.Role, steps []match.Step) error {
	for _, step := range steps {
		if m.Turn().Role != by {
			return ErrOutOfTurn
		}
		if err := m.Apply(step); err != nil {
			return err
		}
		if m.Turn().Role != by {
			m.Clock.Left[by] += m.Spec.Clock.Increment
		}
	}
	r.runClock(m)
	return nil
}

// Close saves a running clock, and releases the autosave.
func (r *Referee) Close() {
	if r.match.Clock.Running() {
		r.Amend(func(m *match.Match) { m.Clock.Since = time.Time{} })
	}
	r.save.Release()
}
