package arena

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/files"
)

const (
	maxOpeningsBytes = 4 << 20
	// maxOpenings is the most that any contest can play.
	maxOpenings = MaxGames / 2
	// maxOpeningBytes holds every point of the largest board, in any notation.
	maxOpeningBytes = 16 << 10
)

// openings returns the games to go on from: the file's, or a random one for each pair of games.
// Under Swap2 the solvers make their own.
func (s *Settings) openings(c Contest, seed uint64) ([]*rules.Game, error) {
	if c.Swap2 {
		empty, err := rules.NewGame(c.Rule, c.Size)
		return []*rules.Game{empty}, err
	}
	if s.Openings == "" {
		return randomOpenings(c, seed)
	}
	text, err := files.ReadText(string(s.Openings), maxOpeningsBytes)
	if err != nil {
		return nil, &sdk.Error{Key: "arena.openings", Message: err.Error()}
	}
	games, err := parseOpenings(string(text), c)
	if err != nil {
		return nil, &sdk.Error{
			Key: "arena.openings", Message: fmt.Sprintf("%s: %v", s.Openings, err),
			Hint: `write one opening a line, as steps from the centre ("0,0, 1,-1") or as moves ("h8i9")`,
		}
	}
	return games, nil
}

// parseOpenings reads the first maxOpenings openings, and ignores the rest of the text.
func parseOpenings(text string, c Contest) ([]*rules.Game, error) {
	var games []*rules.Game
	for number, line := range record.Lines(text) {
		if len(games) == maxOpenings {
			break
		}
		line, _, _ = strings.Cut(line, "#")
		if len(line) > maxOpeningBytes {
			return nil, fmt.Errorf("line %d is longer than the limit of %d KiB", number, maxOpeningBytes>>10)
		}
		fields := strings.FieldsFunc(line, func(r rune) bool { return r == ',' || r == ';' || r == '"' || unicode.IsSpace(r) })
		if len(fields) == 0 {
			continue
		}
		game, err := parseOpening(fields, c)
		if err == nil && game.Result().Over() {
			err = rules.ErrOver
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		games = append(games, game)
	}
	if len(games) == 0 {
		return nil, errors.New("it holds no opening")
	}
	return games, nil
}

func parseOpening(fields []string, c Contest) (*rules.Game, error) {
	if unicode.IsLetter(rune(fields[0][0])) {
		rec, _, err := record.Parse([]byte(strings.Join(fields, " ")), record.Options{Rule: c.Rule, Size: c.Size})
		return rec.Game, err
	}
	if len(fields)%2 != 0 {
		return nil, fmt.Errorf("%d numbers do not make pairs", len(fields))
	}
	moves := make([]sdk.Cell, len(fields)/2)
	for i, field := range fields {
		step, err := strconv.Atoi(field)
		if err != nil {
			return nil, fmt.Errorf("%.20q is not a whole number", field)
		}
		if i%2 == 0 {
			moves[i/2].X = c.Size/2 + step
		} else {
			moves[i/2].Y = c.Size/2 + step
		}
	}
	return rules.NewGame(c.Rule, c.Size, moves...)
}

// randomOpenings scatters three stones. That is seldom even, but both sides get their turn at it.
func randomOpenings(c Contest, seed uint64) ([]*rules.Game, error) {
	random, span := rand.New(rand.NewPCG(seed, 0)), min(c.Size, 9)
	games := make([]*rules.Game, (c.Games+1)/2)
	for i := range games {
		var moves []sdk.Cell
		for _, n := range random.Perm(span * span)[:3] {
			moves = append(moves, sdk.Cell{X: (c.Size-span)/2 + n%span, Y: (c.Size-span)/2 + n/span})
		}
		var err error
		if games[i], err = rules.NewGame(c.Rule, c.Size, moves...); err != nil {
			return nil, err
		}
	}
	return games, nil
}
