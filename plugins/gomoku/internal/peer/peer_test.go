package peer

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

// An end is a Match under test.
type end struct {
	*Match
	t *testing.T
}

func options(t *testing.T) Options {
	return Options{Grace: time.Hour, Timeout: time.Hour, Resume: true, Store: autosave.Store{Dir: t.TempDir()}}
}

func start(t *testing.T, mode match.Mode, address, secret string, opts Options) end {
	t.Helper()
	return startWith(t, match.Spec{Mode: mode, Terms: match.Terms{Size: 15}, Address: address, Secret: secret}, opts)
}

func startWith(t *testing.T, spec match.Spec, opts Options) end {
	t.Helper()
	m, err := Start(t.Context(), new(sdktest.Host), spec, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return end{m, t}
}

func (e end) has(moves string) {
	e.t.Helper()
	testrig.Eventually(e.t, "the moves "+moves, func() bool {
		s := e.State()
		return s.Number > 0 && s.Record().MoveString() == moves
	})
}

func (e end) play(name string) {
	e.t.Helper()
	step, _ := match.ParseStep(name, 15)
	e.do(referee.Action{Verb: referee.Play, Steps: []match.Step{step}})
}

func (e end) do(a referee.Action) {
	e.t.Helper()
	if err := e.Do(match.Player, a); err != nil {
		e.t.Fatal(err)
	}
}

func (e end) ends(kind EndingKind, reason string) {
	e.t.Helper()
	testrig.Eventually(e.t, "the end", func() bool { return e.Ending() != nil })
	if got := e.Ending(); got.Kind != kind || !strings.Contains(got.Reason, reason) {
		e.t.Fatalf("it ended as %+v, not as %s with %q", got, kind, reason)
	}
}

// A terminal is the other end, typed by the test.
type terminal struct {
	net.Conn
	t     *testing.T
	lines *bufio.Scanner
}

func newTerminal(t *testing.T, conn net.Conn, err error) terminal {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(testrig.Patience))
	return terminal{conn, t, bufio.NewScanner(conn)}
}

func (e end) dial() terminal {
	e.t.Helper()
	conn, err := net.Dial("tcp", e.State().Link.Addresses[0])
	term := newTerminal(e.t, conn, err)
	term.talk("< GOMOKU 1")
	return term
}

// talk sends the steps that begin with ">", and expects lines that start as those with "<" do.
func (c terminal) talk(steps ...string) terminal {
	c.t.Helper()
	for _, step := range steps {
		if step[0] == '>' {
			fmt.Fprintln(c, step[2:])
			continue
		}
		got := "#"
		for strings.HasPrefix(got, "#") {
			got = "EOF"
			if c.lines.Scan() {
				got = c.lines.Text()
			}
		}
		if !strings.HasPrefix(got, step[2:]) {
			c.t.Fatalf("got %q, want %q", got, step[2:])
		}
	}
	return c
}

func TestStrangersTakeNoSeat(t *testing.T) {
	server := start(t, match.Server, ":0", "a b", options(t))
	for line, code := range map[string]string{
		"GET / HTTP/1.1":                  "syntax",
		"\x00\xff\x1b[2J":                 "syntax",
		"MOVE h8":                         "syntax",
		strings.Repeat("x", 3*maxLine):    "too-long",
		"HELLO 2 secret=a%20b":            "version",
		"HELLO 1":                         "secret",
		"HELLO 1 secret=a%20b ping=-1":    "syntax",
		"HELLO 1 secret=a%20b seat=../x":  "syntax",
		"HELLO 1 secret=a%20b resume=yes": "unknown-seat",
	} {
		server.dial().talk("> "+line, "< ERROR "+code, "< EOF").Close()
	}
	first := server.dial()
	for range maxPending {
		server.dial()
	}
	first.talk("< ERROR idle", "< EOF")
	if s := server.State(); s.Number != 0 || s.Folder != "" {
		t.Fatalf("a stranger left a mark: %+v", s)
	}
	client := server.dial().talk("> HELLO 1 secret=a%20b", "< WELCOME 1 rule=freestyle size=15 seat=", "< GAME 1 white")
	server.dial().talk("> HELLO 1 secret=a%20b", "< ERROR seat-taken", "< EOF")
	server.play("h8")
	client.talk("< MOVE h8")
}

func TestOnlyAPromiseToPingMakesSilenceFatal(t *testing.T) {
	opts := options(t)
	opts.Timeout = 500 * time.Millisecond
	server := start(t, match.Server, ":0", "", opts)
	server.dial().talk("> HELLO 1 seat=me ping=10", "< WELCOME", "< GAME", "< EOF")
	slow := server.dial().talk("> HELLO 1 seat=me", "< WELCOME", "< GAME")
	server.dial().talk("< ERROR idle", "< EOF")
	slow.talk("> PING", "< PONG")
}

func TestMistakesChangeNothing(t *testing.T) {
	server := start(t, match.Server, ":0", "", options(t))
	client := server.dial().talk("> HELLO 1 seat=me", "< WELCOME", "< GAME 1 white", "> h8", "< ERROR out-of-turn")
	server.play("h8")
	client.talk("< MOVE h8",
		"> move H8", "< ERROR illegal-move move 2 (h8): the point is taken",
		"> z20", "< ERROR illegal-move", "> MOVE", "< ERROR syntax", "> what", "< ERROR syntax",
		"> AGAIN", "< ERROR not-now", "> AGREE", "< ERROR not-now", "> END white five 1", "< ERROR syntax")
	fmt.Fprint(client, "MOVE h1") // all that arrives of h12
	client.Close()
	testrig.Eventually(t, "the cut", func() bool { return server.State().Link.Phase == match.Down })
	server.dial().talk("> HELLO 1", "< ERROR seat-taken")
	server.dial().talk("> HELLO 1 seat=me", "< WELCOME", "< GAME 1 white h8", "> h12", "> RESIGN", "< END black resignation 2")
	server.has("h8h12")
}

func TestACutAfterTheLastMove(t *testing.T) {
	opts := options(t)
	server := start(t, match.Server, ":0", "", opts)
	client := server.dial().talk("> HELLO 1 seat=me", "< WELCOME", "< GAME")
	for i := 1; i < 5; i++ {
		server.play(fmt.Sprint("a", i))
		client.talk("< MOVE", fmt.Sprint("> b", i), "> PING", "< PONG")
	}
	server.play("a5")
	server.Close()

	server = start(t, match.Server, ":0", "", opts)
	client = server.dial().talk("> HELLO 1 seat=me resume=yes", "< WELCOME", "< GAME 1 white a1 b1 a2 b2 a3 b3 a4 b4 a5", "< END black five 9")
	if s := server.State(); s.Settled() || len(s.Finished) != 1 || server.Do(match.Player, referee.Action{Verb: referee.Rematch}) == nil {
		t.Fatalf("before the client agrees, the state is %+v", s)
	}
	client.talk("> AGAIN", "> PING", "< PONG")
	server.do(referee.Action{Verb: referee.Rematch})
	client.talk("< AGAIN", "< GAME 2 black", "> BYE", "< BYE", "< EOF")
	server.ends(Abandoned, "left in the middle")
}

func TestAnOldSaveHoldsNoSeatButCanBeClaimed(t *testing.T) {
	for hello, game := range map[string]string{"HELLO 1": "", "HELLO 1 seat=me": "h8"} {
		opts := options(t)
		server := start(t, match.Server, ":0", "", opts)
		server.dial().talk("> HELLO 1 seat=me", "< WELCOME").Close()
		server.play("h8")
		server.Close()
		if err := os.Chtimes(server.State().Folder, time.Time{}, time.Now().Add(-2*opts.Grace)); err != nil {
			t.Fatal(err)
		}
		server = start(t, match.Server, ":0", "", opts)
		server.dial().talk("> "+hello, "< WELCOME")
		server.has(game)
	}
}

func TestAPeerWithNoOptionsIsSentNone(t *testing.T) {
	server := start(t, match.Server, ":0", "", options(t))
	client := server.dial().talk("> HELLO 1", "< WELCOME", "< GAME 1 white")
	server.play("h8")
	client.talk("< MOVE h8", "> OFFER draw", "< ERROR syntax OFFER needs can=offers")
	if err := server.Do(match.Player, referee.Action{Verb: referee.Offer, Offer: match.Draw}); err == nil || !strings.Contains(err.Error(), "cannot take offers") {
		t.Errorf("an offer gives %v", err)
	}
	client.talk("> RESIGN", "< END black resignation 1", "> PING", "< PONG")
}

func TestSwap2ClocksAndOffersByHand(t *testing.T) {
	terms := match.Terms{Size: 15, Swap2: true, Clock: match.TimeControl{Base: time.Hour}}
	server := startWith(t, match.Spec{Mode: match.Server, Terms: terms, Address: ":0"}, options(t))
	server.dial().talk("> HELLO 1 can=clock", "< ERROR option this match needs swap2, which your program lacks", "< EOF")
	if s := server.State(); s.Number != 0 || s.Link.Lacks != "swap2" {
		t.Fatalf("the state is %+v, with the link %+v", s, s.Link)
	}
	client := server.dial().talk("> HELLO 1 can=swap2,clock,offers", "< WELCOME 1 rule=freestyle size=15 opening=swap2 clock=1h seat=",
		"< GAME 1 white", "< STATUS at=0.0 server=3600000 client=3600000")
	for _, point := range []string{"a1", "b2", "c3"} {
		server.play(point)
		client.talk("< MOVE "+point, "< STATUS")
	}
	client.talk("> d4", "< ERROR illegal-move the choice is among", "> CHOOSE black", "< STATUS at=0.4")
	server.play("d4")
	client.talk("< MOVE d4", "< STATUS", "> e5", "< STATUS", "> OFFER takeback", "< STATUS at=0.6")
	server.do(referee.Action{Verb: referee.Accept})
	client.talk("< GAME 1 white a1 b2 c3 black d4 takebacks=1", "< STATUS at=1.5", "> MOVE f6 at=0.5", "> OFFER draw at=1.5", "< STATUS at=1.5")
	server.do(referee.Action{Verb: referee.Accept})
	client.talk("< END draw decision 5")
}

// fakeServer starts a client, and returns it with a way to take its next connection.
func fakeServer(t *testing.T) (client end, accept func(steps ...string) terminal) {
	t.Helper()
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ln.Close() })
	return start(t, match.Client, ln.Addr().String(), "", options(t)), func(steps ...string) terminal {
		t.Helper()
		conn, err := ln.Accept()
		return newTerminal(t, conn, err).talk("> GOMOKU 1", "< HELLO 1 ping=").talk(steps...)
	}
}

const welcome = "> WELCOME 1 rule=renju size=15"

func TestTheClientRepeatsAMoveThatWasLost(t *testing.T) {
	client, accept := fakeServer(t)
	accept().Close()
	server := accept(welcome, "> GAME 1 white h8")
	client.has("h8")
	client.play("i9")
	server.Close()
	accept(welcome, "> GAME 1 white h8", "< MOVE i9").Close()
	server = accept(welcome, "> GAME 1 white h8 i9 h9", "> MOVE a1", "< ERROR out-of-turn")
	client.play("a2")
	// The server resigned while that move was on its way, so the move does not count.
	server.talk("< MOVE a2", "> END white resignation 3", "< AGREE", "> BYE", "< BYE").Close()
	client.ends(Parted, "goodbye")
	if s := client.State(); s.Spec.Rule != rules.Renju || len(s.Finished[0].Moves) != 3 || s.Finished[0].Result != "white" {
		t.Errorf("the state is %+v", s)
	}
}

func TestTheClientChecksTheServer(t *testing.T) {
	for _, tt := range []struct {
		kind   EndingKind
		reason string
		steps  []string
	}{
		{Refused, "not a gomoku server", []string{"> SSH-2.0"}},
		{Refused, "version", []string{"> WELCOME 2", "> GAME 1 white"}},
		{Refused, "caro", []string{"> WELCOME 1 rule=caro size=15", "> GAME 1 white"}},
		{Refused, "not 99x99", []string{"> WELCOME 1 rule=renju size=99", "> GAME 1 white"}},
		{Abandoned, "not \"black\"", []string{welcome, "> GAME 1 black"}},
		{Abandoned, "we have 0 moves, not 2", []string{welcome, "> GAME 1 white h8 a1"}},
		{Abandoned, "the boards differ", []string{welcome, "> GAME 1 white h8 a1 takebacks=1"}},
		{Abandoned, "does not show", []string{welcome, "> GAME 1 white h8", "> END black time 1"}},
		{Abandoned, "does not show", []string{welcome, "> GAME 1 white h8", "> END draw decision 1"}},
		{Abandoned, "taken", []string{welcome, "> GAME 1 white h8 h8"}},
		{Abandoned, "does not show", []string{welcome, "> GAME 1 white h8", "> END black five 1", "< ERROR disagree"}},
		{Abandoned, "does not show", []string{welcome, "> GAME 1 white h8", "> END black resignation 1"}},
	} {
		client, accept := fakeServer(t)
		server := accept(tt.steps...)
		client.ends(tt.kind, tt.reason)
		server.Close()
	}
}

func TestAClientWithAStaleGameJoinsAfresh(t *testing.T) {
	opts := options(t)
	server := start(t, match.Server, ":0", "", options(t))
	address := server.State().Link.Addresses[0]
	client := start(t, match.Client, address, "", opts)
	server.has("")
	server.play("h8")
	client.has("h8")
	client.Close()
	server.Close()

	server, client = start(t, match.Server, address, "", options(t)), start(t, match.Client, address, "", opts)
	server.has("")
	server.play("a1")
	client.has("a1")
}

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]string{
		" host ": "host:7015", "7000": "127.0.0.1:7000", ":7000": "127.0.0.1:7000", "::1": "[::1]:7015", "[::1]:9": "[::1]:9",
		"host:": "", "host:70000": "", "http://host:80": "", "a b": "",
	} {
		if got, _ := ParseAddress(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// FuzzLines feeds lines to both ends, which must stay within the rules whatever they hear.
func FuzzLines(f *testing.F) {
	f.Add("GAME 1 white h8\nMOVE a1\nEND white resignation 1\nAGAIN\nGAME 2 black\nBYE")
	f.Add("h8\nRESIGN\nAGREE\nERROR\nPING")
	f.Add("OFFER takeback at=0.0\nSTATUS offer=draw by=server\nACCEPT\nGAME 1 white h8 a1 takebacks=1")
	f.Fuzz(func(t *testing.T, lines string) {
		for _, mode := range []match.Mode{match.Server, match.Client} {
			m := &Match{mode: mode, can: allAbilities, stop: func() {}}
			_ = m.begin(match.Spec{Mode: mode, Terms: match.Terms{Rule: rules.Renju, Size: 15}})
			m.referee.Amend(func(rec *match.Match) { *rec = rec.Next() })
			for line := range strings.Lines(lines) {
				if msg := parse(line); msg.verb != "" && m.ending == nil {
					_ = m.receive(msg)
				}
			}
			rec := m.referee.Match()
			if _, turns := rec.History(); slices.ContainsFunc(turns, func(t match.Turn) bool { return t.Role == match.Player }) {
				t.Fatalf("the peer played the %s's stones in %s", mode, rec.Record().MoveString())
			}
		}
	})
}
