package vision

import (
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/hue"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/stones"
	"github.com/gridpilot/gridpilot/sdk"
)

// learnTypedColors finds the looks of the kinds that came with only a colour. What it takes from
// one frame may be wrong, if that frame was in motion or showed something else; so whenever much
// is unknown it starts afresh, and keeps whichever names more.
func (r *Reader) learnTypedColors() {
	named, n := r.countNamed()
	if named == n && r.surveyed || r.surveyed && !r.guessed && !slices.ContainsFunc(r.given.kinds, kind.lacksLooks) {
		return
	}
	if !r.surveyed || r.guessed && 4*named < 3*n {
		r.startAfresh(named)
		return
	}
	cells := r.unnamed(patch.Strange)
	if len(cells) > 0 && slices.ContainsFunc(r.model.kinds, kind.lacksLooks) && len(r.unnamed(patch.Displaced)) == 0 && 2*named > n {
		model := r.model.clone()
		assigned := r.assignTyped(model, r.classifier.Discover(&r.lit, cells))
		if assigned > 0 {
			r.use(model)
		}
	}
}

func (r *Reader) startAfresh(named int) {
	model, ok := survey(&r.lit, r.empty)
	if !ok {
		return
	}
	model.kinds = slices.Clone(r.given.kinds)
	if r.empty && !showsColor(model, r.lit.Pitch) {
		return
	}
	free := slices.DeleteFunc(upTo(len(r.verdicts)), func(i int) bool { return r.verdicts[i].Piece == sdk.Wall || r.verdicts[i].Doubt == Fixed })
	groups := model.classifier(r.lit.Cols, r.lit.Rows, r.lit.Pitch).Discover(&r.lit, free)
	assigned := r.assignTyped(model, groups)
	// One colour that happens to fit does not make a board.
	if !r.empty && assigned < min(len(r.kinds), 2) {
		return
	}
	before, surveyed := r.model, r.surveyed
	r.use(model)
	r.surveyed, r.guessed = true, true
	if now, _ := r.countNamed(); surveyed && now < named+len(r.verdicts)/cellsPerGain {
		r.use(before)
	}
}

// assignTyped returns how many kinds got their looks. A rare piece must fit its colour closely,
// or a special piece would stand in for a kind that is not on the board.
func (r *Reader) assignTyped(model *Model, groups []patch.Group) int {
	groups = groups[:min(len(groups), maxKinds)]
	return len(groups) - len(model.assignGroups(groups, func(g int) float64 {
		if n := len(groups[g].Cells); r.empty || n > fewCells || 3*n*len(r.kinds) >= len(r.verdicts) {
			return hue.Rough
		}
		return hue.Close
	}))
}

// showsColor reports whether a surveyed bare board has the colour typed for it.
func showsColor(model *Model, pitch float64) bool {
	seen := stones.New(model.bare, nil, pitch).Color()
	return hue.Gap(seen, model.kinds[model.index(EmptyName)].Color) < hue.Rough
}
