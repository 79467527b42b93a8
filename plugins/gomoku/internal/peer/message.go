package peer

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// version is that of the protocol, which docs/gomoku-protocol.md describes.
const version = "1"

// The codes of an ERROR line.
const (
	codeSyntax      = "syntax"
	codeTooLong     = "too-long"
	codeVersion     = "version"
	codeSecret      = "secret"
	codeIdle        = "idle"
	codeSeatTaken   = "seat-taken"
	codeUnknownSeat = "unknown-seat"
	codeOutOfTurn   = "out-of-turn"
	codeIllegal     = "illegal-move"
	codeNotNow      = "not-now"
	codeOption      = "option"
	codeDisagree    = "disagree"
)

// A refusal is an ERROR line, sent or received.
type refusal struct{ code, text string }

func refuse(code, format string, args ...any) *refusal {
	return &refusal{code, fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string { return cmp.Or(r.text, r.code) }
func (r *refusal) line() string  { return "ERROR " + r.code + " " + r.text }

// A message is one line: a verb in upper case, and its words. A blank line or a comment has no verb.
type message struct {
	verb  string
	words []string
}

func parse(line string) message {
	words := strings.Fields(printable(line))
	if len(words) == 0 || words[0][0] == '#' {
		return message{}
	}
	if _, err := rules.ParsePoint(words[0], rules.MaxSize); err == nil {
		return message{"MOVE", words}
	}
	return message{strings.ToUpper(words[0]), words[1:]}
}

// word returns the word at i, or nothing.
func (m message) word(i int) string {
	if i < len(m.words) {
		return m.words[i]
	}
	return ""
}

// plainWords returns the words that are not key=value.
func (m message) plainWords() []string {
	return slices.DeleteFunc(slices.Clone(m.words), func(word string) bool { return strings.Contains(word, "=") })
}

// option returns the value of the word key=value, or nothing.
func (m message) option(key string) string {
	for _, word := range m.words {
		if k, value, ok := strings.Cut(word, "="); ok && strings.EqualFold(k, key) {
			if plain, err := url.PathUnescape(value); err == nil {
				return plain
			}
			return value
		}
	}
	return ""
}

// solver returns the name of the sender's solver, fit to be shown.
func (m message) solver() string {
	return fmt.Sprintf("%.40s", strings.TrimSpace(printable(m.option("solver"))))
}

// refusal reads an ERROR line.
func (m message) refusal() *refusal {
	return refuse(strings.ToLower(m.word(0)), "%.200s", strings.Join(m.words[min(1, len(m.words)):], " "))
}

// option returns " key=value", or nothing if there is no value.
func option(key, value string) string {
	if value == "" {
		return ""
	}
	return " " + key + "=" + url.PathEscape(value)
}

// printable keeps a peer's control characters from a terminal, and drops a byte order mark.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, s)
}
