// Package rules knows gomoku: the board, the three rules, and when a game is over.
//
// A solver turns what the host hands it into a [Position], and asks that for legal points:
//
//	p, err := rules.FromSDK(pos)
//	if err != nil {
//		return nil, err
//	}
//	for c := range p.Legal() {
//		if p.Board.Wins(c, p.Side) {
//			return []sdk.Move{{Cells: []sdk.Cell{c}}}, nil
//		}
//	}
//
// A [Game] is a list of moves from the empty board, each one checked.
package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridpilot/gridpilot/sdk"
)

// MinSize and MaxSize bound each side of a board. The columns are named a to z.
const (
	MinSize = 5
	MaxSize = 26
)

// A Rule says which lines win, and which points are forbidden.
type Rule uint8

const (
	// Freestyle is won by five or more in a row.
	Freestyle Rule = iota
	// Standard is won by exactly five.
	Standard
	// Renju is freestyle for white. Black needs exactly five, and has forbidden points.
	Renju
)

var ruleNames = []string{"freestyle", "standard", "renju"}

// String returns the rule's name in lower case.
func (r Rule) String() string { return ruleNames[r] }

// MarshalText returns the rule's name.
func (r Rule) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a rule's name, in either case.
func (r *Rule) UnmarshalText(text []byte) error {
	i := slices.Index(ruleNames, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("the rule %.30q is not freestyle, standard or renju", text)
	}
	*r = Rule(i)
	return nil
}

// Exact reports whether six or more in a row fail to win for that side.
func (r Rule) Exact(side Stone) bool { return r == Standard || r == Renju && side == Black }

// A Stone is what a point holds, and so also a side.
type Stone uint8

// The stones. Black moves first.
const (
	None Stone = iota
	Black
	White
)

var stoneNames = []string{"", "black", "white"}

// SideAt returns the side whose turn it is after so many moves.
func SideAt(ply int) Stone { return Black + Stone(ply%2) }

// Other returns the opposing side. That of None is None.
func (s Stone) Other() Stone { return [...]Stone{None, White, Black}[s] }

// String returns "black", "white", or nothing.
func (s Stone) String() string { return stoneNames[s] }

// MarshalText returns the stone as [Stone.String] does.
func (s Stone) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "black" or "X", "white" or "O", in either case. No text is None.
func (s *Stone) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "":
		*s = None
	case "black", "b", "x":
		*s = Black
	case "white", "w", "o":
		*s = White
	default:
		return fmt.Errorf("the side %.30q is neither black nor white", text)
	}
	return nil
}

// Piece returns the stone as a grid holds it: 'X', 'O' or [sdk.Empty].
func (s Stone) Piece() sdk.Piece { return [...]sdk.Piece{sdk.Empty, 'X', 'O'}[s] }

// PointName returns a point as players write it, such as "h8", on a board of that many rows.
// No letter is skipped, and row 1 is at the bottom. A cell off the board comes out as "x,y".
func PointName(c sdk.Cell, rows int) string {
	if c.X < 0 || c.X >= MaxSize || c.Y >= rows {
		return c.String()
	}
	return string(rune('a'+c.X)) + strconv.Itoa(rows-c.Y)
}

// ParsePoint reads what [PointName] writes, in either case. The point may lie off the board.
func ParsePoint(name string, rows int) (sdk.Cell, error) {
	if len(name) >= 2 {
		letter := name[0] | 0x20
		if row, err := strconv.ParseUint(name[1:], 10, 8); err == nil && row > 0 && letter >= 'a' && letter <= 'z' {
			return sdk.Cell{X: int(letter - 'a'), Y: rows - int(row)}, nil
		}
	}
	return sdk.Cell{}, fmt.Errorf("%.20q is not a point such as h8", name)
}
