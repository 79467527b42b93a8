package record

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"golang.org/x/text/unicode/norm"
)

var (
	lineBreak = regexp.MustCompile(`\r\n?|\n`)
	psqHeader = regexp.MustCompile(`(?i)^piskvor\w*\s+(\d{1,3})\s*x\s*(\d{1,3})\b`)
	psqMove   = regexp.MustCompile(`^(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*(?:,\s*-?\d*)?$`)
	// moveToken is a point, or else what may stand between points: a separator or a move number.
	moveToken = regexp.MustCompile(`^(?:([a-zA-Z]\d{1,2})|[\s,;、-]+|\d+[.):])`)
)

// parsePSQ reads the header and the moves. The players' names and the result follow them.
func parsePSQ(text string, opts Options) ([]draft, error) {
	d := draft{rule: opts.Rule}
	ended := 0
	for i, line := range lineBreak.Split(text, -1) {
		line = strings.TrimSpace(line)
		move := psqMove.FindStringSubmatch(line)
		switch {
		case line == "":
		case d.size == 0:
			m := psqHeader.FindStringSubmatch(line)
			if m == nil || m[1] != m[2] || number(m[1]) == 0 {
				return nil, fmt.Errorf("line %d: want a square board, as in \"Piskvorky 20x20, 7:7, 0\"", i+1)
			}
			d.size = number(m[1])
		case move == nil:
			if ended == 0 {
				ended = i + 1
			}
		case ended == 0:
			d.moves = append(d.moves, draftMove{sdk.Cell{X: number(move[1]) - 1, Y: number(move[2]) - 1}, i + 1})
		case i == ended && strings.Count(line, ",") == 2:
			// A move straight after the first other line: that was a damaged move, not a name.
			return nil, fmt.Errorf("line %d: want a move such as 10,10,0", ended)
		}
	}
	return []draft{d}, nil
}

// number converts digits that a pattern has bounded.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func parseMoveString(text string, opts Options) ([]draft, error) {
	d := draft{rule: opts.Rule, size: opts.Size}
	// NFKC turns the full-width letters and commas of Chinese and Japanese keyboards into ASCII.
	for i, line := range lineBreak.Split(norm.NFKC.String(text), -1) {
		for line != "" {
			m := moveToken.FindStringSubmatch(line)
			if m == nil {
				return nil, fmt.Errorf("line %d: move %d: %.12q is not a point such as h8, and the record is neither SGF nor .psq", i+1, len(d.moves)+1, line)
			}
			if line = line[len(m[0]):]; m[1] == "" {
				continue
			}
			cell, err := rules.ParsePoint(m[1], d.size)
			if err != nil {
				return nil, fmt.Errorf("line %d: move %d: %w", i+1, len(d.moves)+1, err)
			}
			d.moves = append(d.moves, draftMove{cell, i + 1})
		}
	}
	if len(d.moves) == 0 {
		return nil, fmt.Errorf("%.12q holds no move such as h8", text)
	}
	return []draft{d}, nil
}

// PSQ returns the game in Piskvork's format, which keeps neither rule nor result.
func (r Record) PSQ() []byte {
	size := r.Game.Size()
	out := fmt.Appendf(nil, "Piskvorky %dx%[1]d, %d:%[2]d, 0\r\n", size, size/2+1)
	for _, c := range r.Game.Moves() {
		out = fmt.Appendf(out, "%d,%d,0\r\n", c.X+1, c.Y+1)
	}
	return append(out, "-1\r\n"...)
}

// MoveString returns the moves as one word, such as "h8i9".
func (r Record) MoveString() string {
	var b strings.Builder
	for _, c := range r.Game.Moves() {
		b.WriteString(rules.PointName(c, r.Game.Size()))
	}
	return b.String()
}
