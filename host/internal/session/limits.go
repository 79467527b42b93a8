package session

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/sdk"
)

// Hold keeps the run's limits from ending it until release is called, as while the person has
// unsaved work on the monitor page. Holds may overlap, and release may be called again.
func (s *Session) Hold() (release func()) {
	s.holds.Add(1)
	return sync.OnceFunc(func() { s.holds.Add(-1) })
}

// config returns the config that is in force. While the run is held, that has no limits.
func (s *Session) config() *config.Config {
	cfg := s.Loader().Config
	if s.holds.Load() > 0 {
		cfg = new(*cfg)
		cfg.Limits = config.Limits{}
	}
	return cfg
}

// watchClock enforces limits.time, and looks for a saved config while no move is being made.
func (s *Session) watchClock() {
	const tick = 250 * time.Millisecond
	for began := time.Now(); ; {
		pause := tick
		if limit := s.config().Limits.Time; limit > 0 {
			pause = min(tick, limit-time.Since(began))
			if pause <= 0 {
				s.stop(&ending{end: Limit, reason: fmt.Sprintf("the time limit of %v is reached", limit)})
			}
		}
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(pause):
			s.Reload()
		}
	}
}

// Counts returns the totals so far.
func (s *Session) Counts() Counts { return s.add(Counts{}) }

// add adds to the totals, and returns them.
func (s *Session) add(c Counts) Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Moves += c.Moves
	s.counts.Misses += c.Misses
	s.counts.StandIns += c.StandIns
	s.counts.Restarts += c.Restarts
	return s.counts
}

// count adds a tally, and ends the run at limits.moves. It returns why the run has ended, if it has.
func (s *Session) count(ctx context.Context, tally sdk.Tally) error {
	total := s.add(Counts{Moves: tally.Moves, Misses: tally.Misses})
	if tally.Moves != 0 || tally.Misses != 0 {
		game := s.games.count(tally.Moves, tally.Misses)
		s.emit(Counted{Moves: tally.Moves, Misses: tally.Misses, Total: total, Game: game, Score: s.noteScore(ctx)})
	}
	if tally.Result != "" {
		s.closeGame(ctx, tally.Result, 0)
	}
	if limit := s.config().Limits.Moves; limit > 0 && total.Moves >= limit {
		s.stop(&ending{end: Limit, reason: fmt.Sprintf("the limit of %d moves is reached", limit)})
	}
	return context.Cause(s.ctx)
}
