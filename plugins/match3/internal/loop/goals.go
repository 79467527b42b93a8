package loop

import (
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// goalPrefix begins the name of each readout that counts a goal.
	goalPrefix = "goal_"
	// preferred is how many pieces of a preferred kind are always still wanted.
	preferred = 20
	// mostPieces is the highest count that is taken for one of pieces or blows, and not for points.
	mostPieces = 250
)

// What one move adds to the log-odds that a counter counts a target.
const (
	fellExactly = 1.5  // by as much as the rules predict
	fellFurther = 0.5  // as a cascade would explain
	stoodStill  = 0.25 // as they predict
	fellUnasked = -0.4 // though they predict nothing
	fellShort   = -4.0
	// equalsSupply is the head start of a target of which the board holds just so much.
	equalsSupply = 2.0
)

var namedTargets = map[string]rules.Target{"under": rules.Floors, "cover": rules.Covers, "crate": rules.Crates, "drop": rules.Drops}

// goals turns the config's preferences and the game's counters into a level's goal. Where a
// counter's name does not say what it counts, it learns that from how moves change it.
type goals struct {
	prefer []string
	// evidence holds, for each such counter, what speaks for each target in the present level.
	evidence map[string]map[rules.Target]float64
	// last holds what each counter last read.
	last   map[string]sdk.Readout
	warned bool
}

func newGoals(prefer []string) goals {
	return goals{prefer: prefer, evidence: map[string]map[rules.Target]float64{}, last: map[string]sdk.Readout{}}
}

var underscores = strings.NewReplacer("-", "_", " ", "_")

// kindNamed finds a kind by its name in the palette, in which case, "-" and " " do not matter.
func kindNamed(name string, kinds []sdk.Kind) (rules.Target, bool) {
	for _, kind := range kinds {
		if strings.EqualFold(underscores.Replace(kind.Name), underscores.Replace(name)) {
			return rules.KindTarget(kind.Piece), true
		}
	}
	return "", false
}

// left returns what a counter still asks for: all of "17", or the rest of "7/24".
func left(counter sdk.Readout) int {
	if counter.Total > 0 {
		return max(counter.Total-counter.Value, 0)
	}
	return max(counter.Value, 0)
}

// spent reports whether the counters say that a level is over: no move is left, or no goal. Games
// often put a tick in the place of a counter that is done.
func (g *goals) spent(board sdk.Board) bool {
	g.notice(board)
	counters, wanted := 0, 0
	for name := range g.last {
		if strings.HasPrefix(name, goalPrefix) {
			counters, wanted = counters+1, wanted+left(board.Readouts[name])
		}
	}
	moves, counted := board.Readouts[rules.MovesLeftKey]
	return counters > 0 && wanted == 0 || counted && moves.Value == 0
}

// targets lists what can be played for on a level.
func targets(level rules.Level) []rules.Target {
	all := slices.Sorted(maps.Keys(level.Supply()))
	for _, kind := range level.Kinds {
		all = append(all, rules.KindTarget(kind))
	}
	return all
}

// goal returns what to play for on a board, or nil for the rules' own aim.
func (g *goals) goal(board sdk.Board, level rules.Level) rules.Goal {
	if len(g.prefer) == 0 && len(board.Readouts) == 0 {
		return nil
	}
	g.notice(board)
	goal, open, supply := rules.Goal{}, targets(level), level.Supply()
	want := func(t rules.Target, n int) {
		if most, limited := supply[t]; limited {
			n = min(n, most) // the rest may be out of sight, or yet to come
		}
		if i := slices.Index(open, t); i >= 0 {
			goal[t], open = n, slices.Delete(open, i, i+1)
		}
	}
	var unnamed []string
	for name, counter := range board.Readouts {
		suffix, isGoal := strings.CutPrefix(name, goalPrefix)
		if t, ok := namedTargets[suffix]; ok && isGoal {
			want(t, left(counter))
		} else if t, ok := kindNamed(suffix, board.Kinds); ok && isGoal {
			want(t, left(counter))
		} else if isGoal && max(counter.Value, counter.Total) <= mostPieces {
			unnamed = append(unnamed, name)
		}
	}
	// The surest counter chooses first. Playing for a wrong guess is the quickest way to refute it.
	slices.Sort(unnamed)
	for len(unnamed) > 0 && len(open) > 0 {
		counter, target, most := 0, open[0], 0.0
		for i, name := range unnamed {
			for n, t := range open {
				evidence := g.evidence[name][t]
				if supply[t] > 0 && supply[t] == left(board.Readouts[name]) {
					evidence += equalsSupply
				}
				if evidence > most || i+n == 0 {
					counter, target, most = i, t, evidence
				}
			}
		}
		want(target, left(board.Readouts[unnamed[counter]]))
		unnamed = slices.Delete(unnamed, counter, counter+1)
	}
	maps.DeleteFunc(goal, func(_ rules.Target, n int) bool { return n == 0 })
	if len(goal) == 0 {
		return g.preference(board, level)
	}
	return goal
}

// preference returns the rules' own aim with the preferred kinds added, or nil if the board has none of them.
func (g *goals) preference(board sdk.Board, level rules.Level) (goal rules.Goal) {
	for _, name := range g.prefer {
		t, known := kindNamed(name, board.Kinds)
		if !known && !g.warned {
			g.warned = true
			slog.Warn("match3.prefer names a kind that the palette lacks", "kind", name)
		}
		if known && slices.Contains(targets(level), t) {
			if goal == nil {
				goal = level.Supply()
			}
			goal[t] = preferred
		}
	}
	return goal
}

// notice forgets what is known of each counter that asks for more than it did: that is a new level.
func (g *goals) notice(board sdk.Board) {
	for name, now := range board.Readouts {
		if was := g.last[name]; left(now) > left(was) || now.Total != was.Total {
			delete(g.evidence, name)
		}
		g.last[name] = now
	}
}

// observe weighs how a swap has changed the counters.
func (g *goals) observe(before sdk.Board, level rules.Level, swap rules.Swap, after sdk.Board) {
	if len(before.Readouts) == 0 {
		return
	}
	level.Goal = rules.Goal{}
	for _, t := range targets(level) {
		level.Goal[t] = mostPieces
	}
	played, _ := level.Play(swap, nil)
	for name, now := range after.Readouts {
		was, read := before.Readouts[name]
		fell := left(was) - left(now)
		if !read || fell < 0 || now.Total != was.Total || !strings.HasPrefix(name, goalPrefix) {
			continue
		}
		if g.evidence[name] == nil {
			g.evidence[name] = map[rules.Target]float64{}
		}
		for t := range level.Goal {
			g.evidence[name][t] += weigh(fell, min(mostPieces-played.Goal[t], left(was)))
		}
	}
}

func weigh(fell, predicted int) float64 {
	switch {
	case fell < predicted:
		return fellShort
	case predicted == 0 && fell > 0:
		return fellUnasked
	case predicted == 0:
		return stoodStill
	case fell == predicted:
		return fellExactly
	}
	return fellFurther
}
