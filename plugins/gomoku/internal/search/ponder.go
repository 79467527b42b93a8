package search

import (
	"context"
	"math"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/alphabeta"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

// maxPonder is the longest that the engine thinks on a person's time, who may have left the room.
const maxPonder = 30 * time.Second

// A pondering is a search in the background. It owns the solver's engine and board until it is done.
type pondering struct {
	cancel context.CancelFunc
	done   chan struct{}
}

// startPondering searches the position after the move that the engine has just chosen. All that it
// leaves is the table, from which the next search starts. A search that is held to some depth or
// nodes is meant to be alike every time, and so gets no such help.
func (s *Solver) startPondering(move Choice) {
	if !s.Ponder || s.Nodes > 0 || s.depth() < alphabeta.MaxDepth || move.WinIn != 0 {
		return
	}
	s.board.Play(board.At(move.Cell.X, move.Cell.Y))
	ctx, cancel := context.WithTimeout(context.Background(), maxPonder)
	p := &pondering{cancel, make(chan struct{})}
	s.pondering = p
	go func() {
		defer close(p.done)
		// Where the reply is forced, all the more is gained.
		s.engine.Search(ctx, s.board, alphabeta.Limits{ForcedNodes: math.MaxInt64}, nil)
	}()
}

func (s *Solver) stopPondering() {
	if s.pondering != nil {
		s.pondering.cancel()
		<-s.pondering.done
		s.pondering = nil
	}
}
