package record

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

var charset = regexp.MustCompile(`(?i)\bCA\s*\[\s*([^\]\s]{1,40})\s*\]`)

// sgfText decodes data by its CA property. Valid UTF-8 is taken as such whatever CA says, as
// collections are pasted together from files of several encodings. Nothing is guessed: in Big5, GBK
// and Shift_JIS a character's second byte can pass for a backslash or a bracket.
func sgfText(data []byte) (string, error) {
	if utf8.Valid(data) {
		return newlines.Replace(string(data)), nil
	}
	const advice = `name the encoding after the first "(;", as in CA[Big5], CA[GBK], CA[Shift_JIS] or CA[ISO-8859-1], or save the file as UTF-8`
	firstBad := func(text []byte) int {
		before, _, _ := bytes.Cut(text, []byte("\uFFFD"))
		return 1 + strings.Count(newlines.Replace(string(before)), "\n")
	}
	line, named := firstBad(bytes.ToValidUTF8(data, []byte("\uFFFD"))), charset.FindAllSubmatch(data, -1)
	if named == nil {
		return "", fmt.Errorf("line %d: the text is not UTF-8; %s", line, advice)
	}
	name := named[0][1]
	enc, err := htmlindex.Get(string(name))
	if err != nil {
		return "", fmt.Errorf("line %d: the text is not UTF-8, and the encoding %q is not known; %s", line, name, advice)
	}
	for _, m := range named {
		if other, _ := htmlindex.Get(string(m[1])); other != enc {
			return "", fmt.Errorf("line %d: the games name the encodings %q and %q; keep them in a file each", line, name, m[1])
		}
	}
	text, err := enc.NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
		return "", fmt.Errorf("line %d: the text is not %q, as CA says; %s", firstBad(text), name, advice)
	}
	return newlines.Replace(string(text)), nil
}

// A token is "(", ")", ";" or a property.
type token struct {
	// mark is the punctuation, or 0 for a property.
	mark byte
	Property
	line int
}

// A scanner splits SGF into tokens. A copy goes on from the same place.
type scanner struct {
	rest string
	line int
}

func (s *scanner) skip(n int) {
	s.line += strings.Count(s.rest[:n], "\n")
	s.rest = s.rest[n:]
}

func (s *scanner) skipSpace() {
	s.skip(len(s.rest) - len(strings.TrimLeftFunc(s.rest, unicode.IsSpace)))
}

// nextGame skips past the bracket that opens the next game, and reports whether there is one. It
// refuses a move on the way, which a bracket too many has left outside its game.
func (s *scanner) nextGame() (bool, error) {
	for {
		i := strings.IndexAny(s.rest, "(;")
		if i < 0 {
			return false, nil
		}
		mark := s.rest[i]
		s.skip(i + 1)
		s.skipSpace()
		switch name := strings.TrimLeft(s.rest, "BW"); {
		case mark == '(' && strings.HasPrefix(s.rest, ";"):
			return true, nil
		case mark == ';' && len(name) == len(s.rest)-1 && strings.HasPrefix(strings.TrimLeftFunc(name, unicode.IsSpace), "["):
			return false, fmt.Errorf("line %d: a move stands outside the brackets of any game", s.line)
		}
	}
}

// next returns the next token inside a game.
func (s *scanner) next() (token, error) {
	s.skipSpace()
	t := token{line: s.line}
	switch r, _ := utf8.DecodeRuneInString(s.rest); {
	case s.rest == "":
		return t, fmt.Errorf("line %d: the record is cut short: a \")\" is missing", s.line)
	case r == '(' || r == ')' || r == ';':
		t.mark = byte(r)
		s.skip(1)
		return t, nil
	case !isLetter(r):
		return t, fmt.Errorf("line %d: %q does not belong outside a value", s.line, r)
	}
	t.Name = s.name()
	s.skipSpace()
	values := s.rest
	for strings.HasPrefix(s.rest, "[") {
		n := valueLength(s.rest)
		if n < 0 {
			return t, fmt.Errorf("line %d: the record is cut short: a \"]\" is missing", s.line)
		}
		s.skip(n)
		t.raw = values[:len(values)-len(s.rest)]
		s.skipSpace()
	}
	if t.raw == "" {
		return t, fmt.Errorf("line %d: %.12q has no value in square brackets", t.line, t.Name)
	}
	return t, nil
}

// skipTree reads up to the bracket that closes the tree that is open. It calls visit, which may be
// nil, with the properties of the tree's main line.
func (s *scanner) skipTree(visit func(token)) error {
	for depth := 1; depth > 0; {
		switch t, err := s.next(); {
		case err != nil:
			return err
		case t.mark == '(':
			depth++
		case t.mark == ')':
			depth, visit = depth-1, nil
		case t.mark == 0 && visit != nil:
			visit(t)
		}
	}
	return nil
}

func isLetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

// name reads a property's name. Old files spell names out, as in "AddBlack", and mean the capitals.
func (s *scanner) name() string {
	word := s.rest[:len(s.rest)-len(strings.TrimLeftFunc(s.rest, isLetter))]
	s.skip(len(word))
	if upper := strings.ToUpper(word); upper == word || strings.ToLower(word) == word {
		return upper
	}
	return strings.Join(strings.FieldsFunc(word, unicode.IsLower), "")
}

// valueLength returns the length of the bracketed value that text starts with, or -1 if it has no end.
func valueLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case ']':
			return i + 1
		case '\\':
			i++
		}
	}
	return -1
}
