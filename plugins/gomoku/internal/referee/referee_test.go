package referee

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func newReferee(spec match.Spec) *Referee {
	spec.Mode, spec.Size = match.Local, 9
	m, _ := match.New(spec)
	return New(m, autosave.Store{}.New(spec))
}

// script carries out steps, verbs and waits such as "3s", and returns the first refusal. A word is
// that of the role to act, or of the other if it begins with "-".
func script(r *Referee, words string) (refusal error) {
	for word := range strings.FieldsSeq(words) {
		role := r.Match().Turn().Role
		word, byOther := strings.CutPrefix(word, "-")
		if byOther {
			role = role.Other()
		}
		action := Action{Verb: Verb(word)}
		if d, err := time.ParseDuration(word); err == nil {
			time.Sleep(d)
			continue
		} else if step, err := match.ParseStep(word, 9); err == nil {
			action = Action{Verb: Play, Steps: []match.Step{step}}
		} else if kind := match.OfferKind(word); kind == match.Draw || kind == match.Takeback {
			action = Action{Verb: Offer, Offer: kind}
		}
		if err := r.Do(role, action); refusal == nil {
			refusal = err
		}
	}
	return refusal
}

func TestUndoAndRedo(t *testing.T) {
	const won = "a1 b1 a2 b2 a3 b3 a4 b4 a5 "
	for _, tt := range []struct {
		// human is the side of the only person, or None if there are two.
		human         rules.Stone
		steps, want   string
		undone, games int
	}{
		{rules.None, "a1 b1 undo", "a1", 1, 0},
		{rules.Black, "a1 b1 a2 b2 undo", "a1b1", 2, 0},
		{rules.Black, "a1 b1 a2 undo", "a1b1", 1, 0},
		{rules.Black, "a1 b1 a2 b2 undo undo redo", "a1b1", 2, 0},
		{rules.Black, "a1 b1 a2 b2 undo undo a1", "a1", 3, 0},
		{rules.Black, "a1 b1 a2 b2 undo undo c3", "c3", 0, 0},
		{rules.White, "a1 b1 a2 undo undo", "a1", 2, 0},
		{rules.Black, "a1 b1 resign undo", "a1b1", 0, 0},
		{rules.Black, won + "undo", "a1b1a2b2a3b3a4b4", 1, 0},
		{rules.Black, won + "undo redo", "a1b1a2b2a3b3a4b4a5", 0, 1},
		{rules.Black, won + "rematch undo resign", "", 0, 2},
	} {
		spec := match.Spec{Side: rules.Black}
		if tt.human != rules.None {
			spec.Side, spec.Opponent = tt.human, match.Seat{Solver: "classic"}
		}
		r := newReferee(spec)
		_ = script(r, tt.steps)
		s := r.State()
		if got := s.Record().MoveString(); got != tt.want || len(s.Undone) != tt.undone || len(s.Finished) != tt.games {
			t.Errorf("%s: got %q with %d undone and %d finished", tt.steps, got, len(s.Undone), len(s.Finished))
		}
	}
}

// wantScripts checks what each script leads to: a refusal, or else the moves, the result and who is to act as what.
func wantScripts(t *testing.T, terms match.Terms, wants map[string]string) {
	t.Helper()
	for steps, want := range wants {
		r := newReferee(match.Spec{Terms: terms, Side: rules.Black})
		err := script(r, steps)
		m := r.Match()
		got := fmt.Sprintf("%s [%v] %v is %v", m.Record().MoveString(), m.Game.Result(), m.Turn().Role, m.SideOf(m.Turn().Role))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}

func TestSwap2(t *testing.T) {
	wantScripts(t, match.Terms{Swap2: true}, map[string]string{
		"a1 b1":                          "player is black",
		"a1 -b1":                         "other side's turn",
		"a1 white":                       "nothing to choose",
		"a1 b1 c1 d1":                    "the choice is among [black white two]",
		"a1 b1 c1 white":                 "opponent is white",
		"a1 b1 c1 black":                 "player is white",
		"a1 b1 c1 black d1":              "opponent is black",
		"a1 b1 c1 two d1 e1 two":         "the choice is among [black white]",
		"a1 b1 c1 two d1 e1 white":       "player is white",
		"a1 b1 c1 two d1 e1 black":       "opponent is white",
		"a1 b1 c1 black undo white":      "opponent is white",
		"a1 b1 c1 black resign":          "[black] player is white",
		"a1 b1 c1 black resign rematch":  " [] opponent is black",
		"a1 b1 c1 white d1 e1 -takeback": "a1b1c1d1e1",
		"a1 b1 c1 white -takeback":       "no move to take back",
	})
}

func TestOffers(t *testing.T) {
	wantScripts(t, match.Terms{}, map[string]string{
		"a1 draw -accept":                "a1 [draw]",
		"a1 draw accept":                 "no offer to answer",
		"a1 draw -draw":                  "awaits its answer",
		"a1 draw -decline draw":          "just been declined",
		"a1 draw -decline b1 -draw":      "a1b1 []",
		"a1 -draw b1 -accept":            "no offer to answer",
		"a1 b1 c1 -takeback accept":      "a1b1 [] player",
		"a1 b1 c1 takeback -accept":      "a1 [] opponent",
		"a1 takeback":                    "no move to take back",
		"a1 b1 takeback resign -accept":  "the game is over",
		"a1 b1 takeback -decline -reset": `"reset" is no action`,
	})
}

func TestClocks(t *testing.T) {
	terms := match.Terms{Clock: match.TimeControl{Base: 10 * time.Second, Increment: 2 * time.Second}}
	for steps, want := range map[string]string{
		"1h a1":                 "12s 10s ",
		"a1 3s":                 "12s 7s ",
		"a1 3s b1 4s":           "8s 9s ",
		"a1 9999ms b1":          "12s 2.001s ",
		"a1 10s b1":             "12s 0s time",
		"a1 10s b1 undo 1h":     "12s 10s ",
		"a1 3s resign 1h":       "12s 7s resignation",
		"a1 3s resign rematch":  "10s 10s ",
		"a1 1s b1 5s undo 1h":   "7s 11s ",
		"a1 2s draw 1s -accept": "12s 7s decision",
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newReferee(match.Spec{Terms: terms, Side: rules.Black})
			_ = script(r, steps)
			m := r.Match()
			if got := fmt.Sprint(m.Left(match.Player, time.Now()), m.Left(match.Opponent, time.Now()), " ", m.Game.Result().By); got != want {
				t.Errorf("%s: got %q, want %q", steps, got, want)
			}
		})
	}
}

// An answerer is a solver with one answer, which takes all the time that it is given.
type answerer func(*rules.Position) sdk.Move

func (a answerer) Solve(_ context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
	time.Sleep(budget.Time)
	p, err := rules.FromSDK(pos)
	return []sdk.Move{a(&p)}, err
}

func TestASolverThatUsesItsTimeNeverRunsOut(t *testing.T) {
	last := answerer(func(p *rules.Position) (move sdk.Move) {
		for c := range p.Legal() {
			if !p.Board.Wins(c, p.Side) {
				move.Cells = []sdk.Cell{c}
			}
		}
		return move
	})
	for _, clock := range []match.TimeControl{{Base: time.Minute}, {Base: time.Second, Increment: time.Minute}} {
		synctest.Test(t, func(t *testing.T) {
			r, began := newReferee(match.Spec{Terms: match.Terms{Clock: clock}, Side: rules.Black}), time.Now()
			for range 60 {
				steps, err := Ask(t.Context(), last, r.Match(), 0)
				if err := errors.Join(err, r.Do(r.Match().Turn().Role, Action{Verb: Play, Steps: steps})); err != nil {
					t.Fatal(err)
				}
			}
			if used, had := time.Since(began), 2*clock.Base+60*clock.Increment; used < had*7/10 {
				t.Errorf("%v: the solvers used %v of %v", clock, used, had)
			}
		})
	}
}

func TestASolversSwap2Turn(t *testing.T) {
	for _, tt := range []struct {
		steps  string
		stones int
		want   string
	}{
		{"", 3, "a9 b9 c9"},
		{"", 0, "it placed no stone"},
		{"", 4, "other side's turn"},
		{"a1 b1 c1", 0, "black"},
		{"a1 b1 c1", 1, "white a9"},
		{"a1 b1 c1", 2, "two a9 b9"},
		{"a1 b1 c1 two d1 e1", 2, "the choice is among"},
	} {
		r := newReferee(match.Spec{Terms: match.Terms{Swap2: true}, Side: rules.Black})
		_ = script(r, tt.steps)
		steps, err := Ask(t.Context(), answerer(func(p *rules.Position) sdk.Move {
			return swap2.Answer(p, []sdk.Cell{{X: 0}, {X: 1}, {X: 2}, {X: 3}}[:tt.stones])
		}), r.Match(), 0)
		var names []string
		for _, step := range steps {
			names = append(names, step.Name(9))
		}
		if got := strings.Join(names, " "); got != tt.want && (!errors.Is(err, ErrIllegal) || !strings.Contains(err.Error(), tt.want)) {
			t.Errorf("%d stones after %q: got %q and %v, want %q", tt.stones, tt.steps, got, err, tt.want)
		}
	}
}
