package record

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"golang.org/x/text/unicode/norm"
)

var (
	// psqHeader has the size, the levels of the two players, and which of them began.
	psqHeader = regexp.MustCompile(`(?i)^piskvor\w*\s+(\d{1,3})\s*x\s*(\d{1,3})\b(?:[\s,;]+(\d+):(\d+)[\s,;]+([01]))?`)
	psqMove   = regexp.MustCompile(`^(-?\d{1,9})[\s,;]+(-?\d{1,9})(?:[\s,;]+(-?\d{1,9}))?$`)
	// psqCode is the number that ends a file. Tournaments add lines such as "2,Renju" after it.
	psqCode = regexp.MustCompile(`^-?\d$`)
	// psqDamaged is a line that was a move rather than a player's name.
	psqDamaged = regexp.MustCompile(`^[^\pL]*$|^\d{1,2}\s*[,;]|[,;]\s*\d+\s*[,;]`)
)

// moveTime is the property that keeps a .psq move's milliseconds.
const moveTime = "GPMS"

// psqComputer is the level that Piskvork gives a computer in tournaments. A person has 0.
const psqComputer = 7

// parsePSQ reads the header and the moves, then the players' names and the code that may follow.
func parsePSQ(text string, opts Options) (Record, error) {
	var (
		rec     = Record{Notes: new(Node)}
		node    = rec.Notes
		names   []string
		swapped bool
		// namesAt is the first line after the moves, and ended says that the code has been read.
		namesAt int
		ended   bool
	)
	for n, line := range Lines(strings.ReplaceAll(norm.NFKC.String(text), `"`, "")) {
		var err error
		line = strings.TrimRight(line, ",; \t")
		switch move := psqMove.FindStringSubmatch(line); {
		case line == "":
		case rec.Game == nil:
			swapped, err = rec.readPSQHeader(line, opts.Rule)
		case move != nil && namesAt == 0:
			next := &Node{Move: sdk.Cell{X: number(move[1]) - 1, Y: number(move[2]) - 1}}
			if number(move[3]) != 0 {
				next.props = []Property{Text(moveTime, move[3])}
			}
			node.Children, node = []*Node{next}, next
			if err = replay(rec.Game, next.Move); next.Move == rules.Pass {
				err = fmt.Errorf("move %d: %w", rec.Game.Len(), rules.ErrOffBoard)
			}
		case move != nil && (!ended || move[3] != ""):
			return Record{}, fmt.Errorf("line %d: want a move such as 10,10,0, as line %d is one", namesAt, n)
		case ended || psqCode.MatchString(line):
			namesAt, ended = cmp.Or(namesAt, n), true
		case psqDamaged.MatchString(line):
			err = errors.New("want a move such as 10,10,0")
		default:
			namesAt, names = cmp.Or(namesAt, n), append(names, printable(strings.ToValidUTF8(line, "\uFFFD")))
		}
		if err != nil {
			return Record{}, fmt.Errorf("line %d: %w", n, err)
		}
	}
	if len(names) == 1 {
		return Record{}, fmt.Errorf("line %d: want a move such as 10,10,0, or the names of both players", namesAt)
	}
	if len(names) > 1 {
		rec.Black, rec.White = names[0], names[1]
	}
	if swapped {
		rec.Black, rec.White, rec.BlackIs, rec.WhiteIs = rec.White, rec.Black, rec.WhiteIs, rec.BlackIs
	}
	rec.Notes.trim(rec.Game.Moves())
	return rec, nil
}

// readPSQHeader starts the game, and reports whether the second player began it.
func (r *Record) readPSQHeader(line string, rule rules.Rule) (swapped bool, err error) {
	m := psqHeader.FindStringSubmatch(line)
	if m == nil || m[1] != m[2] {
		return false, errors.New(`want a square board, as in "Piskvorky 20x20, 7:7, 0"`)
	}
	if m[3] != "" {
		r.BlackIs, r.WhiteIs = Person+Kind(min(number(m[3]), 1)), Person+Kind(min(number(m[4]), 1))
	}
	r.Game, err = rules.NewGame(rule, number(m[1]))
	return m[5] == "1", err
}

// PSQ returns the game in Piskvork's format, which keeps neither rule nor result. It returns nil for
// a game with a pass, which the format cannot hold.
func (r Record) PSQ() []byte {
	moves := r.Game.Moves()
	if slices.Contains(moves, rules.Pass) {
		return nil
	}
	level := map[Kind]int{Computer: psqComputer}
	out := fmt.Appendf(nil, "Piskvorky %dx%[1]d, %d:%d, 0\r\n", r.Game.Size(), level[r.BlackIs], level[r.WhiteIs])
	node := r.Notes
	for _, c := range moves {
		node = node.Child(c)
		ms, _ := node.Get(moveTime)
		out = fmt.Appendf(out, "%d,%d,%d\r\n", c.X+1, c.Y+1, number(ms))
	}
	return append(out, "-1\r\n"...)
}
