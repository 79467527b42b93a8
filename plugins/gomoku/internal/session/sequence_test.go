package session

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

var sequences = flag.Int("sequences", defaultSequences(), "random sequences for local matches, and as many for network matches")

// defaultSequences gives the race detector fewer, as it makes each four times as slow.
func defaultSequences() int {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return 250
	}
	return 1000
}

const sequenceLength = 30

// A sequence is one seeded run of what people and machines can do to a match.
type sequence struct {
	*rand.Rand
	t    *testing.T
	wire *wire
}

// forEachSeed runs a test for each seed, on a fake clock.
func forEachSeed(t *testing.T, test func(sequence)) {
	if _, err := os.Stat("/dev/shm"); err == nil {
		t.Setenv("GOTMPDIR", "/dev/shm") // every step waits for its autosave to reach the disk
	}
	for seed := range *sequences {
		now := time.Now()
		passed := t.Run(fmt.Sprint(seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				time.Sleep(time.Until(now) + time.Minute) // past the dates that the system gives files
				q := sequence{rand.New(rand.NewPCG(uint64(seed), 0)), t, new(wire)}
				t.Cleanup(q.wire.cut)
				test(q)
			})
		})
		if !passed {
			return
		}
	}
}

func pick[T any](q sequence, choices ...T) T { return choices[q.IntN(len(choices))] }

func (q sequence) terms() match.Terms {
	clock := pick(q, match.TimeControl{}, match.TimeControl{Base: 3 * time.Second}, match.TimeControl{Base: time.Minute, Increment: time.Second})
	return match.Terms{Rule: pick(q, rules.Freestyle, rules.Renju), Size: size, Swap2: q.IntN(3) == 0, Clock: clock}
}

func wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// graded plays as firstFree does, and has levels.
type graded struct {
	Level string `yaml:"level"`
}

func (*graded) Solve(ctx context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
	return firstFree.Solve(ctx, pos, budget)
}

// A machine is one person's computer, whose autosaves outlive its runs.
type machine struct {
	*fixture
	q   sequence
	cfg Config
	// fromPage is the match that the person sets up on the page, if the config has another.
	fromPage *match.Spec
}

func (q sequence) newMachine(spec match.Spec) *machine {
	m := &machine{q: q, cfg: config(match.Human, "solver")}
	m.cfg.Link = peer.Options{Grace: 24 * time.Hour, Timeout: 4 * time.Second, Resume: true, Store: autosave.Store{Dir: q.t.TempDir()}}
	m.cfg.Levels = map[string][]string{"graded": {"low", "high"}}
	if spec.Mode == match.Local || q.IntN(2) == 0 {
		m.fromPage, m.cfg.ResumeLocal = &spec, spec.Mode == match.Local
	} else {
		m.cfg.Spec = spec
	}
	m.boot()
	if spec.Mode == match.Local {
		m.must(m.Start(q.t.Context(), spec))
		synctest.Wait()
	}
	return m
}

// boot starts a run. A person who began a network match on the page takes it up there.
func (m *machine) boot() {
	host := newHost(sdk.Solver{Name: "graded", New: func() sdk.Engine { return &graded{"low"} }})
	host.General.Think = &sdk.Span{Min: time.Second, Max: time.Second}
	m.fixture = start(m.q.t, wiredHost{host, m.q.wire}, m.cfg)
	synctest.Wait()
	switch offers := m.now().Resumable; {
	case m.fromPage == nil || m.fromPage.Mode == match.Local:
	case len(offers) > 0:
		m.must(m.Resume(m.t.Context(), offers[0].Name))
	default:
		m.must(m.Start(m.t.Context(), *m.fromPage))
	}
	synctest.Wait()
}

func (m *machine) now() *Snapshot {
	m.t.Helper()
	snapshot, _ := m.Watch()
	if snapshot == nil {
		m.t.Fatalf("the run did not start: %v", m.err)
	}
	return snapshot
}

// kill ends the run, and takes back whatever it writes on its way out.
func (m *machine) kill() {
	paths, _ := filepath.Glob(filepath.Join(m.now().Folder, "game-*.sgf"))
	paths = append(paths[max(0, len(paths)-1):], filepath.Join(m.now().Folder, "checksums"))
	var contents [][]byte
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		contents = append(contents, data)
	}
	m.interrupt()
	for i, data := range contents {
		if data != nil {
			m.must(os.WriteFile(paths[i], data, 0o600))
		}
	}
}

// describe puts all that must survive into words, but for the clocks.
func describe(m match.Match) string {
	steps, _ := m.History()
	return fmt.Sprintf("%v, game %d, begun as %v; %v against %v; %v; steps %v, undone %v, result %+v",
		m.Spec.Terms, m.Number, m.Spec.Side, m.Spec.Player, m.Spec.Opponent, m.Score(), steps, m.Undone, m.Game.Result())
}

func clocks(m match.Match) [2]time.Duration {
	return [2]time.Duration{m.Left(match.Player, time.Now()), m.Left(match.Opponent, time.Now())}
}

// restart ends the run in the given way and starts another, which must have the same match. The clocks
// may get back what a crash has kept from the disk.
func (m *machine) restart(end func()) {
	m.t.Helper()
	was := m.now()
	wasLeft := clocks(was.Match)
	end()
	m.q.wire.cut()
	m.boot()
	is := m.now()
	if was.Number == 0 {
		return
	}
	if describe(is.Match) != describe(was.Match) || is.Offer != was.Offer || is.Again != was.Again || is.Resigning != was.Resigning {
		m.t.Fatalf("the match was\n%s\nand came back as\n%s", describe(was.Match), describe(is.Match))
	}
	for role, left := range clocks(is.Match) {
		if gain := left - wasLeft[role]; was.Spec.Mode != match.Client && (gain < 0 || gain > time.Second) {
			m.t.Fatalf("the clocks were %v, and came back as %v", wasLeft, clocks(is.Match))
		}
	}
}

// move makes a step if it is a person's turn here. Each colour keeps to a column for the most part, so
// that games are won.
func (m *machine) move() {
	m.t.Helper()
	s := m.now()
	if s.Number == 0 || s.Over() || s.Resigning || !s.Spec.HumanHere(s.Turn().Role) {
		return
	}
	legal := slices.Collect(s.Game.Position().Legal())
	step := match.Step{Cell: pick(m.q, legal...)}
	if i := slices.IndexFunc(legal, func(c sdk.Cell) bool { return c.X == 3*int(s.Game.Side()) }); i >= 0 && m.q.IntN(5) > 0 {
		step.Cell = legal[i]
	}
	if choices := s.Turn().Choices; choices != nil {
		step = match.Step{Choice: pick(m.q, choices...)}
	}
	m.must(m.Play(m.t.Context(), s.Game.Len(), step))
	synctest.Wait()
	if steps, _ := m.now().History(); len(steps) != s.Len()+1 || steps[s.Len()] != step {
		m.t.Fatalf("after %v the match is %s", step, describe(m.now().Match))
	}
}

// try does what a word such as "resign" or "offer-draw" says. A refusal must change nothing.
func (m *machine) try(word string) (done bool) {
	m.t.Helper()
	verb, kind, _ := strings.Cut(word, "-")
	was := m.now().Match
	err := m.Do(m.t.Context(), referee.Action{Verb: referee.Verb(verb), Offer: match.OfferKind(kind), Ply: m.q.IntN(was.Game.Len() + 1)})
	synctest.Wait()
	if err != nil && describe(m.now().Match) != describe(was) {
		m.t.Fatalf("%s was refused with %q, but changed the match to %s", word, err, describe(m.now().Match))
	}
	return err == nil
}

func (m *machine) quit() {
	m.must(m.Quit(m.t.Context()))
	synctest.Wait()
}

// comesBackFrom opens a saved file, which must give the match that was saved.
func (m *machine) comesBackFrom(saved match.Match) {
	m.t.Helper()
	m.open(string(saved.Record().SGF()), rules.Freestyle)
	synctest.Wait()
	m.must(os.Chtimes(m.now().Folder, time.Time{}, time.Now().Add(time.Microsecond))) // a real clock has moved since the last match was closed
	if is := m.now(); describe(is.Match) != describe(saved) || is.Clock.Left != saved.Clock.Left || is.Spec.Mode != match.Local {
		m.t.Fatalf("it saved\n%s\nand opened\n%s", describe(saved), describe(is.Match))
	}
}

func TestALocalMatchAlwaysComesBack(t *testing.T) {
	words := strings.Fields("move move move rally rally wait wait undo undo redo rewind resign rematch rematch save open quit kill restart")
	forEachSeed(t, func(q sequence) {
		seats := []match.Seat{{}, pick(q, match.Seat{}, match.Seat{Solver: "graded", Section: ownSection, Level: "high"}, match.Seat{Solver: "classic"})}
		first := q.IntN(2)
		m := q.newMachine(match.Spec{Mode: match.Local, Terms: q.terms(), Side: pick(q, rules.Black, rules.White), Player: seats[first], Opponent: seats[1-first]})
		saved := m.now().Match
		for range sequenceLength {
			word := pick(q, words...)
			q.t.Log(word)
			switch word {
			case "move":
				m.move()
			case "rally":
				for range 4 {
					m.move()
				}
			case "wait":
				wait(1300 * time.Millisecond)
			case "save":
				saved = m.now().Match
			case "open":
				m.comesBackFrom(saved)
			case "quit":
				m.restart(m.quit)
			case "kill":
				m.restart(m.kill)
			case "restart":
				m.restart(m.interrupt)
			default:
				m.try(word)
			}
			wait(time.Millisecond) // so that no two saves have the same date
		}
	})
}

// A pairing is a server and its client.
type pairing struct {
	sequence
	ends [2]*machine
	// resigned is the last game that a person has resigned.
	resigned int
	// lagged says that time has passed with lines held up.
	lagged bool
}

// heal lets the ends reach each other, and a ping pass.
func (p *pairing) heal() {
	if p.lagged {
		p.wire.drain()
		wait(time.Second)
	}
	p.wire.drain()
	p.lagged = false
	for range 10 {
		if p.ends[0].now().Link.Phase == match.Up && p.ends[1].now().Link.Phase == match.Up {
			return
		}
		wait(500 * time.Millisecond)
		p.wire.drain()
	}
}

// converge heals the link. Both ends must then have the same match, with nothing lost that either had.
func (p *pairing) converge() {
	p.t.Helper()
	was := [2]*Snapshot{p.ends[0].now(), p.ends[1].now()}
	p.heal()
	server, client := p.ends[0].now(), p.ends[1].now()
	if server.Link.Phase != match.Up || client.Link.Phase != match.Up {
		p.t.Fatalf("the link is not up: the server has %+v, and the client %+v", server.LinkEnding, client.LinkEnding)
	}
	mirrored := client.Match
	mirrored.Spec.Side, mirrored.Before.Won, mirrored.Before.Lost = client.Spec.Side.Other(), client.Before.Lost, client.Before.Won
	if client.Offer.Kind != "" {
		mirrored.Offer.By = client.Offer.By.Other()
	}
	sameGames := slices.EqualFunc(server.Finished, client.Finished, func(s, c match.Played) bool {
		return s.Result == c.Result && s.By == c.By && s.Side == c.Side.Other() && slices.Equal(s.Moves, c.Moves)
	})
	if describe(server.Match) != describe(mirrored) || server.Offer != mirrored.Offer || !sameGames || server.Settled() != server.Over() || server.Again != client.Link.TheyAgain {
		p.t.Fatalf("the server has\n%s\n%+v\nand the client\n%s\n%+v", describe(server.Match), server.Offer, describe(client.Match), client.Offer)
	}
	if s, c := clocks(server.Match), clocks(client.Match); !near(s[0], c[1]) || !near(s[1], c[0]) || server.Clock.Running() != client.Clock.Running() {
		p.t.Fatalf("the server's clocks are %v, and the client's %v", s, c)
	}
	if len(server.Finished) < p.resigned || match.ScoreOf(server.Finished) != server.Score() {
		p.t.Fatalf("game %d was resigned, and the match is %s after %d games", p.resigned, describe(server.Match), len(server.Finished))
	}
	steps, _ := server.History()
	for _, s := range was {
		had, _ := s.History()
		overtaken := server.Number > s.Number || server.Takebacks > s.Takebacks || server.Over() && !server.Game.Result().OnBoard()
		if !overtaken && !slices.Equal(had, steps[:min(len(had), len(steps))]) {
			p.t.Fatalf("the %v had %v, and now the game is %v", s.Spec.Mode, had, steps)
		}
	}
}

// near allows for the millisecond that each step of a sequence takes.
func near(server, client time.Duration) bool {
	return (server - client).Abs() <= sequenceLength*time.Millisecond
}

// part lets a person quit. The other end is told, and has the same games.
func (p *pairing) part(leaver *machine) {
	p.converge()
	leaver.try(pick(p.sequence, "resign", "rematch"))
	leaver.quit()
	p.wire.drain()
	server, client := p.ends[0].now(), p.ends[1].now()
	if !leaver.now().Last || server.LinkEnding == nil || client.LinkEnding == nil || len(server.Finished) != len(client.Finished) {
		p.t.Fatalf("the server ends with %+v after %d games, and the client with %+v after %d", server.LinkEnding, len(server.Finished), client.LinkEnding, len(client.Finished))
	}
	for _, m := range p.ends {
		saved := m.now().Match
		m.interrupt()
		if m.boot(); m.now().Number > 0 {
			p.t.Fatalf("a match that was left has come back: %s", describe(m.now().Match))
		}
		m.comesBackFrom(saved)
	}
}

var plainServer = match.Spec{Mode: match.Server, Terms: match.Terms{Size: size}, Address: "127.0.0.1:7015"}

// newPairing links plainServer and its client.
func newPairing(t *testing.T) *pairing {
	p := &pairing{sequence: sequence{rand.New(rand.NewPCG(0, 0)), t, new(wire)}}
	t.Cleanup(p.wire.cut)
	p.ends[0] = p.newMachine(plainServer)
	p.ends[1] = p.newMachine(match.Spec{Mode: match.Client, Terms: plainServer.Terms, Address: plainServer.Address})
	p.converge()
	return p
}

func TestHostingWithOtherSettingsLosesNoMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, spec := newPairing(t), plainServer
		server, client := p.ends[0], p.ends[1]
		server.move()
		p.converge()
		first := describe(server.now().Match)

		spec.Rule = rules.Renju
		server.interrupt()
		client.interrupt()
		for _, m := range p.ends {
			m.cfg.Spec, m.fromPage = m.now().Spec, nil
		}
		server.cfg.Spec = spec
		server.boot()
		client.boot()
		p.heal()
		if s := client.now(); s.Spec.Rule != rules.Renju || s.Len() != 0 || s.Link.Phase != match.Up {
			t.Fatalf("the second match is %s", describe(s.Match))
		}
		server.quit()
		p.wire.drain()
		for _, m := range p.ends {
			m.interrupt()
			m.cfg.Spec, m.fromPage = match.Spec{Mode: match.Local, Terms: spec.Terms}, &spec
			m.boot()
		}
		if p.converge(); describe(server.now().Match) != first {
			t.Errorf("the match was\n%s\nand came back as\n%s", first, describe(server.now().Match))
		}
	})
}

func TestAClientThatQuitsUnheardGetsItsSeatBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPairing(t)
		server, client := p.ends[0], p.ends[1]
		server.move()
		p.converge()
		p.wire.cut()
		client.restart(func() {
			client.quit()
			client.wantEnd(sdk.Stopped, "quit")
		})
		p.converge()
		client.move()
		p.converge()
		if s := server.now(); s.Number != 1 || s.Len() != 2 {
			t.Errorf("the match is %s", describe(s.Match))
		}
	})
}

func TestANetworkMatchAlwaysComesBackOnBothEnds(t *testing.T) {
	words := strings.Fields(`move move move move rally rally undo resign rematch rematch rematch offer-draw offer-takeback offer-takeback
		accept accept accept decline deliver deliver deliver converge converge wait wait cut kill restart quit`)
	forEachSeed(t, func(q sequence) {
		p := &pairing{sequence: q}
		p.ends[0] = q.newMachine(match.Spec{Mode: match.Server, Terms: q.terms(), Address: "127.0.0.1:7015", Secret: "word"})
		p.ends[1] = q.newMachine(match.Spec{Mode: match.Client, Terms: match.Terms{Size: 15}, Address: "127.0.0.1:7015", Secret: "word"})
		for range sequenceLength {
			word, end := pick(q, words...), q.IntN(2)
			q.t.Log(word, " ", end)
			switch m := p.ends[end]; word {
			case "move":
				m.move()
			case "rally":
				for i := range 6 {
					p.converge()
					p.ends[(end+i)%2].move()
				}
			case "deliver":
				q.wire.deliver(end, pick(q, 5, 20, 1000, 1000))
			case "converge":
				p.converge()
			case "wait":
				p.lagged = true
				wait(pick(q, 700*time.Millisecond, 5*time.Second)) // the longer is taken for a dead link
			case "cut":
				q.wire.cut()
			case "kill":
				m.restart(m.kill)
			case "restart":
				m.restart(m.interrupt)
			case "quit": // with a result that the other end has yet to hear of
				if s := m.now(); s.Resigning || s.Over() && !s.Agreed {
					p.lagged = true
					m.restart(func() {
						m.quit()
						wait(3 * time.Second)
						<-m.ended
					})
				}
			default:
				if m.try(word) && word == "resign" {
					p.resigned = max(p.resigned, m.now().Number)
				}
			}
			wait(time.Millisecond)
		}
		p.part(p.ends[q.IntN(2)])
	})
}
