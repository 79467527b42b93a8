// Package peer plays a match over TCP, as server or as client, and keeps it going across cut
// links and restarts.
//
// Each end keeps the match with a referee of its own, which saves a step before it is sent. The
// server's record decides. On every new connection it states the whole game, and the client either
// takes the steps that it lacks or sends again those that the server lacks. So no message needs a
// receipt, and none can count twice.
package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
)

// A Network makes connections. sdk.Host is one.
type Network interface {
	Listen(ctx context.Context, address string) (net.Listener, error)
	Dial(ctx context.Context, address string) (net.Conn, error)
}

// Options tunes a match.
type Options struct {
	// Grace is how long a peer may stay away.
	Grace time.Duration
	// Timeout is the silence after which a client takes its link for dead.
	Timeout time.Duration
	// Resume takes up an interrupted match at the same address.
	Resume bool
	Store  autosave.Store
}

// An Ending says why a match is over.
type Ending struct {
	Kind   EndingKind `json:"kind"`
	Reason string     `json:"reason"`
}

// An EndingKind is a way for a match to end.
type EndingKind string

// The ways for a match to end.
const (
	Parted    EndingKind = "parted"    // a goodbye between games, or our own in mid-game
	Abandoned EndingKind = "abandoned" // the peer left in mid-game, or the ends disagree
	Lost      EndingKind = "lost"      // the peer is gone, and the match can be resumed
	Suspended EndingKind = "suspended" // a client's goodbye in mid-game got no answer, and the match can be resumed
	Dropped   EndingKind = "dropped"   // we closed it without a goodbye
	Refused   EndingKind = "refused"   // the server would not seat us
)

// A Match is one end of a match. Its methods are safe for concurrent use.
type Match struct {
	opts    Options
	changed chan struct{}
	stop    context.CancelFunc
	workers sync.WaitGroup

	mode match.Mode
	// listening and addresses are where a server listens, and how it or the server can be reached.
	listening string
	addresses []string

	mu      sync.Mutex
	referee *referee.Referee
	save    *autosave.Save
	// conn is the seated connection, once the game has been stated on it.
	conn *conn
	// can lists the options that both ends have, and lacks those for want of which a client was turned away.
	can       abilities
	lacks     string
	announced announced
	// interactive says that a person types at the other end, and wants to see the board.
	interactive bool
	// mustResume says that a client wants this match and no other: it has played in it, or was told to resume it.
	mustResume bool
	theyAgain  bool
	leaving    bool
	deadline   time.Time
	timer      *time.Timer
	ending     *Ending
}

// Start begins to listen or to connect, as spec.Mode says. The match lasts until it ends or is closed.
func Start(ctx context.Context, network Network, spec match.Spec, opts Options) (_ *Match, err error) {
	if spec.Address, err = ParseAddress(spec.Address); err != nil {
		return nil, err
	}
	m := &Match{opts: opts, mode: spec.Mode}
	if err := m.begin(spec); err != nil {
		return nil, err
	}
	return m.open(ctx, network, spec.Address, m.resumeLatest)
}

// Resume is [Start] for the match of a claimed save, with that match's own settings. It takes over
// the save, unless it fails.
func Resume(ctx context.Context, network Network, save *autosave.Save, opts Options) (*Match, error) {
	m := &Match{opts: opts, mode: save.Info.Spec.Mode, mustResume: true}
	return m.open(ctx, network, cmp.Or(save.Info.Listening, save.Info.Spec.Address), func() {
		m.takeUp(save)
		if save.Info.Shelved {
			save.Info.Shelved = false
			save.WriteInfo()
		}
	})
}

// open listens if this is a server, lets resume choose the match, and starts the link's workers.
func (m *Match) open(ctx context.Context, network Network, address string, resume func()) (_ *Match, err error) {
	m.changed, m.addresses = make(chan struct{}, 1), []string{address}
	var ln net.Listener
	if m.serving() {
		if ln, err = network.Listen(ctx, address); err != nil {
			return nil, err
		}
		m.listening, m.addresses = ln.Addr().String(), reachableAt(ln.Addr())
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	ctx, m.stop = context.WithCancel(ctx)
	resume()
	if m.serving() {
		m.workers.Go(func() { m.serve(ctx, ln) })
	} else {
		m.workers.Go(func() { m.connect(ctx, network, address) })
	}
	return m, nil
}

func (m *Match) serving() bool { return m.mode == match.Server }

func (m *Match) spec() match.Spec { return m.referee.Match().Spec }

// update runs f with the match locked, unless it has ended, and then tells of any change.
func (m *Match) update(f func() error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ending != nil {
		return errors.New("the match is over")
	}
	err := f()
	if m.serving() && m.ending == nil {
		m.announce()
	}
	select {
	case m.changed <- struct{}{}:
	default:
	}
	return err
}

// Changed receives a value after the state or the ending may have changed.
func (m *Match) Changed() <-chan struct{} { return m.changed }

// State returns the match as it is now.
func (m *Match) State() match.State {
	m.mu.Lock()
	defer m.mu.Unlock()
	link := &match.Link{Phase: match.Waiting, Addresses: m.addresses, TheyAgain: m.theyAgain, Lacks: m.lacks}
	switch {
	case m.ending != nil:
		link.Phase = match.Closed
	case m.leaving:
		link.Phase = match.Leaving
	case m.conn != nil:
		link.Phase = match.Up
	case m.timer != nil:
		link.Phase, link.Deadline = match.Down, m.deadline
	}
	state := m.referee.State()
	state.Link = link
	return state
}

// Ending returns why the match is over, or nil.
func (m *Match) Ending() *Ending {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.ending
}

// Close drops the link without a goodbye, so that a match that has not ended can be resumed.
func (m *Match) Close() {
	_ = m.update(func() error { // it may have ended already
		m.ending = &Ending{Kind: Dropped, Reason: "closed"}
		return nil
	})
	m.stop()
	m.workers.Wait()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stopTimer()
	m.referee.Close()
}

// end ends the match and stops its workers. One that is lost, suspended or refused can still be resumed.
func (m *Match) end(kind EndingKind, format string, args ...any) {
	m.ending = &Ending{Kind: kind, Reason: fmt.Sprintf(format, args...)}
	switch {
	case m.referee.Match().Number == 0:
		m.save.Discard()
	case kind == Parted || kind == Abandoned:
		m.save.Info.Closed = true
		m.save.WriteInfo()
	}
	m.stop()
}
