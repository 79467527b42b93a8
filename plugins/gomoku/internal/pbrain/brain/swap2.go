package brain

import (
	"fmt"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// swap2Board reads the stones of SWAP2BOARD, black's first, and answers with the engine's turn of
// the opening. The board is then ready for TURN as well as for BOARD.
func (s *server) swap2Board() (string, error) {
	done, err := s.readStones(func(l line) (stone, error) {
		c, err := parseCell(l.word + l.rest)
		return stone{cell: c, own: len(s.board.stones)%2 == 1}, err // the engine has white until it swaps
	})
	if err != nil || done.word == "" {
		return "", err
	}
	if !swap2.Due(len(s.board.stones)) {
		return "", fmt.Errorf("SWAP2BOARD takes 0, %d or %d stones, not %d", swap2.First, swap2.Second, len(s.board.stones))
	}
	pos, err := s.position(rules.White)
	if err != nil {
		return "", err
	}
	if len(s.board.stones) == 0 {
		pos.Side = rules.Black
	}
	budget, spent := s.beginSearch(done)
	defer spent()
	var points []string
	for _, c := range s.engine.Swap2(done.ctx, pos, budget) {
		s.board.stones, points = append(s.board.stones, stone{c, len(points)%2 == 0}), append(points, c.String())
	}
	if points != nil {
		return strings.Join(points, " "), nil
	}
	for i := range s.board.stones {
		s.board.stones[i].own = !s.board.stones[i].own
	}
	return "SWAP", nil
}
