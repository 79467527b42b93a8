package screen

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/solver"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

func grid(t *testing.T, rows string) sdk.Grid {
	t.Helper()
	g, err := sdk.ParseGrid(rows)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestNamesOfPlainTiles(t *testing.T) {
	for _, c := range []struct {
		about         string
		mines         int
		reading, want string
	}{
		{"a new field in two shades", 2, "abab baba", "#### ####"},
		{"the commoner look is the open one", 1, "aaaaa aa111 aa1bb aa1bb", "00000 00111 001## 001##"},
		{"two shades of each", 1, "abab ba11 ab1c ba1d", "0000 0011 001# 001#"},
		{"a flag", 1, "aaaa aa11 aa1Q aa1b", "0000 0011 001F 001#"},
		{"no area is open", 2, "1aaa aaaa", "1### ####"},
		{"too many mines around a number", 1, "2aaa aaaa", "no layout"},
		{"an unknown cell", 1, "1a?a aaaa", "cannot be read"},
		{"a nine", 1, "9aaa aaaa", "cannot be read"},
	} {
		seen, err := name(grid(t, c.reading), rules.Field{Mines: c.mines}, nil)
		got := strings.Join(strings.Fields(seen.String()), " ")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.about, got, c.want)
		}
	}
}

func TestReadingsThatPlayCannotLeadTo(t *testing.T) {
	last, err := name(grid(t, "a1bbb 11bbb bbbbb bbbbb"), rules.Field{Mines: 4}, nil)
	if err == nil {
		last, err = name(grid(t, "aa1bb aa1bb 111bb bbbbb"), rules.Field{Mines: 4}, nil)
	}
	if err != nil || last.Count('0') != 4 {
		t.Fatalf("%v\n%v", err, last.Grid)
	}
	for reading, want := range map[string]string{
		"aa1bb aa1bb 111bb bbbba": "the 0 at 4,3 has not opened its neighbours",
		"aa1bb aa1bb 112bb bbbbb": "the number at 2,2 has changed",
	} {
		if _, err := name(grid(t, reading), last.Field, &last); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %q", reading, err, want)
		}
	}
}

func TestTheNumberOfMines(t *testing.T) {
	for _, c := range []struct {
		config, side int
		counter      string
		want         int
	}{{0, 9, "", 10}, {0, 9, "33", 35}, {0, 9, "2/35", 35}, {20, 9, "33", 20}, {0, 7, "", 0}, {49, 7, "", 0}} {
		reading := sdk.Grid{Cols: c.side, Rows: c.side, Pieces: append(slices.Repeat([]sdk.Piece{'a'}, c.side*c.side-2), 'A', 'A')}
		got, err := Settings{Mines: c.config}.minesOf(sdk.Position{Grid: reading, Options: map[string]string{"mines": c.counter}})
		if got != c.want || (err != nil) != (c.want == 0) {
			t.Errorf("%+v: got %d and %v", c, got, err)
		}
	}
}

// A fake is a host with a game of 9×9 on its screen.
type fake struct {
	*sdktest.Host
	game    *rules.Game
	blast   sdk.Cell
	mines   int
	results []sdk.Result
	// cover, if set, changes what is seen of a game that is over, until escape is pressed.
	cover   func(*sdk.Board)
	escaped bool
}

func newFake(mines int) *fake {
	f := &fake{mines: mines}
	f.Host = &sdktest.Host{
		General:   sdk.Setup{CanRestart: true},
		Installed: []sdk.Solver{{Name: "safest", New: func() sdk.Engine { return &solver.Safest{} }}},
		OnAwait:   f.await, OnAct: f.act, OnRestart: f.begin,
		OnPress: func(string) error { f.escaped = true; return nil },
	}
	_ = f.begin()
	return f
}

func (f *fake) begin() error {
	f.game, f.escaped = rules.NewGame(9, 9, f.mines, false, uint64(len(f.results))), false
	return nil
}

func (f *fake) await(sdk.Wait) (sdk.Board, error) {
	board := sdk.Board{Grid: f.game.Clone()}
	for i, p := range board.Grid.Pieces {
		if look, ok := map[sdk.Piece]sdk.Piece{rules.Closed: 'a', '0': 'b', rules.Flagged: 'A'}[p]; ok {
			board.Grid.Pieces[i] = look
		}
	}
	if f.game.Lost {
		board.Grid.Set(f.blast, 'B')
	}
	if f.game.Over() && f.cover != nil && !f.escaped {
		f.cover(&board)
	}
	return board, nil
}

func (f *fake) act(g sdk.Gesture) error {
	for _, c := range g.Cells {
		switch {
		case f.game.Cleared():
			return errors.New("a click came after the win")
		case f.game.Lost: // only a wrong number of mines loses in mid-turn
			continue
		case g.Right:
			f.game.Set(c, rules.Closed+rules.Flagged-f.game.At(c))
			continue
		}
		f.game.Open(c)
		if f.blast = c; f.game.Lost {
			f.results = append(f.results, sdk.Lost)
		} else if f.game.Cleared() {
			f.results = append(f.results, sdk.Won)
		}
	}
	return nil
}

func (f *fake) run(t *testing.T, s Settings) (sdk.Outcome, sdktest.Record) {
	t.Helper()
	outcome, err := Run(t.Context(), f, s)
	if err != nil {
		t.Fatal(err)
	}
	return outcome, f.Record()
}

func TestResultsAreTheGamesOwn(t *testing.T) {
	for about, cover := range map[string]func(*sdk.Board){
		"in plain sight": nil,
		"under a dialog": func(b *sdk.Board) { *b = sdk.Board{State: sdk.Dialog} },
	} {
		f := newFake(14)
		f.cover = cover
		_, r := f.run(t, Settings{Mines: 14, Games: 100})
		if !slices.Equal(r.Results, f.results) || !slices.Contains(r.Results, sdk.Won) || !slices.Contains(r.Results, sdk.Lost) || r.Misses > 0 {
			t.Errorf("%s: counted %v with %d misses, but the games were %v", about, r.Results, r.Misses, f.results)
		}
	}
}

func TestAnEndThatIsNeverSeenIsNotMiscounted(t *testing.T) {
	f := newFake(14)
	f.cover, f.OnPress = func(b *sdk.Board) { b.State, b.Grid = sdk.Unreadable, sdk.Grid{} }, nil
	_, r := f.run(t, Settings{Mines: 14, Games: 100})
	if !slices.EqualFunc(r.Results, f.results, func(got, want sdk.Result) bool { return got == want || got == sdk.Ended }) {
		t.Errorf("counted %v, but the games were %v", r.Results, f.results)
	}
}

func TestACellThatCannotBeReadEndsAGameWithNoVerdict(t *testing.T) {
	f := newFake(10)
	f.OnAwait = func(wait sdk.Wait) (sdk.Board, error) {
		board, err := f.await(wait)
		if i := slices.Index(board.Grid.Pieces, '3'); i >= 0 && !f.game.Over() {
			board.Grid.Pieces[i] = sdk.Unknown
		}
		return board, err
	}
	_, r := f.run(t, Settings{Games: 20})
	if judged := slices.DeleteFunc(slices.Clone(r.Results), func(r sdk.Result) bool { return r == sdk.Ended }); !slices.Equal(judged, f.results) || len(r.Said) == 0 {
		t.Errorf("counted %v and said %q, but the finished games were %v", r.Results, r.Said, f.results)
	}
}

func TestAPausedGameIsWaitedFor(t *testing.T) {
	f, looks := newFake(20), 0
	f.OnAwait = func(wait sdk.Wait) (sdk.Board, error) {
		if looks++; looks > 1 && looks < 10*patientWaits {
			return sdk.Board{State: sdk.Unreadable}, nil
		}
		return f.await(wait)
	}
	f.game.Opening = true
	f.game.Open(sdk.Cell{X: 4, Y: 4})
	if _, r := f.run(t, Settings{Mines: 20, Games: 1}); looks < 10*patientWaits || !slices.Equal(r.Results, f.results) || r.Restarts > 0 {
		t.Errorf("counted %v after %d restarts, but the game was %v", r.Results, r.Restarts, f.results)
	}
}

func TestFlagsAreSetOnlyIfAskedAndAble(t *testing.T) {
	rightClicks := func(r sdktest.Record) int {
		return len(slices.DeleteFunc(r.Gestures, func(g sdk.Gesture) bool { return !g.Right }))
	}
	if _, r := newFake(10).run(t, Settings{Games: 3}); rightClicks(r) > 0 {
		t.Error("flags were set by default")
	}
	f := newFake(10)
	if _, r := f.run(t, Settings{Games: 3, Flags: true}); rightClicks(r) == 0 || !slices.Equal(r.Results, f.results) {
		t.Errorf("%d right clicks, and the results %v", rightClicks(r), r.Results)
	}
	f = newFake(10)
	f.OnAct = func(g sdk.Gesture) error {
		if g.Right {
			return errors.ErrUnsupported
		}
		return f.act(g)
	}
	if _, r := f.run(t, Settings{Games: 3, Flags: true}); rightClicks(r) != 1 || len(r.Said) != 1 || !slices.Equal(r.Results, f.results) {
		t.Errorf("with no right button it said %q, and counted %v", r.Said, r.Results)
	}
}

func TestAWrongFlagIsNotBelieved(t *testing.T) {
	f := newFake(10)
	f.game.Open(sdk.Cell{})
	for i, p := range f.game.Pieces {
		if c := f.game.Cell(i); p == rules.Closed && !f.game.Mined(c) && i%3 == 0 {
			f.game.Set(c, rules.Flagged)
		}
	}
	if _, r := f.run(t, Settings{Games: 1}); !slices.Equal(r.Results, f.results) || len(r.Said) > 0 {
		t.Errorf("counted %v and said %q, but the game was %v", r.Results, r.Said, f.results)
	}
}

func TestAFlagThatCannotBeRemovedIsPointedOut(t *testing.T) {
	f := newFake(10)
	f.game.Set(sdk.Cell{}, rules.Flagged)
	f.OnAct = func(sdk.Gesture) error { return errors.ErrUnsupported }
	if _, err := Run(t.Context(), f, Settings{}); err == nil || !strings.Contains(err.Error(), "the flag at 0,0 is in the way") {
		t.Errorf("got %v", err)
	}
}

func TestAWrongNumberOfMinesIsPointedOut(t *testing.T) {
	_, r := newFake(14).run(t, Settings{Mines: 12, Games: 40})
	if !slices.ContainsFunc(r.Said, func(line string) bool { return strings.Contains(line, "Does the field have 12 mines?") }) {
		t.Errorf("it said %q", r.Said)
	}
}

func TestTheRunEndsWhenItCannotGoOn(t *testing.T) {
	f := newFake(10)
	f.General.CanRestart = false
	if outcome, r := f.run(t, Settings{}); outcome.End != "" || len(r.Results) != 1 {
		t.Errorf("with no restart: %+v after %v", outcome, r.Results)
	}
	f = newFake(10)
	f.OnAct = nil
	if outcome, r := f.run(t, Settings{}); outcome.End != sdk.LostBoard || r.Moves > 0 {
		t.Errorf("with a deaf game: %+v after %d moves", outcome, r.Moves)
	}
	f = newFake(10)
	f.General.DryRun = true
	if outcome, r := f.run(t, Settings{}); !strings.HasPrefix(outcome.Reason, "dry run") || r.Moves != 1 || len(r.View.Chances) != 81 {
		t.Errorf("in a dry run: %+v after %d moves, with %d chances", outcome, r.Moves, len(r.View.Chances))
	}
}
