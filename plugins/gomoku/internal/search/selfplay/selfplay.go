// Package selfplay has the engine play itself, for the games that its network learns from.
package selfplay

import (
	"context"
	"math/rand/v2"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/alphabeta"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

const (
	// maxTurns ends a game that is heading for a draw, from which there is little to learn.
	maxTurns = 110
	// exploreShare of the moves are not the best, since a search meets many such positions.
	exploreShare = 0.07
)

// A Game is one game of self-play. Black moves first.
type Game struct {
	Format  board.Format
	Opening []board.Point
	Turns   []Turn
}

// A Turn is the move played, with the search's best move and score in that position.
type Turn struct {
	Played, Best board.Point
	Score        int16
}

// A Player plays games of one format.
type Player struct {
	engine *alphabeta.Engine
	board  *board.Board
	eval   *nnue.Evaluator
	random *rand.Rand
	nodes  int64
}

// NewPlayer returns a player that searches so many nodes a move.
func NewPlayer(net *nnue.Network, format board.Format, nodes int64, random *rand.Rand) *Player {
	b := board.New(format)
	engine := alphabeta.New(alphabeta.Options{Network: net, Margins: alphabeta.Fitted, Threads: 1, TableBytes: 1 << 17})
	return &Player{engine: engine, board: b, eval: nnue.NewEvaluator(net, b), random: random, nodes: nodes}
}

func (s *Player) search(nodes int64) []alphabeta.Choice {
	return s.engine.Search(context.Background(), s.board, alphabeta.Limits{Nodes: nodes}, nil).Choices
}

// Open scatters a few stones around some point, again and again until the chances look even.
func (s *Player) Open() []board.Point {
	b := s.board
	for tolerance := nnue.Logit / 2; ; tolerance++ {
		b.Clear()
		var opening []board.Point
		x, y, spread := 1+s.random.IntN(b.Cols-2), 1+s.random.IntN(b.Rows-2), 2+s.random.IntN(4)
		for stones := 2 + s.random.IntN(6); len(opening) < stones; {
			px, py := x-spread+s.random.IntN(2*spread+1), y-spread+s.random.IntN(2*spread+1)
			if p := board.At(px, py); px >= 0 && py >= 0 && b.IsEmpty(p) {
				b.Play(p)
				opening = append(opening, p)
			}
		}
		if value := s.eval.Value(); max(value, -value) > 2*tolerance {
			continue
		}
		if score := s.search(s.nodes / 2)[0].Score; max(score, -score) <= tolerance {
			return opening
		}
	}
}

// Play plays a game from a new opening, until its result is plain.
func (s *Player) Play() Game {
	g := Game{Format: s.board.Format, Opening: s.Open()}
	for len(g.Turns) < maxTurns {
		choices := s.search(s.nodes)
		if len(choices) == 0 {
			break
		}
		t := Turn{Played: choices[0].Point, Best: choices[0].Point, Score: int16(choices[0].Score)}
		winIn := alphabeta.WinIn(choices[0].Score)
		if winIn == 0 && s.random.Float64() < exploreShare {
			t.Played = choices[min(int(4*s.random.ExpFloat64()), len(choices)-1)].Point
		}
		g.Turns = append(g.Turns, t)
		if winIn != 0 && max(winIn, -winIn) <= 5 {
			break
		}
		s.board.Play(t.Played)
	}
	return g
}
