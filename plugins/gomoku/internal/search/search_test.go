package search_test

import (
	"context"
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func engine(t testing.TB, settings string) *search.Solver {
	t.Helper()
	s := search.New()
	s.Memory = 2
	if err := sdk.DecodeSettings(s, settings, ""); err != nil {
		t.Fatal(err)
	}
	return s
}

// bothWaysUp returns the position after some moves, and its mirror image.
func bothWaysUp(t *testing.T, rule rules.Rule, moves string) []*rules.Position {
	t.Helper()
	rec, _, err := record.Parse([]byte(moves), record.Options{Rule: rule, Size: 15})
	if err != nil {
		t.Fatal(err)
	}
	cells := rec.Game.Moves()
	for i := range cells {
		cells[i].Y = 14 - cells[i].Y
	}
	mirrored, err := rules.NewGame(rule, 15, cells...)
	if err != nil {
		t.Fatal(err)
	}
	return []*rules.Position{rec.Game.Position(), mirrored.Position()}
}

func solve(t *testing.T, s sdk.Engine, text string) []sdk.Move {
	t.Helper()
	pos, err := sdk.ParsePosition(text)
	if err != nil {
		t.Fatal(err)
	}
	moves, err := s.Solve(t.Context(), pos, sdk.Budget{})
	if err != nil {
		t.Fatal(err)
	}
	return moves
}

func TestEveryLevelBlocksAFour(t *testing.T) {
	for _, pos := range bothWaysUp(t, rules.Freestyle, "h8h7i7g9h6g5g7i6g8f8f6e5f5j10i10i11k9h10j12l10") {
		// The position as reported, and then with a four for the opponent at each point that makes one.
		fours := 0
		for c := range pos.Legal() {
			next := *pos
			next.Board.Set(c, pos.Side.Other())
			threats := slices.DeleteFunc(slices.Collect(next.Legal()), func(c sdk.Cell) bool { return !next.Board.Wins(c, pos.Side.Other()) })
			if len(threats) != 1 || next.Over() || fours == 3 {
				continue
			}
			fours++
			for _, level := range search.Levels() {
				got := engine(t, "{nodes: 2000, level: "+level+"}").Analyse(t.Context(), &next, sdk.Budget{}, nil).Choices[0].Cell
				if got != threats[0] && !next.Board.Wins(got, pos.Side) {
					t.Errorf("%s plays %v, not %v\n%v", level, got, threats[0], next.Board.Grid())
				}
			}
		}
		if fours == 0 {
			t.Error("no four came up")
		}
	}
}

func TestStopsWhenTold(t *testing.T) {
	for _, pos := range bothWaysUp(t, rules.Renju, "h8g6f6g5f7g4h7g3g2a1") {
		ctx, stop := context.WithCancel(t.Context())
		var atStop int64
		found := engine(t, "{}").Analyse(ctx, pos, sdk.Budget{}, func(a search.Analysis) {
			if a.Choices[0].Depth >= 2 && atStop == 0 {
				atStop = a.Nodes
				stop()
			}
		})
		stop()
		if err := pos.Board.Check(found.Choices[0].Cell, pos.Side); err != nil || atStop == 0 || found.Nodes > atStop+300 {
			t.Errorf("told to stop at %d nodes, it went on to %d; its move: %v", atStop, found.Nodes, err)
		}
	}
}

func TestKeepsToItsTime(t *testing.T) {
	// Nothing but the time limits this search, so that it returns at all is the test.
	pos := bothWaysUp(t, rules.Standard, "c3d4e6")[0]
	if found := engine(t, "{threads: 3}").Analyse(t.Context(), pos, sdk.Budget{Time: 100 * time.Millisecond}, nil); len(found.Line) == 0 {
		t.Error("no move")
	}
}

func TestOnlyBlockIsForbidden(t *testing.T) {
	const position = `rule: renju
		side: black
		.........
		....X....
		....X....
		..XX.....
		.....O...
		......O..
		.......O.
		........O
		.........`
	best := solve(t, engine(t, "{nodes: 5000}"), position)[0]
	if best.Cells[0] == (sdk.Cell{X: 4, Y: 3}) || best.Terms["loss_in"] != 2 {
		t.Errorf("got %+v, want another point and a loss in 2", best)
	}
}

func TestNoWinWhereBlackIsLeftWithNoLegalPoint(t *testing.T) {
	// White's four leaves black only an overline to block with, and so no move at all.
	const position = `rule: renju
		side: white
		XXX.XXO
		OXOOXOX
		XOXOOXO
		OXXOXOX
		XOO.XXO`
	for _, move := range solve(t, engine(t, "{nodes: 500}"), position) {
		if move.Terms["win_in"] != 0 {
			t.Errorf("got %+v", move)
		}
	}
}

func TestOverlines(t *testing.T) {
	const rows = "\nside: black\nXXX.XX..\n........\nOOOO....\n........\n........"
	for rule, want := range map[string]sdk.Cell{"freestyle": {X: 3}, "standard": {X: 4, Y: 2}, "renju": {X: 4, Y: 2}} {
		if best := solve(t, engine(t, "{nodes: 500}"), "rule: "+rule+rows)[0]; best.Cells[0] != want {
			t.Errorf("%s: got %+v, want %v", rule, best, want)
		}
	}
}

func TestNoMoveOnceTheGameIsOver(t *testing.T) {
	if moves := solve(t, engine(t, "{}"), "XXXXX\nOOOO.\n.....\n.....\n....."); len(moves) != 0 {
		t.Errorf("got %v", moves)
	}
}

func TestAnswerIsRankedAndRepeatable(t *testing.T) {
	s := engine(t, "{nodes: 8000}")
	text := bothWaysUp(t, rules.Freestyle, "c3d4e6")[0].SDK().String()
	first := solve(t, s, text)
	solve(t, s, bothWaysUp(t, rules.Freestyle, "c3d4e6e5")[0].SDK().String())
	again := solve(t, s, text)
	again[0].Terms["ms"] = first[0].Terms["ms"]
	if !reflect.DeepEqual(first, again) {
		t.Errorf("first %v, then %v", first, again)
	}
	ranked := slices.IsSortedFunc(first, func(a, b sdk.Move) int { return int(b.Score - a.Score) })
	if best := first[0]; !ranked || len(first) < 4 || best.Terms["depth"] < 4 || best.Terms["nodes"] > 8200 || best.Line[0] != best.Cells[0] {
		t.Errorf("got %v", first)
	}
}

func TestBeatsClassicFromTheWorseSide(t *testing.T) {
	for rule, size := range map[rules.Rule]int{rules.Freestyle: 26, rules.Standard: 15, rules.Renju: 15} {
		game, err := rules.NewGame(rule, size, sdk.Cell{X: size - 4, Y: size - 4})
		if err != nil {
			t.Fatal(err)
		}
		players := map[rules.Stone]sdk.Engine{rules.Black: classic.New(), rules.White: engine(t, "{nodes: 3000}")}
		for !game.Result().Over() {
			if err := game.Play(solve(t, players[game.Side()], game.Position().SDK().String())[0].Cells[0]); err != nil {
				t.Fatal(err)
			}
		}
		if game.Result().Winner != rules.White {
			t.Errorf("%v: %v\n%v", rule, game.Result(), game.Position().Board.Grid())
		}
	}
}

func TestUnknownHeuristic(t *testing.T) {
	if err := sdk.DecodeSettings(search.New(), "without: [Futility, luck]", ""); err == nil || !strings.Contains(err.Error(), `"luck"`) {
		t.Errorf("got %v", err)
	}
}

// tactics returns the outside positions in which the mover wins within so many plies.
func tactics(t testing.TB, plies int) (all []*rules.Position) {
	file, err := os.Open(testrig.Data(t, "gomoku", "tactics.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var c struct {
			Moves []sdk.Cell
			Plies int `json:"win_in_plies"`
		}
		if err := lines.Decode(&c); err != nil {
			t.Fatal(err)
		}
		game, err := rules.NewGame(rules.Freestyle, 15, c.Moves...)
		if err != nil {
			t.Fatal(err)
		}
		if c.Plies <= plies {
			all = append(all, game.Position())
		}
	}
	return all
}

func TestFindsShortWins(t *testing.T) {
	s := engine(t, "{nodes: 50000, threads: 2}")
	for _, pos := range tactics(t, 9) {
		if best := s.Analyse(t.Context(), pos, sdk.Budget{}, nil).Choices[0]; best.WinIn <= 0 {
			t.Errorf("got %+v\n%v", best, pos.Board.Grid())
		}
	}
}

func BenchmarkTactics(b *testing.B) {
	positions := tactics(b, 1000)
	for name, without := range map[string][]string{"whole": nil, "without threes": {"threes"}, "without fours": {"fours"}} {
		b.Run(name, func(b *testing.B) {
			s := search.New()
			s.Without = without
			for b.Loop() {
				var proven, nodes, seconds float64
				for _, pos := range positions {
					s.Reset()
					found := s.Analyse(b.Context(), pos, sdk.Budget{Time: 500 * time.Millisecond}, nil)
					if found.Choices[0].WinIn > 0 {
						proven++
					}
					nodes, seconds = nodes+float64(found.Nodes), seconds+found.Time.Seconds()
				}
				b.ReportMetric(proven, "proven")
				b.ReportMetric(nodes/seconds, "nodes/s")
			}
		})
	}
}
