package record

import (
	"iter"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/sdk"
)

// A Property is an SGF property. It keeps its values as the file had them, so that one which
// gridpilot does not know is saved unchanged.
type Property struct {
	Name string
	// raw is the values with their brackets and escapes.
	raw string
}

var escaper = strings.NewReplacer(`\`, `\\`, `]`, `\]`)

// Text returns a property with one value.
func Text(name, value string) Property { return Property{name, "[" + escaper.Replace(value) + "]"} }

// values yields the values without their escapes and soft line breaks.
func (p Property) values() iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := p.raw; rest != ""; {
			end := valueLength(rest)
			if !yield(unescape(rest[1 : end-1])) {
				return
			}
			rest = strings.TrimSpace(rest[end:])
		}
	}
}

func unescape(value string) string {
	if !strings.Contains(value, `\`) {
		return value
	}
	var b strings.Builder
	for i := 0; i < len(value); i++ {
		if value[i] == '\\' {
			i++
			if value[i] == '\n' {
				continue
			}
		}
		b.WriteByte(value[i])
	}
	return b.String()
}

// simple returns the first value as one line.
func (p Property) simple() string {
	for value := range p.values() {
		return simplify(value)
	}
	return ""
}

func simplify(value string) string { return printable(strings.Join(strings.Fields(value), " ")) }

// A Node is a position in a tree of notes, which starts at the empty board. Notes are found by the
// moves that lead to them, so they need no change when the game is played on or taken back. A tree
// is never changed once it is built. The nil node is a tree with no notes.
type Node struct {
	// Move leads here from the parent. It may be [rules.Pass], and means nothing at the root.
	Move sdk.Cell
	// Setup says that the move stands for a stone that was set up, or for a change of turn.
	Setup    bool
	Children []*Node

	props []Property
	// unplayable holds, as SGF, the variations from here that are no legal play.
	unplayable []string
}

// Child returns the node that a move leads to, or nil.
func (n *Node) Child(move sdk.Cell) *Node {
	if n != nil {
		for _, child := range n.Children {
			if child.Move == move {
				return child
			}
		}
	}
	return nil
}

// At returns the node that a line of moves leads to, or nil.
func (n *Node) At(line []sdk.Cell) *Node {
	for _, move := range line {
		n = n.Child(move)
	}
	return n
}

// Get returns the text of a property, and whether the node has it. Several values are joined as
// paragraphs.
func (n *Node) Get(name string) (string, bool) {
	var values []string
	if n != nil {
		for _, p := range n.props {
			if p.Name == name {
				values = slices.AppendSeq(values, p.values())
			}
		}
	}
	return strings.Join(values, "\n\n"), values != nil
}

// With returns a tree that has the line, and in which these properties replace those of their
// names at its end. One with no value only removes.
func (n *Node) With(line []sdk.Cell, props ...Property) *Node {
	var edited Node
	if n != nil {
		edited = *n
	}
	if len(line) == 0 {
		edited.props = slices.DeleteFunc(slices.Clone(edited.props), func(old Property) bool {
			return slices.ContainsFunc(props, func(p Property) bool { return p.Name == old.Name })
		})
		edited.props = slices.DeleteFunc(append(edited.props, props...), func(p Property) bool { return p.raw == "" })
		return &edited
	}
	old := n.Child(line[0])
	child := old.With(line[1:], props...)
	child.Move, edited.Children = line[0], slices.Clone(edited.Children)
	if old == nil {
		edited.Children = append(edited.Children, child)
	} else {
		edited.Children[slices.Index(edited.Children, old)] = child
	}
	return &edited
}

// Without returns a tree whose root lacks the named properties.
func (n *Node) Without(names ...string) *Node {
	if n == nil {
		return nil
	}
	edited := *n
	edited.props = slices.DeleteFunc(slices.Clone(n.props), func(p Property) bool { return slices.Contains(names, p.Name) })
	return &edited
}

// trim removes the last moves of the game's own line if nothing is noted on them, so that they do
// not stay as a variation once they are taken back. It reports whether n itself is then bare.
func (n *Node) trim(line []sdk.Cell) bool {
	if len(line) > 0 && len(n.Children) > 0 && n.Children[0].trim(line[1:]) && len(n.Children) == 1 {
		n.Children = nil
	}
	return len(n.props)+len(n.Children)+len(n.unplayable) == 0 && !n.Setup
}
