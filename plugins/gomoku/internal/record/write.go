package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// AP names the writer and the version of its dialect. Version 2 added the properties that begin with GP.
const (
	application = "gridpilot"
	version     = 2
)

// movesPerLine keeps the lines of a plain game short.
const movesPerLine = 12

// SGF returns the record with the game as its main line. Several joined make a collection.
func (r Record) SGF() []byte {
	game := r.Game
	rule, _ := r.Notes.Get("RU")
	if named, ok := namedRule(simplify(rule)); !ok || named != game.Rule() {
		rule = strings.TrimSuffix(game.Rule().String()+": "+rule, ": ")
	}
	date, _ := r.Notes.Get("DT")
	result, _ := r.Notes.Get("RE")

	w := writer{out: fmt.Appendf(nil, "(;FF[4]GM[4]CA[UTF-8]AP[%s:%d]SZ[%d]", application, version, game.Size())}
	for _, p := range [][2]string{
		{"RU", rule}, {"DT", cmp.Or(date, formatDate(r.Date))}, {"PB", r.Black}, {"PW", r.White},
		{"RE", cmp.Or(result, formatResult(game.Result()))},
	} {
		if p[1] != "" {
			w.property(Text(p[0], p[1]))
		}
	}
	root := r.Notes.Without("RU", "DT", "RE").With(game.Moves())
	w.properties(root)
	w.sequel(root, 0, game.Moves())
	return append(w.out, ")\n"...)
}

type writer struct{ out []byte }

func (w *writer) property(p Property) { w.out = append(append(w.out, p.Name...), p.raw...) }

// properties writes a node's properties, each name once.
func (w *writer) properties(n *Node) {
	var names []string
	values := map[string][]string{}
	for _, p := range n.props {
		if values[p.Name] == nil {
			names = append(names, p.Name)
		}
		values[p.Name] = append(values[p.Name], p.raw)
	}
	for _, name := range names {
		p := Property{name, strings.Join(values[name], "")}
		if len(values[name]) > 1 && (name == "C" || name == "N") { // these take one value
			text, _ := n.Get(name)
			p = Text(name, text)
		}
		w.property(p)
	}
}

// sequel writes what follows n, which comes after ply moves. On the game's own line, game holds the
// moves that are left and is not nil.
func (w *writer) sequel(n *Node, ply int, game []sdk.Cell) {
	children, ends := n.Children, game != nil && len(game) == 0
	if len(game) > 0 {
		played := n.Child(game[0])
		i := slices.Index(children, played)
		children = slices.Concat([]*Node{played}, children[:i], children[i+1:])
	}
	if len(children) == 1 && len(n.unplayable) == 0 && !ends {
		w.node(children[0], ply, game)
		return
	}
	if ends && len(children)+len(n.unplayable) > 0 {
		w.out = append(w.out, "\n(;)"...) // so that no reader takes a variation for the rest of the game
	}
	for _, child := range children {
		w.out = append(w.out, "\n("...)
		if ends {
			game = nil
		}
		w.node(child, ply, game)
		w.out, game = append(w.out, ')'), nil
	}
	for _, text := range n.unplayable {
		w.out = append(append(w.out, '\n'), text...)
	}
}

// node writes the move of n, which is made after ply moves, and all that follows it.
func (w *writer) node(n *Node, ply int, game []sdk.Cell) {
	if ply%movesPerLine == 0 && w.out[len(w.out)-1] != '(' {
		w.out = append(w.out, '\n')
	}
	w.out = append(w.out, ';')
	count := 1
	if n.Setup {
		n, count = w.setup(n, ply, game)
	} else {
		w.property(Text(sideLetter(rules.SideAt(ply)), formatPoint(n.Move)))
	}
	w.properties(n)
	if game != nil {
		game = game[count:]
	}
	w.sequel(n, ply+count, game)
}

// setup writes the run of setup moves from n as one node. It returns the last, and their number.
func (w *writer) setup(n *Node, ply int, game []sdk.Cell) (last *Node, count int) {
	var stones [rules.White + 1]string
	var passed [rules.White + 1]bool
	for ; ; n = n.Children[0] {
		if side := rules.SideAt(ply + count); n.Move == rules.Pass {
			passed[side] = true
		} else {
			stones[side] += "[" + formatPoint(n.Move) + "]"
		}
		count++
		if len(n.Children) != 1 || !n.Children[0].Setup || len(n.props)+len(n.unplayable) > 0 || count == len(game) {
			break
		}
		// A reader fills in passes only where it must, so any other begins a node of its own.
		if next := n.Children[0]; next.Move == rules.Pass && n.Move == rules.Pass || next.Move != rules.Pass && passed[rules.SideAt(ply+count)] {
			break
		}
	}
	for side, points := range stones {
		if points != "" {
			w.property(Property{"A" + sideLetter(rules.Stone(side)), points})
		}
	}
	w.property(Text("PL", sideLetter(rules.SideAt(ply+count))))
	return n, count
}

func formatPoint(c sdk.Cell) string {
	if c == rules.Pass {
		return ""
	}
	return string([]rune{rune('a' + c.X), rune('a' + c.Y)})
}
