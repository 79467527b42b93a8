package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxNesting lets every move of the longest game open a variation.
const maxNesting = maxMoves + 1

// parseSGF returns the game at opts.Index, and the number of games. It checks the syntax of all.
func parseSGF(data []byte, opts Options) (_ Record, games int, _ error) {
	text, err := sgfText(data)
	if err != nil {
		return Record{}, 0, err
	}
	var chosen scanner
	head := header{props: map[string]token{}}
	for s := (scanner{rest: text, line: 1}); ; games++ {
		found, err := s.nextGame()
		if err != nil {
			return Record{}, 0, err
		}
		if !found {
			break
		}
		var visit func(token)
		if games == opts.Index {
			chosen, visit = s, head.add
		}
		if err := s.skipTree(visit); err != nil {
			return Record{}, 0, err
		}
	}
	if opts.Index < 0 || opts.Index >= games {
		return Record{}, games, noSuchGame(opts.Index, games)
	}
	rec, err := readGame(chosen, &head, opts.Rule)
	return rec, games, err
}

// readGame reads a game whose syntax has been checked.
func readGame(s scanner, head *header, rule rules.Rule) (Record, error) {
	game, err := head.newGame(rule)
	if err != nil {
		return Record{}, err
	}
	root, line := new(Node), s.line
	main := branch{node: root, game: game, main: true}
	err = main.read(&s)
	if head.looksLikeGo(game.Size()) && (err != nil || main.game.Result().By != rules.Five) {
		return Record{}, fmt.Errorf("line %d: this is a record of Go; if it is of gomoku, give it GM[4]", line)
	}
	if err != nil {
		return Record{}, err
	}
	root.trim(main.game.Moves())
	return head.record(main.game, root), nil
}

// A branch reads one sequence of SGF nodes, and the variations after it, into a tree with one node
// for each move. SGF nodes without a move add to the node of their position, and one with several
// moves, as some programs write, is split.
type branch struct {
	// node and game are the position reached.
	node  *Node
	game  *rules.Game
	main  bool
	depth int

	// stones, turn and notes come from the SGF node being read, and wait for its move or its end.
	stones [rules.White + 1][]sdk.Cell
	turn   rules.Stone
	notes  []Property
	// moved says that the SGF node being read has had a move.
	moved bool
	// nodes counts the SGF nodes begun.
	nodes int
}

// inRoot reports whether the game's first SGF node is being read.
func (b *branch) inRoot() bool { return b.depth == 0 && b.nodes == 1 }

// read reads up to the bracket that closes the branch. After it, game is at the end of the main line.
func (b *branch) read(s *scanner) error {
	var end *rules.Game // of the first variation
	for {
		t, _ := s.next() // the syntax has been checked
		if t.mark == 0 {
			if err := b.apply(t); err != nil {
				return t.fault(err)
			}
			continue
		}
		if err := b.endNode(); err != nil {
			return fmt.Errorf("line %d: the setup: %w", t.line, err)
		}
		switch {
		case t.mark == ')':
			b.game = cmp.Or(end, b.game)
			return nil
		case t.mark == ';' && end != nil:
			return fmt.Errorf("line %d: a node follows the variations; a \"(\" is missing", t.line)
		case t.mark == ';':
			b.nodes++
		default:
			game, err := b.variation(s, b.main && end == nil)
			if err != nil {
				return err
			}
			end = cmp.Or(end, game)
		}
	}
}

// variation reads a branch from the present position, and returns its game. One off the main line
// that is no legal play, such as a diagram that takes stones off, is kept as text.
func (b *branch) variation(s *scanner, main bool) (*rules.Game, error) {
	start, head := *s, &Node{Setup: b.node.Setup}
	inner := branch{node: head, game: b.game.Clone(), main: main, depth: b.depth + 1}
	err := fmt.Errorf("line %d: the variations are nested more than %d deep", s.line, maxNesting)
	if inner.depth <= maxNesting {
		err = inner.read(s)
	}
	switch {
	case err == nil:
		b.node.props = append(b.node.props, head.props...)
		b.node.Children = append(b.node.Children, head.Children...)
		b.node.unplayable = append(b.node.unplayable, head.unplayable...)
	case main:
		return nil, err
	default:
		*s = start
		_ = s.skipTree(nil) // the syntax has been checked
		b.node.unplayable = append(b.node.unplayable, "("+start.rest[:len(start.rest)-len(s.rest)])
	}
	return inner.game, nil
}

func (b *branch) apply(t token) error {
	switch t.Name {
	case "AB", "AW":
		return b.addStones(sgfSides[t.Name[1:]], t.Property)
	case "AE":
		return errors.New("a game cannot take stones off the board")
	case "PL":
		if b.turn.UnmarshalText([]byte(strings.NewReplacer("1", "b", "2", "w").Replace(t.simple()))) != nil {
			return errors.New("want B or W")
		}
	case "B", "W":
		for value := range t.values() {
			if err := b.move(sgfSides[t.Name], simplify(value)); err != nil {
				return err
			}
		}
	default:
		if !b.main || !slices.Contains(headerNames, t.Name) {
			b.notes = append(b.notes, t.Property)
		}
	}
	return nil
}

// addStones reads points, and rectangles of them such as "aa:cc".
func (b *branch) addStones(side rules.Stone, p Property) error {
	for value := range p.values() {
		first, last, _ := strings.Cut(simplify(value), ":")
		if first == "" {
			continue
		}
		from, errFrom := sgfPoint(first)
		to, errTo := sgfPoint(cmp.Or(last, first))
		if err := cmp.Or(errFrom, errTo); err != nil {
			return err
		}
		for y := min(from.Y, to.Y); y <= max(from.Y, to.Y); y++ {
			for x := min(from.X, to.X); x <= max(from.X, to.X); x++ {
				b.stones[side] = append(b.stones[side], sdk.Cell{X: x, Y: y})
			}
		}
		if len(b.stones[side]) > rules.MaxSize*rules.MaxSize {
			return errors.New("more stones than any board has points")
		}
	}
	return nil
}

func (b *branch) move(side rules.Stone, value string) error {
	value = strings.ToLower(value)
	if err := b.playSetup(); err != nil {
		return err
	}
	if value == "resign" && b.main {
		b.game.End(rules.Result{Winner: side.Other(), By: rules.Resignation})
		return nil
	}
	if b.node.Setup { // after a setup either side may begin
		b.turn = side
		if err := b.playSetup(); err != nil {
			return err
		}
	}
	cell, err := sgfPoint(value)
	switch {
	case value == "" || value == "pass" || value == "tt" && b.game.Size() <= 19:
		cell = rules.Pass
	case err != nil:
		return fmt.Errorf("move %d: %w", b.game.Len()+1, err)
	}
	if side != b.game.Side() {
		return fmt.Errorf("move %d: it is %v's turn", b.game.Len()+1, b.game.Side())
	}
	if b.moved || b.inRoot() { // what came before describes the earlier move, or the game
		b.keepNotes()
	}
	b.moved = true
	return b.descend(cell, false)
}

func (b *branch) descend(move sdk.Cell, setup bool) error {
	if err := replay(b.game, move); err != nil {
		return err
	}
	child := &Node{Move: move, Setup: setup}
	b.node.Children = append(b.node.Children, child)
	b.node = child
	return nil
}

// playSetup turns the waiting setup into moves: the sides in turn, with a pass for one that has no
// stone left or is not to move.
func (b *branch) playSetup() error {
	for len(b.stones[rules.Black])+len(b.stones[rules.White]) > 0 || b.turn == b.game.Side().Other() && !b.game.Result().Over() {
		if b.inRoot() {
			b.keepNotes()
		}
		move, left := rules.Pass, &b.stones[b.game.Side()]
		if len(*left) > 0 {
			move, *left = (*left)[0], (*left)[1:]
		}
		if err := b.descend(move, true); err != nil {
			return err
		}
		if b.game.Result().By == rules.Fouled {
			return replay(b.game, rules.Pass) // for its error, which names the foul
		}
	}
	b.turn = rules.None
	return nil
}

func (b *branch) keepNotes() {
	b.node.props, b.notes = append(b.node.props, b.notes...), b.notes[:0]
}

func (b *branch) endNode() error {
	err := b.playSetup()
	b.keepNotes()
	b.moved = false
	return err
}

func sgfPoint(value string) (sdk.Cell, error) {
	v := strings.ToLower(value)
	if len(v) != 2 || !isLetter(rune(v[0])) || !isLetter(rune(v[1])) {
		return sdk.Cell{}, errors.New("want a point of two letters")
	}
	return sdk.Cell{X: int(v[0] - 'a'), Y: int(v[1] - 'a')}, nil
}
