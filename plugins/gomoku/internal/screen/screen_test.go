package screen

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
	"pgregory.net/rapid"
)

// reckless never defends, so its games are short and either side can win them.
func reckless() *classic.Solver {
	return &classic.Solver{Weights: classic.Weights{OwnFive: 1e4, OwnOpenFour: 1e3, OwnHalfFour: 100, OwnOpenThree: 50, OwnHalfThree: 5, OwnOpenTwo: 1}}
}

// A program is the other gomoku program, as the host would read it. Each look takes one tick.
type program struct {
	game *rules.Game
	// user is the side that clicks play, and userMark its mark whichever side that is.
	user     rules.Stone
	userMark sdk.Piece
	// slow is how many ticks a reply takes.
	slow, thought int
	// marker makes the last stone illegible, and dialog hides a finished game.
	marker, dialog bool
	// demo plays both sides until the first restart.
	demo bool
	// deaf is the number of clicks that it will ignore.
	deaf int
	seed uint64

	finished []match.Played
	looks    int
}

func (p *program) play(c sdk.Cell) {
	if p.game.Play(c) == nil && p.game.Result().Over() {
		p.finished = append(p.finished, match.Summarize(p.game, p.user))
	}
}

func (p *program) look(sdk.Wait) (sdk.Board, error) {
	p.looks++
	if p.looks > 5000 {
		return sdk.Board{}, errors.New("the bot is stuck")
	}
	if !p.game.Result().Over() && (p.game.Side() != p.user || p.demo) {
		p.thought++
		if p.thought > p.slow {
			p.thought = 0
			if moves := reckless().Rank(p.game.Position(), p.seed); p.demo {
				p.play(sdk.Cell{X: p.game.Len() % 9, Y: p.game.Len() / 9})
			} else {
				p.play(moves[0].Cells[0])
			}
		}
	}
	board := sdk.Board{Grid: sdk.NewGrid(p.game.Size(), p.game.Size())}
	for i, c := range p.game.Moves() {
		switch {
		case p.marker && i == p.game.Len()-1:
			board.Grid.Set(c, sdk.Unknown)
		case rules.SideAt(i) == p.user:
			board.Grid.Set(c, p.userMark)
		default:
			board.Grid.Set(c, other(p.userMark))
		}
	}
	if p.dialog && p.game.Result().By == rules.Five {
		return sdk.Board{State: sdk.Dialog}, nil
	}
	return board, nil
}

// lookWithASmudge is look with an empty corner that is illegible after so many looks.
func (p *program) lookWithASmudge(looks int) func(sdk.Wait) (sdk.Board, error) {
	return func(w sdk.Wait) (sdk.Board, error) {
		board, err := p.look(w)
		if err == nil && p.looks > looks {
			board.Grid.Set(sdk.Cell{}, sdk.Unknown)
		}
		return board, err
	}
}

func (p *program) host() *sdktest.Host {
	return &sdktest.Host{
		General:   sdk.Setup{Seed: p.seed, CanRestart: true},
		Installed: []sdk.Solver{{Name: "reckless", Solve: reckless().Solve}},
		OnAwait:   p.look,
		OnAct: func(g sdk.Gesture) error {
			p.deaf--
			if p.deaf < 0 && p.game.Side() == p.user && !p.demo {
				p.play(g.Cells[0])
			}
			return nil
		},
		OnRestart: func() error {
			p.game, p.user, p.demo = p.game.After(0), p.user.Other(), false
			return nil
		},
	}
}

func newProgram(moves string) *program {
	game, _ := rules.NewGame(rules.Freestyle, 9)
	if rec, _, err := record.Parse([]byte(moves), record.Options{Size: 9}); err == nil {
		game = rec.Game
	}
	return &program{game: game, user: rules.Black, userMark: markB}
}

func run(ctx context.Context, host *sdktest.Host, games int) (sdk.Outcome, []match.Played, error) {
	outcome, err := Run(ctx, host, Config{Games: games})
	var details report.Details
	err = errors.Join(err, json.Unmarshal(host.Record().Details, &details))
	return outcome, details.Games, err
}

func TestPlaysWholeGamesFromAnyStart(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		opening := strings.Fields("f6 g7 e7 c2 i9")[:rapid.IntRange(0, 5).Draw(t, "stones on joining")]
		p := newProgram(strings.Join(opening, ""))
		p.user = rapid.SampledFrom([]rules.Stone{rules.Black, rules.White}).Draw(t, "side")
		p.userMark = rapid.SampledFrom([]sdk.Piece{markA, markB}).Draw(t, "mark")
		p.slow = rapid.SampledFrom([]int{0, 1, 2, 3, 4, 10}).Draw(t, "slow")
		p.marker, p.dialog = rapid.Bool().Draw(t, "marker"), rapid.Bool().Draw(t, "dialog")
		p.seed = rapid.Uint64().Draw(t, "seed")
		host := p.host()
		outcome, games, err := run(t.Context(), host, 2)
		if err != nil || outcome.End != sdk.Finished || host.Record().Misses != 0 || len(games) != 2 || len(p.finished) != 2 {
			t.Fatalf("%+v, %v, %d misses; games %v of %v", outcome, err, host.Record().Misses, games, p.finished)
		}
		for i, got := range games {
			// Stones found on joining come in no order, and a dialog hides which end of a four was played.
			want := p.finished[i]
			from, to := min(len(opening)+1, len(want.Moves)-1), len(want.Moves)-1
			if got.Result != want.Result || got.Side != want.Side || len(got.Moves) != len(want.Moves) || !slices.Equal(got.Moves[from:to], want.Moves[from:to]) {
				t.Fatalf("game %d is %v, but the program has %v", i+1, got, want)
			}
		}
	})
}

func TestBlocksAFourWithoutKnowingItsOwnMark(t *testing.T) {
	for _, mark := range []sdk.Piece{markA, markB} {
		p := newProgram("i1 a1 i3 a2 i5 a3 i7 a4")
		p.userMark = mark
		host := p.host()
		host.MaxMoves = 1
		if _, _, err := run(t.Context(), host, 1); !errors.Is(err, sdktest.ErrLimit) || p.game.Moves()[8] != (sdk.Cell{X: 0, Y: 4}) {
			t.Errorf("it played %v: %v", p.game.Moves()[8:], err)
		}
	}
}

func TestLeavesADemonstrationOrAFinishedGame(t *testing.T) {
	demo := newProgram("f6")
	demo.demo = true
	for _, p := range []*program{demo, newProgram("a1 b1 a2 b2 a3 b3 a4 b4 a5")} {
		host := p.host()
		if _, games, err := run(t.Context(), host, 1); err != nil || host.Record().Restarts != 1 || !slices.Equal(games[0].Moves, p.game.Moves()) {
			t.Errorf("games %v after %d restarts: %v", games, host.Record().Restarts, err)
		}
	}
}

// The program's own moves are then mostly those that we would make, and so appear under any click.
func TestNoClickIsMadeInADemonstration(t *testing.T) {
	for _, opening := range []string{"f6", "a1 i1 a2 i3 a3 i5", "a1 i1 a2 i3 a3 i5 a4"} {
		p := newProgram(opening)
		host := p.host()
		host.OnAwait = func(w sdk.Wait) (sdk.Board, error) {
			if record := host.Record(); record.Restarts == 0 {
				p.user, p.slow = p.game.Side().Other(), 1
				if len(record.Gestures) > 0 {
					t.Fatalf("%q: it clicked after %v", opening, p.game.Moves())
				}
			}
			return p.look(w)
		}
		if _, games, err := run(t.Context(), host, 1); err != nil || host.Record().Restarts != 1 || !slices.Equal(games[0].Moves, p.game.Moves()) {
			t.Errorf("%q: games %v after %d restarts: %v", opening, games, host.Record().Restarts, err)
		}
	}
}

func TestButtonsBeginTheNextGame(t *testing.T) {
	for _, dialog := range []bool{false, true} {
		p := newProgram("")
		p.dialog = dialog
		host, overFor := p.host(), 0
		host.General.CanRestart, host.General.Buttons = false, true
		host.OnAwait = func(w sdk.Wait) (sdk.Board, error) {
			if p.game.Result().Over() {
				overFor++
			}
			if overFor > 2*giveUpTicks {
				overFor = 0
				_ = host.OnRestart()
			}
			return p.look(w)
		}
		outcome, games, err := run(t.Context(), host, 3)
		var want []sdk.Result
		for _, game := range p.finished {
			want = append(want, map[string]sdk.Result{game.Side.String(): sdk.Won, game.Side.Other().String(): sdk.Lost, "draw": sdk.Ended}[game.Result])
		}
		if r := host.Record(); err != nil || outcome.End != sdk.Finished || len(games) != 3 || r.Restarts != 0 || !slices.Equal(r.Results, want) {
			t.Errorf("%+v with the results %v, not %v: %v", outcome, r.Results, want, err)
		}
	}
}

func TestLeavesABoardThatNeverRestsOrIsStruckThrough(t *testing.T) {
	struck, _ := sdk.ParseGrid("????? BBBB. ..... ..... .....")
	for _, board := range []sdk.Board{{State: sdk.Moving}, {Grid: struck}} {
		p := newProgram("")
		host := p.host()
		host.OnAwait = func(w sdk.Wait) (sdk.Board, error) {
			if host.Record().Restarts == 0 {
				return board, nil
			}
			return p.look(w)
		}
		if _, games, err := run(t.Context(), host, 1); err != nil || len(games) != 1 || host.Record().Restarts != 1 {
			t.Errorf("games %v after %d restarts: %v", games, host.Record().Restarts, err)
		}
	}
}

func TestADialogThatTheBoardDoesNotExplain(t *testing.T) {
	p := newProgram("")
	host := p.host()
	host.OnAwait = func(w sdk.Wait) (sdk.Board, error) {
		if p.game.Len() >= 4 && host.Record().Restarts == 0 {
			return sdk.Board{State: sdk.Dialog}, nil
		}
		return p.look(w)
	}
	if _, games, err := run(t.Context(), host, 1); err != nil || len(games) != 1 || !slices.Equal(games[0].Moves, p.game.Moves()) {
		t.Errorf("games %v: %v", games, err)
	}
}

func TestASlowOpponentIsWaitedFor(t *testing.T) {
	p := newProgram("")
	p.slow = 200
	host := p.host()
	if _, games, err := run(t.Context(), host, 1); err != nil || host.Record().Misses > 0 || !slices.Equal(games[0].Moves, p.game.Moves()) {
		t.Errorf("games %v with %d misses: %v", games, host.Record().Misses, err)
	}
}

func TestMisses(t *testing.T) {
	for deaf, want := range map[int]sdk.End{2: sdk.Finished, 99: sdk.LostBoard} {
		p := newProgram("")
		p.deaf = deaf
		host := p.host()
		outcome, _, err := run(t.Context(), host, 1)
		if r := host.Record(); err != nil || outcome.End != want || r.Misses != min(deaf, maxTries) || r.Gestures[2].Pace <= r.Gestures[0].Pace {
			t.Errorf("%+v with %d misses: %v", outcome, r.Misses, err)
		}
	}
}

func TestANewGameInMidPlayIsNoticed(t *testing.T) {
	p := newProgram("")
	host, wiped := p.host(), false
	host.OnAwait = func(w sdk.Wait) (sdk.Board, error) {
		if p.game.Len() >= 4 && !wiped {
			wiped, p.userMark = true, other(p.userMark)
			_ = host.OnRestart()
		}
		return p.look(w)
	}
	if _, games, err := run(t.Context(), host, 1); err != nil || games[0].Side != rules.White || !slices.Equal(games[0].Moves, p.game.Moves()) {
		t.Errorf("games %v: %v", games, err)
	}
}

func TestABoardThatIsNoGameIsNotClicked(t *testing.T) {
	grid, _ := sdk.ParseGrid("AAA.. ..... A.A.. ..... .....")
	host := newProgram("").host()
	host.OnAwait = func(sdk.Wait) (sdk.Board, error) { return sdk.Board{Grid: grid}, nil }
	if outcome, _, err := run(t.Context(), host, 1); err != nil || outcome.End != sdk.LostBoard || len(host.Record().Gestures) > 0 {
		t.Errorf("%+v after %d clicks: %v", outcome, len(host.Record().Gestures), err)
	}
}

func TestAnIllegibleEmptyPointIsNoStone(t *testing.T) {
	for _, opening := range []string{"", "f6", "f6 g7", "f6 g7 e7"} {
		for _, user := range []rules.Stone{rules.Black, rules.White} {
			for from := range 12 {
				p := newProgram(opening)
				p.user, p.slow = user, 4
				host := p.host()
				host.OnAwait = p.lookWithASmudge(from)
				_, games, err := run(t.Context(), host, 1)
				if err != nil || len(games) != 1 || games[0].Side != user || len(games[0].Moves) != p.game.Len() || host.Record().Misses > 0 {
					t.Fatalf("%q as %v, illegible from look %d: got %v, want %v: %v", opening, user, from, games, p.game.Moves(), err)
				}
			}
		}
	}
}

func TestADryRunSuggestsEachMoveOnce(t *testing.T) {
	p := newProgram("")
	host := p.host()
	host.General.DryRun, host.MaxMoves = true, 3
	host.OnAwait = func(w sdk.Wait) (sdk.Board, error) {
		p.slow = 2
		if p.looks%20 == 19 { // the person plays elsewhere
			p.play(sdk.Cell{X: p.looks / 10})
		}
		return p.look(w)
	}
	if _, _, err := run(t.Context(), host, 1); !errors.Is(err, sdktest.ErrLimit) || host.Record().Misses != 0 || p.game.Len() != 4 {
		t.Errorf("%d misses after %d moves: %v", host.Record().Misses, p.game.Len(), err)
	}
}

// The stone under our first click is then theirs, and nothing on the screen says so.
func TestTheOpponentTakesOurFirstPoint(t *testing.T) {
	for _, opening := range []string{"", "f6", "f6 g7", "f6 g7 e7"} {
		for _, marker := range []bool{false, true} {
			for from := 0; from < 25; from += 3 {
				p := newProgram(opening)
				p.user, p.slow, p.marker = p.game.Side().Other(), 1000, marker
				host := p.host()
				click := host.OnAct
				host.OnAct = func(g sdk.Gesture) error {
					if p.slow > 1 {
						p.slow, p.thought = 1, 0
						p.play(g.Cells[0])
						return nil
					}
					return click(g)
				}
				host.OnAwait = p.lookWithASmudge(from)
				outcome, games, err := run(t.Context(), host, 1)
				if marker && outcome.End == sdk.LostBoard {
					continue // of two illegible cells, either may be their move
				}
				if err != nil || len(games) != 1 || games[0].Side != p.user || len(games[0].Moves) != p.game.Len() {
					t.Errorf("%q, marker %v, illegible from look %d: got %v, want %v as %v: %v", opening, marker, from, games, p.game.Moves(), p.user, err)
				}
			}
		}
	}
}
