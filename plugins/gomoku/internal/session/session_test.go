package session

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

const size = 9

// firstFree is a solver that plays the first legal point in reading order.
var firstFree = sdk.Solver{Name: "first", Solve: func(_ context.Context, pos sdk.Position, _ sdk.Budget) ([]sdk.Move, error) {
	p, err := rules.FromSDK(pos)
	if err != nil {
		return nil, err
	}
	return []sdk.Move{{Cells: slices.Collect(p.Legal())[:1]}}, nil
}}

// newHost returns a host with no think delay. The first solver is the config's own.
func newHost(solvers ...sdk.Solver) *sdktest.Host {
	return &sdktest.Host{General: sdk.Setup{Think: &sdk.Span{}}, Installed: append(solvers, firstFree, classic.Part)}
}

func config(player, opponent string) Config {
	return Config{
		Spec:   match.Spec{Mode: match.Local, Terms: match.Terms{Size: size}},
		Player: sdk.UseSolver(player), Opponent: sdk.UseSolver(opponent),
		Link: peer.Options{Grace: time.Minute, Timeout: time.Minute},
	}
}

// A fixture is a Session whose Run has been started.
type fixture struct {
	*Session
	t       *testing.T
	stop    context.CancelFunc
	ended   chan struct{}
	outcome sdk.Outcome
	err     error
}

func start(t *testing.T, host sdk.Host, cfg Config) *fixture {
	ctx, stop := context.WithCancel(t.Context())
	f := &fixture{Session: New(host, cfg), t: t, stop: stop, ended: make(chan struct{})}
	go func() {
		defer close(f.ended)
		f.outcome, f.err = f.Run(ctx)
	}()
	t.Cleanup(f.interrupt)
	return f
}

func (f *fixture) interrupt() {
	f.stop()
	<-f.ended
}

// await returns the first snapshot that meets the condition.
func (f *fixture) await(what string, condition func(*Snapshot) bool) *Snapshot {
	f.t.Helper()
	for ended := false; ; {
		snapshot, newer := f.Watch()
		if snapshot != nil && condition(snapshot) {
			return snapshot
		}
		if ended {
			f.t.Fatalf("the run ended before %s: %+v, %v", what, f.outcome, f.err)
		}
		select {
		case <-newer:
		case <-f.ended:
			ended = true
		case <-time.After(time.Minute):
			f.t.Fatalf("timed out before %s, at %+v", what, snapshot)
		}
	}
}

// awaitMoves waits for the game to be a move string.
func (f *fixture) awaitMoves(moves string) *Snapshot {
	f.t.Helper()
	return f.await("the game was "+moves, func(s *Snapshot) bool { return s.Record().MoveString() == moves })
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) refuses(err error, want string) {
	f.t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		f.t.Errorf("got %v, want %q", err, want)
	}
}

func (f *fixture) play(ply int, point string) error {
	step, _ := match.ParseStep(point, size)
	return f.Play(f.t.Context(), ply, step)
}

func (f *fixture) do(verb referee.Verb) error { return f.Do(f.t.Context(), referee.Action{Verb: verb}) }

// open opens a record as the page does.
func (f *fixture) open(text string, rule rules.Rule) {
	f.t.Helper()
	rec, _, err := record.Parse([]byte(text), record.Options{Rule: rule, Size: size})
	f.must(err)
	m, _, err := match.FromRecord(rec)
	f.must(err)
	f.must(f.Open(f.t.Context(), m))
}

func (f *fixture) wantEnd(end sdk.End, reason string) {
	f.t.Helper()
	<-f.ended
	if f.err != nil || f.outcome.End != end || !strings.Contains(f.outcome.Reason, reason) {
		f.t.Errorf("it ended with %+v and %v, want %s and %q", f.outcome, f.err, end, reason)
	}
}

func listed(t *testing.T, host *sdktest.Host) []match.Played {
	t.Helper()
	var details report.Details
	if err := json.Unmarshal(host.Record().Details, &details); err != nil {
		t.Fatal(err)
	}
	return details.Games
}

func TestSolversPlayTheirGamesWithSidesInTurn(t *testing.T) {
	host, cfg := newHost(), config("classic", "solver")
	cfg.Games = new(3)
	start(t, host, cfg).wantEnd(sdk.Finished, "won 3, lost 0, drew 0")
	moves, games := 0, listed(t, host)
	for i, game := range games {
		moves += len(game.Moves)
		if (game.Side == rules.Black) != (i%2 == 0) || game.By != rules.Five {
			t.Errorf("game %d is %+v", i+1, game)
		}
	}
	if r := host.Record(); len(games) != 3 || r.Moves != moves || len(r.Said) != 4 || r.View.Status != "black wins by five" {
		t.Errorf("for %d games of %d moves the host got %+v", len(games), moves, r)
	}
}

func TestAPersonPlaysUndoesResignsAndQuits(t *testing.T) {
	host, ctx := newHost(), t.Context()
	f := start(t, host, config(match.Human, "solver"))
	f.must(f.play(0, "e5"))
	f.awaitMoves("e5a9")
	f.refuses(f.play(0, "e6"), "not your turn")
	f.refuses(f.play(2, "a9"), "taken")
	f.refuses(f.do(referee.Rematch), "not over")
	f.must(f.do(referee.Undo))
	f.awaitMoves("")
	f.must(f.do(referee.Redo))
	f.awaitMoves("e5a9")
	f.must(f.do(referee.Resign))
	f.must(f.do(referee.Rematch))
	if s := f.awaitMoves("a9"); s.Number != 2 || s.Spec.Side != rules.White || s.Score() != (match.Score{Lost: 1}) {
		t.Errorf("the rematch is %+v", s)
	}
	f.must(f.Quit(ctx))
	f.wantEnd(sdk.Stopped, "quit")
	f.refuses(f.do(referee.Undo), "has ended")
	if s, _ := f.Watch(); !s.Last || len(listed(t, host)) != 1 || host.Record().Moves != 3 {
		t.Errorf("the last snapshot is %+v, and the host got %+v", s, host.Record())
	}
}

func TestUndoingAResultTakesItOffTheSummary(t *testing.T) {
	host := newHost()
	f := start(t, host, config(match.Human, match.Human))
	f.must(f.do(referee.Resign))
	f.await("the result", func(s *Snapshot) bool { return s.Settled() })
	f.must(f.do(referee.Undo))
	s := f.await("the undo", func(s *Snapshot) bool { return !s.Settled() })
	if games := listed(t, host); len(games) != 0 || s.Score() != (match.Score{}) {
		t.Errorf("the summary lists %+v, and the score is %v", games, s.Score())
	}
}

func TestUndoCancelsTheSearch(t *testing.T) {
	asked, cancelled := make(chan struct{}), make(chan struct{})
	f := start(t, newHost(sdk.Solver{Name: "slow", Solve: func(ctx context.Context, pos sdk.Position, b sdk.Budget) ([]sdk.Move, error) {
		close(asked)
		<-ctx.Done()
		close(cancelled)
		return firstFree.Solve(ctx, pos, b)
	}}), config(match.Human, "solver"))
	f.must(f.play(0, "e5"))
	<-asked
	f.await("the search", func(s *Snapshot) bool { return s.Thinking })
	f.refuses(f.play(1, "e6"), "not your turn")
	f.must(f.do(referee.Undo))
	<-cancelled
	f.must(f.Quit(t.Context()))
	f.wantEnd(sdk.Stopped, "quit")
	f.awaitMoves("")
}

func TestAnIllegalAnswerEndsTheRun(t *testing.T) {
	f := start(t, newHost(sdk.Solver{Name: "stubborn", Solve: func(context.Context, sdk.Position, sdk.Budget) ([]sdk.Move, error) {
		return []sdk.Move{{Cells: []sdk.Cell{{}}}}, nil
	}}), config("solver", "solver"))
	<-f.ended
	f.refuses(f.err, "stubborn gave no legal move")
}

func TestThePageStartsAndLoadsMatches(t *testing.T) {
	f, ctx := start(t, newHost(), config(match.Human, "solver")), t.Context()
	spec := match.Spec{Mode: match.Local, Terms: match.Terms{Rule: rules.Renju, Size: size}, Side: rules.White, Opponent: match.Seat{Solver: "missing"}}
	f.refuses(f.Start(ctx, spec), "no solver")
	spec.Opponent.Solver = "classic"
	f.must(f.Start(ctx, spec))
	if s := f.awaitMoves("e5"); s.Spec != spec || len(s.Solvers) != 2 {
		t.Errorf("the new match is %+v", s)
	}
	f.open("a9b9", rules.Standard)
	if s := f.awaitMoves("a9b9"); s.Thinking || s.Spec.Side != rules.Black || s.Spec.Rule != rules.Standard {
		t.Errorf("the person did not get the next move of the record: %+v", s)
	}
}

func TestAnInterruptedGameIsOfferedAndResumed(t *testing.T) {
	cfg := config(match.Human, "solver")
	cfg.Link.Store = autosave.Store{Dir: t.TempDir()}
	f := start(t, newHost(), cfg)
	f.must(f.play(0, "e5"))
	f.awaitMoves("e5a9")
	f.interrupt()

	f = start(t, newHost(), cfg)
	offers := f.awaitMoves("").Resumable
	if len(offers) != 1 || offers[0].Moves != 2 {
		t.Fatalf("the offers are %+v", offers)
	}
	f.must(f.Resume(t.Context(), offers[0].Name))
	f.must(f.play(2, "e6"))
	f.awaitMoves("e5a9e6b9")
	f.interrupt()

	cfg.ResumeLocal = true
	start(t, newHost(), cfg).awaitMoves("e5a9e6b9")
}

func TestAMatchIsOfferedOnceItsRunHasEnded(t *testing.T) {
	cfg := config(match.Human, "solver")
	cfg.Link.Store = autosave.Store{Dir: t.TempDir()}
	first := start(t, newHost(), cfg)
	first.must(first.play(0, "e5"))
	first.awaitMoves("e5a9")
	second := start(t, newHost(), cfg)
	if offers := second.FindResumable(t.Context()); len(offers) != 0 {
		t.Fatalf("it offers %+v, which another run holds", offers)
	}
	first.interrupt()
	if offers := second.FindResumable(t.Context()); len(offers) != 1 || offers[0].Moves != 2 {
		t.Fatalf("the offers are %+v", offers)
	}
	second.await("the offer", func(s *Snapshot) bool { return len(s.Resumable) == 1 })
}

func TestARestartedPluginListsTheGamesThatTheHostMissed(t *testing.T) {
	host, cfg := newHost(), config("classic", "solver")
	cfg.Games, cfg.Link.Store = new(3), autosave.Store{Dir: t.TempDir()}
	f := start(t, host, cfg)
	f.wantEnd(sdk.Finished, "won 3")
	last, _ := f.Watch()

	again := newHost()
	again.General.Restarts = 1
	again.General.Details, _ = json.Marshal(report.NewDetails(listed(t, host)[:1], last.Folder))
	start(t, again, cfg).wantEnd(sdk.Finished, "won 3")
	if games, moves := listed(t, again), again.Record().Moves; len(games) != 3 || moves != 0 {
		t.Errorf("it lists %d games, after %d more moves", len(games), moves)
	}
}

func TestHintAndHeatMap(t *testing.T) {
	f, ctx := start(t, newHost(), config(match.Human, match.Human)), t.Context()
	f.must(f.play(0, "a9"))
	f.must(f.play(1, "e5"))
	line := f.awaitMoves("a9e5").Game.Moves()
	for ply, want := range []sdk.Cell{{}, {X: 1}} {
		if hint, err := f.Hint(ctx, line[:ply]); err != nil || hint.Solver != "first" || hint.Moves[0].Cells[0] != want {
			t.Errorf("after %d moves the hint is %+v: %v", ply, hint, err)
		}
	}
	_, err := f.Hint(ctx, append(line, line[0]))
	f.refuses(err, "taken")
	heat, err := f.HeatMap(ctx, line)
	if err != nil || len(heat.Rest) == 0 || slices.ContainsFunc(heat.Rest, func(m sdk.Move) bool { return m.Cells[0] == heat.Moves[0].Cells[0] }) {
		t.Errorf("the heat map is %+v: %v", heat, err)
	}
}

func TestAHintAnswersASwap2Choice(t *testing.T) {
	takesBlack := sdk.Solver{Name: "black", Solve: func(ctx context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
		if p, err := rules.FromSDK(pos); err == nil && swap2.Asked(pos, &p) {
			return []sdk.Move{swap2.Answer(&p, nil)}, nil
		}
		return firstFree.Solve(ctx, pos, budget)
	}}
	for want, host := range map[match.Choice]*sdktest.Host{match.TakeBlack: newHost(takesBlack), match.TakeWhite: newHost()} {
		cfg := config(match.Human, match.Human)
		cfg.Spec.Swap2 = true
		f := start(t, host, cfg)
		hints := func(line []sdk.Cell, choice match.Choice) {
			t.Helper()
			if hint, err := f.Hint(t.Context(), line); err != nil || hint.Choice != choice || len(hint.Moves) == 0 {
				t.Errorf("after %v the hint is %+v, want %q: %v", line, hint, choice, err)
			}
		}
		for ply, point := range []string{"c3", "d4", "e3"} {
			f.must(f.play(ply, point))
		}
		line := f.awaitMoves("c3d4e3").Game.Moves()
		hints(line, want)
		hints(line[:2], "")
		f.must(f.play(3, "white"))
		f.await("the choice was made", func(s *Snapshot) bool { return len(s.Choices) == 1 })
		hints(line, "")
	}
}

// connect starts a server and its client on loopback, and waits until they are linked.
func connect(t *testing.T, server, client Config) (s, c *fixture) {
	server.Spec.Mode, server.Spec.Address = match.Server, "127.0.0.1:0"
	s = start(t, newHost(), server)
	client.Spec.Mode, client.Spec.Address = match.Client, s.await("it listened", func(*Snapshot) bool { return true }).Link.Addresses[0]
	c = start(t, newHost(), client)
	c.await("the first game", func(s *Snapshot) bool { return s.Number > 0 })
	return s, c
}

func TestSolversPlayOverTheNetworkAndPart(t *testing.T) {
	server, client := config("classic", ""), config("solver", "")
	server.Games, client.Games = new(2), new(2)
	s, c := connect(t, server, client)
	s.wantEnd(sdk.Finished, "won 2, lost 0")
	c.wantEnd(sdk.Finished, "won 0, lost 2")
}

func TestANetworkGameCannotBeEditedOrReplaced(t *testing.T) {
	s, c := connect(t, config(match.Human, ""), config(match.Human, ""))
	s.must(s.play(0, "e5"))
	c.awaitMoves("e5")
	s.refuses(s.do(referee.Undo), "over the network")
	c.refuses(c.Start(t.Context(), match.Spec{Mode: match.Local, Terms: match.Terms{Size: size}}), "leave the network game")
	c.must(c.Quit(t.Context()))
	c.wantEnd(sdk.Stopped, "quit")
	s.wantEnd(sdk.LostPeer, "left in the middle")
}

func TestASolverDeclinesAnOffer(t *testing.T) {
	for human := range 2 {
		configs := []Config{config("solver", ""), config("solver", "")}
		configs[human] = config(match.Human, "")
		s, c := connect(t, configs[0], configs[1])
		f := []*fixture{s, c}[human]
		f.await("its turn", func(s *Snapshot) bool { return s.Number > 0 && s.Turn().Role == match.Player })
		f.must(f.Do(t.Context(), referee.Action{Verb: referee.Offer, Offer: match.Draw}))
		f.await("the answer", func(s *Snapshot) bool { return s.Offer.Declined })
	}
}

// A meteredHost counts the games that the tallies list, over all tallies.
type meteredHost struct {
	*sdktest.Host
	games atomic.Int64
}

func (h *meteredHost) Count(ctx context.Context, tally sdk.Tally) error {
	if details, ok := tally.Details.(report.Details); ok {
		h.games.Add(int64(len(details.Games)))
	}
	return h.Host.Count(ctx, tally)
}

func TestALongRunSendsEachGameAFewTimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const games = 300
		host := &meteredHost{Host: newHost()}
		f := start(t, host, config(match.Human, match.Human))
		resign := func(n int) {
			for range n {
				f.must(errors.Join(f.do(referee.Resign), f.do(referee.Rematch)))
			}
		}
		resign(games)
		time.Sleep(time.Minute) // on the test's fake clock
		if n, sent := len(listed(t, host.Host)), host.games.Load(); n != games || sent > 10*games {
			t.Errorf("an idle run lists %d of %d games, after sending %d", n, games, sent)
		}
		resign(3)
		f.interrupt()
		if n := len(listed(t, host.Host)); n != games+3 {
			t.Errorf("a stopped run lists %d of %d games", n, games+3)
		}
	})
}
