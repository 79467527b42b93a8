package gomoku_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestDemoEndsByItself(t *testing.T) {
	t.Parallel()
	p := testrig.Start(t, testrig.Gridpilot(t, "demo", "gomoku", "--json", "--set", "delays.think=0s", "--set", "solver.time=10ms", "--set", "limits.time=80s"))
	s := finish(t, p, 0, "finished")
	if len(s.Games) != 1 || s.Moves != len(s.Games[0].Moves) {
		t.Fatalf("the summary is %+v", s)
	}
	replay(t, s.Games[0], rules.Freestyle, 15)
}

func TestSolversAlternateAndASeedRepeatsThem(t *testing.T) {
	const config = "solver: classic\nseed: 5\ngomoku: {player: solver, rule: Renju, size: 11, games: 3}"
	u := newUser(t)
	first, second := u.run(config), u.run(config)
	a, b := finish(t, first, 0, "finished"), finish(t, second, 0, "finished")
	if len(a.Games) != 3 || len(u.saves()) != 6 || a.Autosave == b.Autosave {
		t.Fatalf("%d games, and the saves %v", len(a.Games), u.saves())
	}
	for i, g := range a.Games {
		replay(t, g, rules.Renju, 11)
		if g.Side != []string{"black", "white"}[i%2] || !slices.Equal(g.Moves, b.Games[i].Moves) {
			t.Errorf("game %d is %+v in one run and %+v in the other", i+1, g, b.Games[i])
		}
	}
}

func TestAnInterruptedGameIsResumedOrLoaded(t *testing.T) {
	const config = "solver: classic\ngomoku: {player: solver, resume: true}"
	u := newUser(t)
	if s := finish(t, u.run(config, "--set", "limits.moves=6"), 0, "limit"); s.Moves != 6 || len(s.Games) != 0 {
		t.Fatalf("the summary is %+v", s)
	}
	saved, err := os.ReadFile(u.saves()[0])
	if err != nil {
		t.Fatal(err)
	}
	loaded := newUser(t).run("solver: classic\ngomoku: {player: solver}", "--set", "gomoku.load="+testrig.WriteFile(t, "a.sgf", string(saved)))
	var openings [][]sdk.Cell
	for _, p := range []*testrig.Process{u.run(config), loaded} {
		s := finish(t, p, 0, "finished")
		if s.Moves != len(s.Games[0].Moves)-6 {
			t.Errorf("it made %d of the %d moves", s.Moves, len(s.Games[0].Moves))
		}
		openings = append(openings, s.Games[0].Moves[:6])
	}
	if !slices.Equal(openings[0], openings[1]) {
		t.Errorf("the openings are %v", openings)
	}
}

func TestSolveShowsTheRulesThatScored(t *testing.T) {
	cmd := testrig.Gridpilot(t, "solve", testrig.WriteFile(t, "a.yaml", "game: gomoku\nsolver: {use: classic, weights: {opp_five: 777777}}\ngomoku: {rule: standard}"), "--json")
	const rest = "\n.......\n.......\n.......\n.......\n\n"
	cmd.Stdin = strings.NewReader("xxx.xx." + rest + "rule: freestyle\nXXX.XX." + rest)
	p := testrig.Start(t, cmd)
	if p.Wait() != 0 {
		t.Fatal("solve failed")
	}
	answers := strings.Split(strings.TrimSpace(p.Stdout()), "\n")
	if len(answers) != 2 || strings.Contains(answers[0], "five") || !strings.Contains(answers[1], `{"cells":[[3,0]],"score":777777,"terms":{"opp_five":777777}}`) {
		t.Errorf("the answers are %q", answers)
	}
}

func TestABadRecordIsAnErrorInTheConfig(t *testing.T) {
	p := newUser(t).run("gomoku:\n  moves: h8 i9 h8\n")
	if p.Wait() != 2 {
		t.Error("the exit status is not 2")
	}
	p.Expect(`game.yaml:3.*move 3 \(h8\): the point is taken`)
}

func TestAReviewInTheTerminal(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.runFile(shipped("gomoku.yaml"), "--set", "gomoku.mode=review", "--set", "solver.nodes=3000", "--set", "solver.time=1m",
		"--set", "gomoku.load="+testrig.WriteFile(t, "game.txt", blunder))
	finish(t, p, 0, "finished")
	p.Expect(`8 +white +o1 +100% #+ +a5 .*decisive`)
	p.Expect("move 8, white's o1, lost the game; a5 was better")
	if saved, err := os.ReadFile(u.saves()[0]); err != nil || !strings.Contains(string(saved), "(;W[ak]C[Better than o1") {
		t.Errorf("it saved %q: %v", saved, err)
	}
}
