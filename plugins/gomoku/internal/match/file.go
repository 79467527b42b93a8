package match

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// These properties of an SGF file's root hold JSON: the [Match], and the line that the page showed.
const (
	matchProperty = "GPMATCH"
	shownProperty = "GPSHOWN"
)

// Record returns the present game with all that is needed to take the match up again, but for the
// link's address and secret. So one file is the whole state, and a crash cannot leave half of it.
func (m Match) Record() record.Record {
	black, white := m.Spec.Seat(m.RoleOf(rules.Black)), m.Spec.Seat(m.RoleOf(rules.White))
	rec := record.Record{Game: m.Game, Black: m.Black, White: m.White, Date: m.Date}
	if !m.Unseated {
		rec.Black, rec.BlackIs = cmp.Or(m.Black, black.String()), black.kind()
		rec.White, rec.WhiteIs = cmp.Or(m.White, white.String()), white.kind()
	}
	m.Spec.Address, m.Spec.Secret = "", ""
	data, _ := json.Marshal(m) // no field can fail
	rec.Notes = m.Notes.With(nil, record.Text(matchProperty, string(data)))
	return rec
}

func (s Seat) kind() record.Kind {
	if s.Human() {
		return record.Person
	}
	return record.Computer
}

// FromRecord returns the match that a record belongs to, and whether the record states it. Otherwise
// it is the first game of a local match, which is Unseated unless the record says who is a person.
// A seat's solver need not exist here.
func FromRecord(rec record.Record) (m Match, stated bool, err error) {
	text, stated := rec.Notes.Get(matchProperty)
	if stated {
		err = json.Unmarshal([]byte(text), &m)
	} else {
		m.Number = 1
		m.Spec, m.Unseated = seatsOf(rec)
	}
	m.Spec.Rule, m.Spec.Size, m.Spec.Address, m.Spec.Secret = rec.Game.Rule(), rec.Game.Size(), "", ""
	m.Game, m.Date, m.Notes = rec.Game, rec.Date, rec.Notes.Without(matchProperty, shownProperty)
	if err == nil && (m.Number < 1 || m.Spec.Side == rules.None) {
		err = errors.New("it lacks the game's number or the player's side")
	}
	if err := cmp.Or(err, m.checkChoices()); err != nil {
		return Match{}, false, fmt.Errorf("%s: %w; remove that property to open the moves alone", matchProperty, err)
	}
	if m.Unseated || rec.Black != m.Spec.Seat(m.RoleOf(rules.Black)).String() {
		m.Black = rec.Black
	}
	if m.Unseated || rec.White != m.Spec.Seat(m.RoleOf(rules.White)).String() {
		m.White = rec.White
	}
	// A place that an editor has since taken out of the game is no place.
	if shown, ok := rec.Notes.Get(shownProperty); ok && (json.Unmarshal([]byte(shown), &m.Shown) != nil || !m.knowsShown()) {
		m.Shown = nil
	}
	return m, stated, nil
}

func (m Match) knowsShown() bool {
	moves := m.Game.Moves()
	return m.Notes.At(m.Shown) != nil || slices.Equal(m.Shown, moves[:min(len(moves), len(m.Shown))])
}

// seatsOf returns the seats that a .psq header or the first release's names tell of.
func seatsOf(rec record.Record) (spec Spec, unseated bool) {
	seat := func(name string, kind record.Kind) Seat {
		switch solver, level, _ := strings.Cut(name, " "); {
		case kind == record.Person || rec.Version == 1 && name == Human:
			return Seat{}
		case rec.Version == 1 && name != "":
			return Seat{Solver: solver, Level: level}
		}
		return Seat{Solver: "computer"}
	}
	spec = Spec{Mode: Local, Side: rules.Black, Player: seat(rec.Black, rec.BlackIs), Opponent: seat(rec.White, rec.WhiteIs)}
	if !spec.Player.Human() && spec.Opponent.Human() {
		spec.Side, spec.Player, spec.Opponent = rules.White, spec.Opponent, spec.Player
	}
	return spec, !spec.HasHuman()
}
