package peer

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
)

const (
	// helloTimeouts is how many times the link's timeout a newcomer has for typing HELLO.
	helloTimeouts = 2
	// pingsPerTimeout is how many of a client's pings must go missing for a link to be dead.
	pingsPerTimeout = 4
	// maxPending is how many connections may be waiting to say HELLO.
	maxPending = 32
)

var tokenForm = regexp.MustCompile(`^[\w-]{1,64}$`)

// pendingConns holds the connections that have not said HELLO. Past maxPending the oldest is
// closed, so that idle connections cannot keep the real client out.
type pendingConns struct {
	mu    sync.Mutex
	conns []*conn
}

func (l *pendingConns) add(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conns = append(l.conns, c)
	if len(l.conns) > maxPending {
		l.conns[0].fail(refuse(codeIdle, "too many connections are waiting"))
		l.conns = l.conns[1:]
	}
}

func (l *pendingConns) remove(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conns = slices.DeleteFunc(l.conns, func(other *conn) bool { return other == c })
}

func (m *Match) serve(ctx context.Context, ln net.Listener) {
	defer ln.Close()
	defer context.AfterFunc(ctx, func() { _ = ln.Close() })()
	var waiting pendingConns
	for ctx.Err() == nil {
		raw, err := ln.Accept()
		if err != nil { // such as a lack of file descriptors, which passes
			sleep(ctx, 100*time.Millisecond)
			continue
		}
		c := newConn(raw)
		waiting.add(c)
		m.workers.Go(func() {
			defer context.AfterFunc(ctx, c.close)()
			silence, err := m.handshake(c)
			waiting.remove(c)
			if err == nil {
				m.readLoop(c, silence)
			} else {
				slog.Debug("turned a connection away", "from", raw.RemoteAddr(), "why", err)
				c.fail(err)
			}
			<-c.closed
		})
	}
}

// handshake reads a HELLO and admits the connection. It returns how long the connection may then
// be silent, where zero is for ever.
func (m *Match) handshake(c *conn) (silence time.Duration, err error) {
	c.send("GOMOKU " + version + "\n# To play, type: HELLO " + version + needs(m.State().Spec.Terms).word())
	helloTimeout := helloTimeouts * m.opts.Timeout
	hello, err := c.read(time.Now().Add(helloTimeout))
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return 0, refuse(codeIdle, "no HELLO came within %v", helloTimeout)
	case err != nil:
		return 0, err
	case hello.verb != "HELLO":
		return 0, refuse(codeSyntax, "this is a gomoku server; begin with HELLO %s", version)
	case hello.word(0) != version:
		return 0, refuse(codeVersion, "this server speaks version %s of the protocol, not %.10q", version, hello.word(0))
	}
	if ping := hello.option("ping"); ping != "" {
		ms, err := strconv.ParseUint(ping, 10, 24)
		if err != nil || ms == 0 {
			return 0, refuse(codeSyntax, "ping is a number of milliseconds")
		}
		silence = pingsPerTimeout * time.Duration(ms) * time.Millisecond
	}
	return silence, m.update(func() error { return m.admit(c, hello) })
}

func secretsEqual(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// admit checks a HELLO's secret, seat and options, attaches c, and sends WELCOME and the game. It
// returns a refusal otherwise.
func (m *Match) admit(c *conn, hello message) error {
	token, can, spec := hello.option("seat"), hello.abilities(), m.spec()
	switch {
	case spec.Secret != "" && !secretsEqual(hello.option("secret"), spec.Secret):
		return refuse(codeSecret, "the secret is missing or wrong")
	case token != "" && !tokenForm.MatchString(token):
		return refuse(codeSyntax, "a seat is up to 64 letters and digits")
	}
	if m.referee.Match().Number == 0 && token != "" {
		m.resumeIf(func(s *autosave.Save) bool { return secretsEqual(token, s.Info.Token) })
	}
	begun, lacks := m.referee.Match().Number > 0, slices.DeleteFunc(needs(spec.Terms), can.has)
	switch {
	case begun && !secretsEqual(token, m.save.Info.Token):
		return refuse(codeSeatTaken, "another player has the seat")
	case !begun && hello.option("resume") != "":
		return refuse(codeUnknownSeat, "this server has no game for that seat")
	case len(lacks) > 0:
		m.lacks = strings.Join(lacks, ", ")
		return refuse(codeOption, "this match needs %s, which your program lacks; use a newer one, or by hand add%s to HELLO", m.lacks, needs(spec.Terms).word())
	case !begun:
		m.save.Info.Token, m.save.Info.Listening = cmp.Or(token, newToken()), m.listening
		m.referee.Amend(func(rec *match.Match) { *rec = rec.Next() })
	}
	m.attach(c, hello)
	m.interactive, m.lacks = hello.option("ping") == "", ""
	m.referee.StartClock()
	m.send("WELCOME %s%s%s%s%s", version, termWords(spec.Terms), option("seat", m.save.Info.Token), option("solver", spec.Player.Solver), can.word())
	m.announce()
	m.resendRequests()
	return nil
}

func newToken() string { return strings.ToLower(rand.Text()) }

// clientVerbs maps a client's lines to the actions that they are.
var clientVerbs = map[string]referee.Verb{"RESIGN": referee.Resign, "OFFER": referee.Offer, "ACCEPT": referee.Accept, "DECLINE": referee.Decline}

func (m *Match) receiveAsServer(msg message) error {
	switch verb := clientVerbs[msg.verb]; {
	case msg.verb == "AGREE" && !m.referee.Match().Over():
		return refuse(codeNotNow, "the game is not over")
	case msg.verb == "AGREE":
		m.settle()
	case verb == "":
		return refuse(codeSyntax, "%.20q is not MOVE, CHOOSE, RESIGN, OFFER, ACCEPT, DECLINE, AGREE, AGAIN, BYE or PING", msg.verb)
	case verb != referee.Resign && !m.can.has(canOffers):
		return refuse(codeSyntax, "%s needs can=%s in HELLO", msg.verb, canOffers)
	default:
		if err := m.referee.Do(match.Opponent, referee.Action{Verb: verb, Offer: match.OfferKind(strings.ToLower(msg.word(0)))}); err != nil {
			return refuse(codeNotNow, "%v", err)
		}
	}
	return nil
}

func (m *Match) nextGameIfAgreed() {
	if m.serving() && m.referee.Match().Again && m.theyAgain && !m.leaving {
		m.theyAgain = false
		_ = m.referee.Do(match.Player, referee.Action{Verb: referee.Rematch}) // the game is settled
	}
}
