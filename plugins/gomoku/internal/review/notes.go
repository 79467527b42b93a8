package review

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// These SGF properties hold black's chance in per cent, and a position's better move as "x,y".
const (
	chanceProperty = "GPWIN"
	betterProperty = "GPBEST"
)

// Annotate returns the notes with the review of a game in them. Each better line becomes a variation.
func (r Review) Annotate(notes *record.Node, game *rules.Game) *record.Node {
	moves := game.Moves()
	for i, p := range r.Positions {
		ply := r.From + i
		notes = notes.With(moves[:ply], record.Text(chanceProperty, strconv.FormatFloat(100*p.Black, 'f', 1, 64)), record.Property{Name: betterProperty})
		if p.Better == nil {
			continue
		}
		line := slices.Concat(moves[:ply], p.Better)
		notes = notes.With(moves[:ply+1]).With(line).With(moves[:ply], record.Text(betterProperty, p.Better[0].String()))
		if _, has := notes.At(line[:ply+1]).Get("C"); !has {
			side := rules.SideAt(ply)
			notes = notes.With(line[:ply+1], record.Text("C", fmt.Sprintf("Better than %s: %.0f%% for %v, against %.0f%%.",
				record.MoveName(moves[ply], game.Size()), 100*r.Chance(side, ply), side, 100*r.Chance(side, ply+1))))
		}
	}
	return notes
}

// Kept returns the review that a match's notes hold, and whether it covers the present game.
func Kept(m match.Match) (Review, bool) {
	r, moves := Review{From: first(m)}, m.Game.Moves()
	node := m.Notes.At(moves[:r.From])
	for ply := r.From; ply <= len(moves); ply++ {
		text, _ := node.Get(chanceProperty)
		percent, err := strconv.ParseFloat(text, 64)
		if inRange := percent >= 0 && percent <= 100; err != nil || !inRange {
			return Review{}, false
		}
		p := Position{Black: math.Round(10*percent) / 1000}
		if ply < len(moves) {
			p.Better, node = betterLine(node, moves[ply]), node.Child(moves[ply])
		}
		r.Positions = append(r.Positions, p)
	}
	r.decide(m.Game.Result())
	return r, len(r.Positions) > 1
}

// betterLine returns the variation that a node names as better than the move played, or nil.
func betterLine(node *record.Node, played sdk.Cell) (line []sdk.Cell) {
	name, _ := node.Get(betterProperty)
	i := slices.IndexFunc(node.Children, func(n *record.Node) bool { return n.Move.String() == name && n.Move != played })
	for ; i >= 0 && len(node.Children) > 0; i = 0 {
		node = node.Children[i]
		line = append(line, node.Move)
	}
	return line
}
