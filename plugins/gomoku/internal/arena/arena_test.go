package arena

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

// anywhere plays any legal point, or fails where fails says so.
func anywhere(name string, allowed time.Duration, fails func(rules.Position) bool) sdk.Solver {
	return sdk.Solver{Game: "gomoku", Name: name, Time: allowed, Solve: func(_ context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
		p, err := rules.FromSDK(pos)
		if err != nil || fails(p) {
			return nil, errors.New("a bad day")
		}
		time.Sleep(time.Microsecond)
		legal := slices.Collect(p.Legal())
		return []sdk.Move{{Cells: []sdk.Cell{legal[budget.Seed*2654435761%uint64(len(legal))]}}}, nil
	}}
}

func newHost() *sdktest.Host {
	return &sdktest.Host{Installed: []sdk.Solver{
		classic.Part,
		anywhere("weak", time.Hour, func(rules.Position) bool { return false }),
		anywhere("slow", time.Nanosecond, func(p rules.Position) bool { return p.Side == rules.Black }),
		anywhere("broken", time.Hour, func(rules.Position) bool { return true }),
	}}
}

func contest(games int, opponent string) Contest {
	return Contest{Terms: match.Terms{Size: 11}, Games: games, Opponent: sdk.UseSolver(opponent)}
}

func play(t *testing.T, host *sdktest.Host, s Settings, c Contest) (details, sdk.Outcome, error) {
	t.Helper()
	s.Save = sdk.Path(t.TempDir())
	outcome, err := s.Run(t.Context(), host, c)
	var d details
	if err := json.Unmarshal(host.Record().Details, &d); err != nil {
		t.Fatal(err)
	}
	return d, outcome, err
}

func TestEachOpeningIsPlayedFromBothSides(t *testing.T) {
	host, file := newHost(), sdk.Path(testrig.WriteFile(t, "openings.txt", "\ufeff# two\r\n0,0, 1,-1\r\n\r\nA1 b2\r\n"))
	d, _, err := play(t, host, Settings{Openings: file, Parallel: 3}, contest(6, "weak"))
	if s := d.Arena; err != nil || s.Won != 6 || s.Pairs[4] != 3 || s.EloLow > 200 || s.EloHigh != 1200 || s.Opponent.Overruns != 0 {
		t.Fatalf("got %+v and %v", s, err)
	}
	saved, err := os.ReadFile(d.Arena.File)
	if err != nil {
		t.Fatal(err)
	}
	for i, game := range d.Games {
		rec, n, err := record.Parse(saved, record.Options{Index: i})
		if err != nil || n != 6 || !slices.Equal(rec.Game.Moves(), game.Moves) || strings.HasPrefix(rec.Black, "classic") != (i%2 == 0) {
			t.Errorf("game %d of %d in the file is %+v: %v", i, n, rec, err)
		}
		if want := []sdk.Cell{{X: 6, Y: 4}, {X: 1, Y: 9}}[i/2%2]; game.Moves[1] != want || (game.Side == rules.Black) != (i%2 == 0) {
			t.Errorf("game %d is %+v", i, game)
		}
	}
	if alone, _, _ := play(t, newHost(), Settings{Openings: file}, contest(6, "weak")); !reflect.DeepEqual(alone.Games, d.Games) {
		t.Error("one game at a time gives other games")
	}
	if r := host.Record(); r.View.Done != 6 || r.View.Total != 6 || !strings.Contains(r.Said[0], "won 6, lost 0") {
		t.Errorf("the user saw %+v and %q", r.View, r.Said)
	}
}

func TestForfeitsAndOverrunsAreCountedApart(t *testing.T) {
	d, _, err := play(t, newHost(), Settings{DrawAfter: 6}, contest(4, "slow"))
	if s := d.Arena; err != nil || s.Won != 0 || s.Drawn != 2 || s.Opponent.Forfeits != 2 || s.Opponent.Overruns != 4 || s.Pairs != [5]int{} {
		t.Errorf("got %+v and %v", s, err)
	}
	d, _, err = play(t, newHost(), Settings{}, contest(100, "broken"))
	if err == nil || !strings.Contains(err.Error(), "a bad day") || len(d.Games) != maxForfeits {
		t.Errorf("got %v after %d games", err, len(d.Games))
	}
}

func TestSwap2WithAClock(t *testing.T) {
	host, c := newHost(), contest(2, "first")
	c.Swap2, c.Clock = true, match.TimeControl{Base: time.Hour}
	host.Installed = append(host.Installed, sdk.Solver{Name: "first", Solve: func(_ context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
		p, err := rules.FromSDK(pos)
		if budget.Time < time.Minute {
			err = errors.New("it was not given its share of the clock")
		}
		if swap2.Asked(pos, &p) && swap2.Placed(&p) > 0 {
			return []sdk.Move{swap2.Answer(&p, nil)}, err
		}
		return []sdk.Move{{Cells: slices.Collect(p.Legal())[:1]}}, err
	}})
	// The opponent takes black when it chooses, and the player, which knows nothing of Swap2, takes white.
	d, _, err := play(t, host, Settings{}, c)
	if err != nil || d.Arena.Won != 2 || d.Games[0].Side != rules.White || d.Games[1].Side != rules.White || d.Games[1].Moves[2] != (sdk.Cell{X: 2}) {
		t.Errorf("got %+v and %v", d, err)
	}
}

func TestSequentialTestEndsTheRun(t *testing.T) {
	c := contest(1000, "weak")
	for _, want := range []string{"elo1", "elo0"} {
		d, outcome, err := play(t, newHost(), Settings{Parallel: 2, SPRT: &SPRT{Elo1: 50}}, c)
		if err != nil || !strings.HasSuffix(outcome.Reason, want) || len(d.Games) > 40 {
			t.Errorf("got %+v and %v after %d games", outcome, err, len(d.Games))
		}
		c.Player, c.Opponent = c.Opponent, c.Player
	}
}

func TestRestartedPluginGoesOn(t *testing.T) {
	before, after := newHost(), newHost()
	if _, _, err := play(t, before, Settings{}, contest(3, "weak")); err != nil {
		t.Fatal(err)
	}
	after.General.Details = before.Record().Details
	d, _, err := play(t, after, Settings{}, contest(4, "weak"))
	saved, _ := os.ReadFile(d.Arena.File)
	if _, n, _ := record.Parse(saved, record.Options{}); err != nil || n != 4 || d.Arena.Pairs[4] != 2 {
		t.Errorf("got %+v and %v, with %d games saved", d.Arena, err, n)
	}
}

func TestBadOpenings(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "no opening",
		"0,0\n1,2, 3":        "line 2: 3 numbers",
		"0,0, 1.5,2":         `"1.5"`,
		"0,0, 0,0":           "taken",
		"9,0":                "off the board",
		"a1b1a2b2a3b3a4b4a5": "over",
	} {
		s := Settings{Openings: sdk.Path(testrig.WriteFile(t, "openings.txt", text))}
		if err := s.Check(contest(2, "")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzOpenings(f *testing.F) {
	f.Add("0,0, -1,2\r\nf6g7 # two\n")
	f.Fuzz(func(t *testing.T, text string) {
		games, err := parseOpenings(text, contest(2, ""))
		if (err == nil) == (len(games) == 0) || slices.ContainsFunc(games, func(g *rules.Game) bool { return g.Size() != 11 || g.Result().Over() }) {
			t.Errorf("got %v and %v", games, err)
		}
	})
}

// The statistics are held to simulated matches, in which one opening in three decides both games.
func TestStatisticsKeepTheirPromises(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pair := func(chance float64) (halves int) {
		for range 2 {
			if random.Float64() < chance {
				halves += 2
			}
		}
		return []int{halves, halves, 2}[random.IntN(3)]
	}
	const trials, chance, truth = 1000, 0.65, 0.6
	covered, falselyBetter := 0, 0
	for range trials {
		var pairs, even [5]int
		for range 50 {
			pairs[pair(chance)]++
		}
		if low, high := estimateOf(pairs).interval(float64(pairs[2]+2*pairs[4]) / 100); low < truth && truth < high {
			covered++
		}
		accepted := ""
		for accepted == "" {
			even[pair(0.5)]++
			accepted = (&SPRT{Elo1: 30}).evaluate(estimateOf(even)).Accepted
		}
		if accepted == "elo1" {
			falselyBetter++
		}
	}
	if math.Abs(float64(covered)/trials-0.95) > 0.025 || falselyBetter > 0.07*trials || elo(0.76) != 200 {
		t.Errorf("of %d, the interval held the truth in %d and the test erred in %d", trials, covered, falselyBetter)
	}
}
