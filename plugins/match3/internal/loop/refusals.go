package loop

import (
	"maps"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A content is what a cell holds, less its special mark, which a pulse may hide.
type content struct{ piece, cover sdk.Piece }

func contentAt(level rules.Level, c sdk.Cell) content {
	if !level.Grid.Contains(c) {
		return content{}
	}
	return content{level.Grid.At(c), level.Cover.At(c)}
}

// refusals counts, for each cell, the tries that the game has refused there. A count lasts until
// its cell changes.
type refusals map[sdk.Cell]refusal

type refusal struct {
	content
	count int
}

// at returns a cell's count.
func (r refusals) at(level rules.Level, c sdk.Cell) int {
	if r[c].content != contentAt(level, c) {
		return 0
	}
	return r[c].count
}

func (r refusals) add(level rules.Level, cells ...sdk.Cell) {
	for _, c := range cells {
		r[c] = refusal{contentAt(level, c), r.at(level, c) + 1}
	}
}

// prune forgets the cells that have changed.
func (r refusals) prune(level rules.Level) {
	maps.DeleteFunc(r, func(c sdk.Cell, _ refusal) bool { return r.at(level, c) == 0 })
}
