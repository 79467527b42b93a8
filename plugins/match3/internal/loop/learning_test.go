package loop

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestACellThatRefusesSwapsIsFixedUntilItChanges(t *testing.T) {
	refused := map[sdk.Cell]int{}
	g, _, _ := play(t, 200, func(g *game) {
		locked := map[sdk.Cell]sdk.Piece{}
		g.takes = func(_ sdk.Gesture, swap rules.Swap) bool {
			if len(g.swaps)%20 == 10 && g.Record().Gestures[len(g.Record().Gestures)-1].Pace == 1 && len(locked) == 0 {
				locked[swap.A] = g.board.At(swap.A)
			}
			for c, piece := range locked {
				if g.board.At(c) != piece {
					delete(locked, c)
					delete(refused, c)
				} else if swap.A == c || swap.B == c {
					refused[c]++
					if refused[c] > 2 {
						g.t.Errorf("%v is tried a third time", c)
					}
					return false
				}
			}
			return true
		}
	})
	r := g.Record()
	if r.Misses < 4 || r.Misses > 11 || r.Gestures[len(r.Gestures)-1].Pace != 1 {
		t.Errorf("up to 10 locks cost %d misses, and the last gesture is %v", r.Misses, r.Gestures[len(r.Gestures)-1])
	}
}

func TestARefusedSwapIsAMissThoughTheBoardFlickers(t *testing.T) {
	g, _, _ := play(t, 5, func(g *game) {
		var refused *rules.Swap
		g.takes = func(_ sdk.Gesture, swap rules.Swap) bool {
			if len(g.swaps) == 1 && (refused == nil || swap == *refused) {
				refused, g.frames = &swap, []frame{{g.board, sdk.Unreadable, 3 * time.Second}}
				return false
			}
			return true
		}
	})
	g.wantCounts(t, 5, 2)
}

func TestAKindThatNeverMatchesIsLeftAlone(t *testing.T) {
	const blocker = 'E'
	for name, c := range map[string]struct{ until, mostMisses int }{"for good": {300, 16}, "at first": {40, 8}} {
		t.Run(name, func(t *testing.T) {
			matched := 0
			g, _, _ := play(t, 300, func(g *game) {
				ordinary := func(swap rules.Swap) bool {
					kind, _ := matchedKind(rules.NewLevel(g.board), swap)
					return kind != blocker
				}
				g.onSwap = func([]rules.Step) {
					for !slices.ContainsFunc(rules.Swaps(g.board), ordinary) { // the game reshuffles
						g.board = g.dealer.Deal(8, 8)
					}
				}
				g.takes = func(_ sdk.Gesture, swap rules.Swap) bool {
					if ordinary(swap) {
						return true
					} else if len(g.swaps) >= c.until {
						matched++
					}
					return len(g.swaps) >= c.until
				}
			})
			if r := g.Record(); r.Moves != 300 || r.Misses > c.mostMisses || c.until < 300 && matched < 20 {
				t.Errorf("%d moves and %d misses, and %d runs of that kind", r.Moves, r.Misses, matched)
			}
		})
	}
}

func TestASolverIsToldOfFixedCellsOnlyOnALevel(t *testing.T) {
	level, swap := rules.NewLevel(rules.NewDealer(rules.Letters(4), 1).Deal(8, 8)), rules.Swap{B: sdk.Cell{X: 1}}
	s := newSwapper(recall(nil, swapDrag), false)
	s.missed(level, swap)
	s.missed(level, swap)
	if !s.withFixed(level).IsPlain() {
		t.Error("a plain board got covers")
	}
	level.Modern = true
	if cover := s.withFixed(level).Cover; cover.Count('1') != 2 || cover.At(swap.B) != '1' || level.Cover.Count('1') > 0 {
		t.Errorf("the covers are\n%v", cover)
	}
}

func TestTheTechniqueIsRememberedFromRunToRun(t *testing.T) {
	slowClicks := func(memory json.RawMessage, swap string) *game {
		g, _, _ := play(t, 30, func(g *game) {
			g.Swap, g.General.Memory = swap, memory
			g.takes = func(gesture sdk.Gesture, _ rules.Swap) bool { return !gesture.Drag && gesture.Pace > 1 }
		})
		return g
	}
	first := slowClicks(nil, "drag")
	first.wantCounts(t, 30, 3)
	slowClicks(first.Record().Memory, "drag").wantCounts(t, 30, 0)
	slowClicks(first.Record().Memory, "click").wantCounts(t, 30, 2) // the config has changed
	slowClicks(json.RawMessage(`{"swap":"drag","pacer":{"kept":{"pace":7}}}`), "drag").wantCounts(t, 30, 3)
}

func TestARememberedSlowPaceIsDroppedWhenItIsNotNeeded(t *testing.T) {
	g, _, _ := play(t, 40, func(g *game) {
		g.General.Memory = json.RawMessage(`{"swap":"drag","pacer":{"kept":{"drag":true,"pace":4},"backoff":32}}`)
	})
	if r := g.Record(); r.Gestures[0].Pace != 4 || r.Gestures[39].Pace != 1 || recall(r.Memory, "drag").Pacer.Kept.Pace != 1 {
		t.Errorf("it went from %v to %v, and remembers %s", r.Gestures[0], r.Gestures[39], r.Memory)
	}
}

func TestUnknownPiecesAreTriedWithNoMoveLeft(t *testing.T) {
	bomb, blocker := sdk.Cell{X: 5, Y: 2}, []sdk.Cell{{X: 0, Y: 7}, {X: 1, Y: 7}}
	for name, fires := range map[string]func(sdk.Gesture) bool{
		"by a swap": func(g sdk.Gesture) bool { return g.Drag },
		"by a tap":  func(g sdk.Gesture) bool { return !g.Drag },
	} {
		t.Run(name, func(t *testing.T) {
			run := func(memory json.RawMessage) (*game, time.Duration) {
				g, _, took := play(t, 3, func(g *game) {
					g.General.Memory, g.board = memory, deadBoard()
					for _, c := range append(blocker, bomb) {
						g.board.Set(c, sdk.Unknown)
					}
					g.onUnknown = func(gesture sdk.Gesture) {
						if slices.Contains(gesture.Cells, bomb) && fires(gesture) {
							g.board, g.swaps = g.dealer.Deal(8, 8), append(g.swaps, rules.Swap{})
						}
					}
				})
				return g, took
			}
			first, _ := run(nil)
			if len(first.swaps) != 3 {
				t.Fatalf("the game took %d moves of %v", len(first.swaps), first.Record().Gestures)
			}
			second, took := run(first.Record().Memory)
			second.wantCounts(t, 3, 0)
			if took > 2*time.Second {
				t.Errorf("the second run took %v", took)
			}
		})
	}
}

func TestBlockersAreProbedOnceAndThenTheGameIsOver(t *testing.T) {
	g, outcome, _ := play(t, 3, func(g *game) {
		g.board, g.onUnknown = deadBoard(), func(sdk.Gesture) {}
		g.board.Pieces[0] = sdk.Unknown
	})
	g.wantCounts(t, 0, 2)
	wantEnd(t, outcome, sdk.Finished, "no move left")
}

func TestGoals(t *testing.T) {
	board := boardOf(t, "under: ..../.21./....\nABCA\nBCAB\nCAB1\n")
	board.Kinds = []sdk.Kind{{Piece: 'A', Name: "red"}, {Piece: 'B', Name: "Dark-Blue"}, {Piece: 'C', Name: "green"}, {Piece: 'D', Name: "pink"}}
	for _, c := range []struct {
		prefer   []string
		readouts map[string]sdk.Readout
		want     string
	}{
		{nil, map[string]sdk.Readout{"score": {Value: 12}}, ""},
		{[]string{"green", "pink", "mauve"}, nil, "C=20 crate=1 under=3"},
		{[]string{"green"}, map[string]sdk.Readout{"goal_dark_blue": {Value: 7, Total: 24}, "goal_under": {Value: 9}}, "B=17 under=3"},
		{[]string{"green"}, map[string]sdk.Readout{"goal_red": {Value: 30, Total: 24}, "goal_drop": {Value: 2}}, "C=20 crate=1 under=3"},
		{nil, map[string]sdk.Readout{"goal_1": {Value: 3}, "goal_2": {Value: 120, Total: 500}}, "under=3"},
	} {
		g := newGoals(c.prefer)
		board.Readouts = c.readouts
		if got := g.goal(board, levelOf(board, true)).String(); got != c.want {
			t.Errorf("preferring %q, with %v, the goal is %q; want %q", c.prefer, c.readouts, got, c.want)
		}
	}
}

func TestWhatACounterCountsIsLearntFromPlay(t *testing.T) {
	for seed := range uint64(20) {
		dealer, g := rules.NewDealer(rules.Letters(5), seed), newGoals(nil)
		for _, kinds := range [][2]rules.Target{{"E", "B"}, {"C", "E"}} { // one level after another
			level := rules.NewLevel(dealer.Deal(8, 8))
			level.Goal = rules.Goal{kinds[0]: 200, kinds[1]: 150}
			shown := func() sdk.Board {
				return sdk.Board{Grid: level.Grid, Readouts: map[string]sdk.Readout{
					"goal_1": {Value: level.Goal[kinds[0]]}, "goal_2": {Value: 150 - level.Goal[kinds[1]], Total: 150},
				}}
			}
			g.goal(shown(), levelOf(shown(), false))
			for range 12 {
				before, swaps := shown(), level.Swaps()
				guess := levelOf(before, false)
				guess.Goal = g.goal(before, guess)
				progress := func(swap rules.Swap) (n int) {
					after, _ := guess.Play(swap, nil)
					for target := range guess.Goal {
						n += guess.Goal[target] - after.Goal[target]
					}
					return n
				}
				swap := slices.MaxFunc(swaps, func(a, b rules.Swap) int { return progress(a) - progress(b) })
				level, _ = level.Play(swap, dealer)
				g.observe(before, levelOf(before, false), swap, shown())
			}
			if got := g.goal(shown(), levelOf(shown(), false)); got.String() != level.Goal.String() {
				t.Errorf("seed %d: the goal is taken for %v, but is %v", seed, got, level.Goal)
			}
		}
	}
}
