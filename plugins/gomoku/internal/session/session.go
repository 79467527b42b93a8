// Package session runs gomoku between people, solvers and network peers. It holds one match at
// a time, asks solvers for their moves, takes a person's commands, and reports to the host.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// Config is what a run begins with.
type Config struct {
	// Spec is the first match, but for its seats. Its Side may be None.
	Spec match.Spec
	// Player and Opponent are solver sections, or are named "human" or "solver".
	Player, Opponent sdk.SolverSection
	// Opening, if set, is where the first local game starts.
	Opening *match.Match
	// Games is the number to play, and 0 is no limit. Nil is one, or no limit if a person is here.
	Games *int
	// ResumeLocal takes up the last local match.
	ResumeLocal bool
	Link        peer.Options
	// Levels lists the levels of the solvers that have them, the weakest first.
	Levels map[string][]string
}

// A Snapshot is the session at one moment. Nothing that it points to changes afterwards.
type Snapshot struct {
	match.State
	Thinking  bool
	Reviewing Progress
	Solvers   []SolverChoice
	// Resumable lists the saved matches that can be taken up, the latest first.
	Resumable []Resumable
	// LinkEnding says why a match over the network has ended.
	LinkEnding *peer.Ending
	// Last says that the run has ended, and that this is the last snapshot.
	Last bool
}

// A liveMatch is a match in progress: a [referee.Referee], or a [peer.Match] that has one.
type liveMatch interface {
	State() match.State
	Do(match.Role, referee.Action) error
	Amend(func(*match.Match))
	Tick()
	Close()
}

// A Session is one run. Its methods are safe for concurrent use, and wait for [Session.Run].
type Session struct {
	host    sdk.Host
	cfg     Config
	solvers solverPool
	// requests carries work to the goroutine of Run, which owns all the fields down to mu.
	requests chan func(context.Context)
	done     chan struct{}

	setup   sdk.Setup
	current liveMatch
	// attended says that a person plays here, or has used the page. Such a run waits for them.
	attended bool
	// fromPage says that the page started the present match, so that the run outlives it.
	fromPage bool
	// linkClosed says that the present match's link has ended, and been cleared up.
	linkClosed bool
	quit       bool
	failure    error
	resumable  []Resumable
	reviewing  Progress
	// declined is the game as it was when a solver last declined an offer.
	declined *rules.Game
	pending  *pendingMove
	reporter reporter

	mu       sync.Mutex
	snapshot *Snapshot
	next     chan struct{}
}

// New returns a session that has yet to be run.
func New(host sdk.Host, cfg Config) *Session {
	return &Session{
		host: host, cfg: cfg, reporter: reporter{host: host},
		solvers: solverPool{
			host: host, levels: cfg.Levels,
			sections: map[string]sdk.SolverSection{}, open: map[match.Seat]sdk.SolverClient{},
		},
		requests: make(chan func(context.Context)), done: make(chan struct{}), next: make(chan struct{}),
	}
}

// Watch returns the latest snapshot, which is nil before the first, and a channel that is
// closed when there is a newer one.
func (s *Session) Watch() (*Snapshot, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.snapshot, s.next
}

// Run plays until the games are played, the person quits, the peer is lost or ctx ends.
func (s *Session) Run(ctx context.Context) (sdk.Outcome, error) {
	defer close(s.done)
	if err := s.begin(ctx); err != nil {
		return sdk.Outcome{}, err
	}
	defer func() {
		s.cancelMove()
		s.reporter.flush(ctx)
		s.current.Close()
		s.publish(s.current.State(), true)
	}()
	for {
		if outcome, err := s.step(ctx); outcome != nil || err != nil {
			return *cmp.Or(outcome, &sdk.Outcome{}), err
		}
		var linkChanged <-chan struct{}
		if remote, ok := s.current.(*peer.Match); ok {
			linkChanged = remote.Changed()
		}
		var tick <-chan time.Time
		if due, ok := referee.NextTick(s.current.State().Match); ok && !s.linkClosed {
			tick = time.After(time.Until(due))
		}
		select {
		case <-tick:
			s.current.Tick()
		case <-ctx.Done():
			return sdk.Outcome{}, ctx.Err()
		case <-linkChanged:
		case <-s.reporter.retry():
		case request := <-s.requests:
			request(ctx)
		}
	}
}

// step reports the state, and starts what it calls for: a search, a rematch or a goodbye. It
// returns an outcome when the run is over.
func (s *Session) step(ctx context.Context) (*sdk.Outcome, error) {
	ending := s.linkEnding() // before the state, which then holds all that led to it
	state := s.current.State()
	if err := errors.Join(s.reporter.update(ctx, state), s.failure); err != nil {
		return nil, err
	}
	limit := s.gameLimit()
	enough := state.Settled() && limit > 0 && len(s.reporter.games) >= limit
	remote, online := s.current.(*peer.Match)
	switch {
	case s.quit && (!online || ending != nil):
		return &sdk.Outcome{End: sdk.Stopped, Reason: "the player quit"}, nil
	case enough && (!online || ending != nil):
		return &sdk.Outcome{End: sdk.Finished, Reason: match.ScoreOf(s.reporter.games).String()}, nil
	case ending != nil:
		if !s.fromPage {
			return outcomeOf(ending, state)
		}
		if !s.linkClosed {
			remote.Close()
			s.linkClosed, state = true, remote.State()
			s.listResumable()
		}
	case online && (enough || s.quit):
		if state.Link.Phase != match.Leaving {
			remote.Leave()
		}
	case state.Settled() && s.cfg.Games != nil && !state.Spec.HasHuman() && !state.Again:
		_ = s.current.Do(match.Player, referee.Action{Verb: referee.Rematch}) // it fails only if the peer has just ended the match
		return s.step(ctx)
	}
	s.declineOffer(state)
	s.requestMove(ctx, state)
	s.publish(state, false)
	return nil, nil
}

// gameLimit returns the number of games to play, or 0 for no limit.
func (s *Session) gameLimit() int {
	switch {
	case s.cfg.Games != nil:
		return *s.cfg.Games
	case s.attended:
		return 0
	}
	return 1
}

func (s *Session) linkEnding() *peer.Ending {
	if remote, ok := s.current.(*peer.Match); ok {
		return remote.Ending()
	}
	return nil
}

func outcomeOf(ending *peer.Ending, state match.State) (*sdk.Outcome, error) {
	switch ending.Kind {
	case peer.Parted, peer.Suspended:
		return &sdk.Outcome{End: sdk.Finished, Reason: ending.Reason}, nil
	case peer.Refused:
		return nil, &sdk.Error{Message: ending.Reason, Hint: "check gomoku.address and gomoku.secret with the other player"}
	}
	reason := ending.Reason
	if state.Folder != "" {
		reason = fmt.Sprintf("%s; the game is saved in %s", reason, state.Folder)
	}
	return &sdk.Outcome{End: sdk.LostPeer, Reason: reason}, nil
}

// publish replaces the snapshot, and wakes those who watch it.
func (s *Session) publish(state match.State, last bool) {
	snapshot := &Snapshot{
		State: state, Thinking: s.pending != nil, Reviewing: s.reviewing,
		Solvers: s.solvers.list(), Resumable: s.resumable, LinkEnding: s.linkEnding(), Last: last,
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.next)
	s.snapshot, s.next = snapshot, make(chan struct{})
}

// send passes a request to the goroutine of Run. It returns false if the run or ctx ends first.
func (s *Session) send(ctx context.Context, request func(context.Context)) bool {
	select {
	case s.requests <- request:
		return true
	case <-s.done:
	case <-ctx.Done():
	}
	return false
}
