// Package record reads and writes gomoku games as SGF, as Piskvork's .psq, and as move strings
// such as "h8i9". A record loads with every move and property, or is refused with the line and the
// cause. Every move of the game is checked against the rules.
package record

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// MaxBytes is the size of the largest record, which may be a collection of many games.
const MaxBytes = 2 << 20

// maxMoves lets one side fill the largest board while the other passes.
const maxMoves = 2 * rules.MaxSize * rules.MaxSize

// A Record is a game with all that its file says about it.
type Record struct {
	Game *rules.Game
	// Black and White name the players, or are empty.
	Black, White string
	// BlackIs and WhiteIs are what a .psq file says of the players.
	BlackIs, WhiteIs Kind
	// Date is the day of the game, or zero.
	Date time.Time
	// Version is that of gridpilot's dialect in which the file was written, or 0 for another writer.
	Version int
	// Notes holds the other properties, the comments and the variations. It may be nil.
	Notes *Node
}

// A Kind says whether a player is a person or a computer. The zero value does not say.
type Kind uint8

// The kinds of player.
const (
	Person Kind = iota + 1
	Computer
)

// Options supplies what a format does not store.
type Options struct {
	// Rule holds for .psq, move strings, and SGF that names no rule.
	Rule rules.Rule
	// Size holds for move strings.
	Size int
	// Index chooses among the games of an SGF collection, from 0.
	Index int
	// MaxBytes, unless zero, takes the place of [MaxBytes].
	MaxBytes int
}

func (o Options) maxBytes() int { return cmp.Or(o.MaxBytes, MaxBytes) }

var (
	sgfStart = regexp.MustCompile(`\(\s*;`)
	psqStart = regexp.MustCompile(`(?i)^[\s"]*piskvor`)
	newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// Parse reads a record in any of the formats, which it tells apart by content. It also returns
// the number of games in data, even if the one that opts asks for is at fault.
func Parse(data []byte, opts Options) (rec Record, games int, err error) {
	if len(data) > opts.maxBytes() {
		return Record{}, 0, fmt.Errorf("the record is larger than the limit of %d MiB", opts.maxBytes()>>20)
	}
	if data, err = io.ReadAll(files.Text(bytes.NewReader(data))); err != nil {
		return Record{}, 0, err
	}
	switch isPSQ := psqStart.Match(data); {
	case len(bytes.TrimSpace(data)) == 0:
		return Record{}, 0, errors.New("the record is empty")
	case !isPSQ && sgfStart.Match(data):
		return parseSGF(data, opts)
	case opts.Index != 0:
		err = noSuchGame(opts.Index, 1)
	case isPSQ:
		rec, err = parsePSQ(string(data), opts)
	default:
		rec, err = parseMoveString(string(data), opts)
	}
	return rec, 1, err
}

func noSuchGame(index, games int) error {
	return fmt.Errorf("there is no game %d: the record holds %d", index+1, games)
}

// Load reads a file as [Parse] does.
func Load(path string, opts Options) (Record, error) {
	data, err := files.ReadText(path, int64(opts.maxBytes()))
	if err != nil {
		return Record{}, err
	}
	rec, _, err := Parse(data, opts)
	if err != nil {
		return Record{}, fmt.Errorf("%s: %w", path, err)
	}
	return rec, nil
}

// Lines yields each line of text that is not blank, trimmed, with its number from 1. A line ends
// in CR, LF or both.
func Lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(newlines.Replace(text)) {
			number++
			line = strings.TrimSpace(line)
			if line != "" && !yield(number, line) {
				return
			}
		}
	}
}

// replay makes a record's next move. A foul may only be the last.
func replay(game *rules.Game, c sdk.Cell) (err error) {
	switch n := game.Len(); {
	case n == maxMoves:
		return fmt.Errorf("a game may have %d moves", maxMoves)
	case game.Result().By == rules.Fouled:
		err = game.After(n - 1).Play(game.Moves()[n-1])
	default:
		err = game.Replay(c)
	}
	if err != nil {
		return fmt.Errorf("%w (%v, %dx%[3]d)", err, game.Rule(), game.Size())
	}
	return nil
}

// printable keeps control characters in a file from reaching a terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, s)
}
