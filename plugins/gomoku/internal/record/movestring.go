package record

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"golang.org/x/text/unicode/norm"
)

var (
	// moveToken is a move, a result, or what may stand between them: a separator or a move number.
	moveToken = regexp.MustCompile(`(?i)^(?:([a-z]\d{1,2}|pass)|(1\s*[-:]\s*0|0\s*[-:]\s*1|1[/⁄]2\s*-\s*1[/⁄]2|0\.5-0\.5|[BW]\+[a-z]*|draw|resigns?|\*)$|[\s,;、-]+|\d+[.):]+)`)
	// gomocalcLink is what precedes the moves in the address of a position on gomocalc.com.
	gomocalcLink = regexp.MustCompile(`(?i)^\s*(?:https?://)?(?:www\.)?gomocalc\.com[^#\s]*#/?`)
)

func parseMoveString(text string, opts Options) (Record, error) {
	game, err := rules.NewGame(opts.Rule, opts.Size)
	if err != nil {
		return Record{}, err
	}
	// NFKC turns the full-width letters and commas of Chinese and Japanese keyboards into ASCII.
	for n, line := range Lines(gomocalcLink.ReplaceAllString(norm.NFKC.String(text), "")) {
		for line != "" {
			m := moveToken.FindStringSubmatch(line)
			if m == nil {
				return Record{}, fmt.Errorf("line %d: move %d: %.12q is not a point such as h8, and the record is neither SGF nor .psq", n, game.Len()+1, line)
			}
			line = line[len(m[0]):]
			if err := playToken(game, strings.ToLower(m[1]), strings.ToLower(m[2])); err != nil {
				return Record{}, fmt.Errorf("line %d: %w", n, err)
			}
		}
	}
	if game.Len() == 0 {
		return Record{}, fmt.Errorf("%.12q holds no move such as h8", text)
	}
	return Record{Game: game}, nil
}

// playToken applies a move or a result. Both may be empty.
func playToken(game *rules.Game, move, result string) error {
	switch {
	case move == "pass":
		return replay(game, rules.Pass)
	case move != "":
		cell, err := rules.ParsePoint(move, game.Size())
		if err != nil {
			return fmt.Errorf("move %d: %w", game.Len()+1, err)
		}
		return replay(game, cell)
	case strings.HasPrefix(result, "resign"):
		game.End(rules.Result{Winner: game.Side().Other(), By: rules.Resignation})
	default:
		game.End(parseResult(result))
	}
	return nil
}

// MoveName returns a move as players write it: a point such as "h8", or "pass".
func MoveName(c sdk.Cell, size int) string {
	if c == rules.Pass {
		return "pass"
	}
	return rules.PointName(c, size)
}

// MoveString returns the moves as one word, such as "h8i9".
func (r Record) MoveString() string {
	var b strings.Builder
	for _, c := range r.Game.Moves() {
		b.WriteString(MoveName(c, r.Game.Size()))
	}
	return b.String()
}
