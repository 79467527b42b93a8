package session

import (
	"context"
	"sync"
)

// A gate holds play before each move while the user has paused it. The zero value is open.
type gate struct {
	mu      sync.Mutex
	paused  bool
	steps   int
	steered bool          // the person has worked the screen during this pause
	changed chan struct{} // closed at the next change; nil while nobody waits
}

func (g *gate) set(paused bool, steps int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.paused, g.steps, g.steered = paused, steps, g.steered && paused && steps == 0
	if g.changed != nil {
		close(g.changed)
		g.changed = nil
	}
}

// pass waits until a move may be made. Calling giveBack says that none was, after all.
func (g *gate) pass(ctx context.Context) (giveBack func(), err error) {
	for {
		g.mu.Lock()
		if !g.paused || g.steps > 0 {
			stepped := g.paused
			g.steps = 0
			g.mu.Unlock()
			return func() {
				if stepped && g.isPaused() {
					g.set(true, 1)
				}
			}, nil
		}
		if g.changed == nil {
			g.changed = make(chan struct{})
		}
		changed := g.changed
		g.mu.Unlock()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-changed:
		}
	}
}

// steer pauses, for the person to work the screen.
func (g *gate) steer() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.paused, g.steps, g.steered = true, 0, true
}

func (g *gate) isSteered() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.steered
}

func (g *gate) isPaused() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.paused
}

// Pause holds play before the next move.
func (s *Session) Pause() { s.gate.set(true, 0) }

// Step allows one move, and then pauses.
func (s *Session) Step() { s.gate.set(true, 1) }

// Resume ends a pause.
func (s *Session) Resume() { s.gate.set(false, 0) }

// Paused reports whether play is held.
func (s *Session) Paused() bool { return s.gate.isPaused() }
