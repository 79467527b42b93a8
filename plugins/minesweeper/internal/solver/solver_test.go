package solver

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/odds"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

var ample = sdk.Budget{Time: time.Minute}

func answer(t *testing.T, engine sdk.Engine, text string) []sdk.Move {
	t.Helper()
	pos, err := sdk.ParsePosition(text)
	if err != nil {
		t.Fatal(err)
	}
	moves, err := engine.Solve(t.Context(), pos, ample)
	if err != nil {
		t.Fatal(err)
	}
	return moves
}

func TestTheNumberOfMinesMakesCellsSafe(t *testing.T) {
	moves := answer(t, &Lookahead{}, "mines: 1\n1###\n####")
	if cells, safe := rules.Turn(moves); !safe || len(cells) != 4 || len(moves) != 4 {
		t.Errorf("got %v", moves)
	}
}

// Nothing can ever tell the two cells of the top left apart.
func TestAnUnavoidableGuessComesFirst(t *testing.T) {
	const position = "mines: 7\n##F#####\n14F#####\n03F#####\n02F#####"
	if first := answer(t, &Safest{}, position)[0]; first.Terms["risk"] >= 0.5 {
		t.Fatalf("the safest guess is %v", first)
	}
	if first := answer(t, &Lookahead{}, position)[0]; first.Cells[0].X > 1 || first.Terms["risk"] != 0.5 {
		t.Errorf("got %v", first)
	}
}

func TestAnImpossiblePositionIsRefused(t *testing.T) {
	pos, _ := sdk.ParsePosition("mines: 1\n2##\n###")
	if _, err := new(Lookahead).Solve(t.Context(), pos, ample); !errors.Is(err, rules.ErrImpossible) {
		t.Errorf("got %v", err)
	}
}

// perfect returns how many layouts are won by opening a cell first, by trying every line of play.
func perfect(around *[64]uint64, layouts []uint64, closed uint64, cell int, known map[string]int) (wins int) {
	parts := map[int][]uint64{}
	for _, l := range layouts {
		if l>>cell&1 == 0 {
			parts[bits.OnesCount64(l&around[cell])] = append(parts[bits.OnesCount64(l&around[cell])], l)
		}
	}
	closed &^= 1 << cell
	for _, part := range parts {
		key := fmt.Sprint(closed, part)
		if len(part) > 1 && known[key] == 0 {
			for next := closed; next != 0; next &= next - 1 {
				known[key] = max(known[key], perfect(around, part, closed, bits.TrailingZeros64(next), known))
			}
		}
		wins += max(known[key], 1)
	}
	return wins
}

// That holds both for a searched endgame and for a 50/50 that is taken unsearched.
func TestTheLastGuessesAreThoseOfPerfectPlay(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		game := rules.NewGame(rapid.IntRange(3, 5).Draw(t, "cols"), 4, rapid.IntRange(3, 6).Draw(t, "mines"), false, rapid.Uint64().Draw(t, "seed"))
		game.Open(sdk.Cell{})
		for engine := new(Lookahead); !game.Over(); {
			moves, err := engine.Solve(t.Context(), game.Position(), ample)
			if err != nil {
				t.Fatal(err)
			}
			b, first := &engine.board, moves[0]
			if cells := b.Cells(odds.Unknown); first.Terms["risk"] > 0 && len(cells) <= 6 {
				count, _ := b.Count(math.MaxInt)
				layouts, e, known, most := count.Layouts(cells), newEndgame(b, cells, 0, nil), map[string]int{}, 0
				for cell := range cells {
					most = max(most, perfect(&e.around, layouts, 1<<len(cells)-1, cell, known))
				}
				wins := perfect(&e.around, layouts, 1<<len(cells)-1, slices.Index(cells, b.Cell(first.Cells[0])), known)
				if claim, made := first.Terms["win"]; wins != most || made && claim != float64(most)/float64(len(layouts)) {
					t.Fatalf("%v%v wins %d of %d, and the best %d", game.Position(), first, wins, len(layouts), most)
				}
			}
			i := slices.IndexFunc(moves, func(m sdk.Move) bool { return !game.Mined(m.Cells[0]) })
			if i < 0 {
				return
			}
			game.Open(moves[i].Cells[0])
		}
	})
}

// BenchmarkLargestField reports the slowest answer in games of 100×100, in which no guess hits a mine.
func BenchmarkLargestField(b *testing.B) {
	for _, mines := range []int{2000, 3000, 5000} {
		b.Run(fmt.Sprint(mines), func(b *testing.B) {
			var slowest time.Duration
			for seed, engine := uint64(0), new(Lookahead); b.Loop(); seed++ {
				game := rules.NewGame(rules.MaxSide, rules.MaxSide, mines, true, seed)
				for i := 0; i < len(game.Pieces); i += 97 { // scattered numbers make the hardest frontiers
					began := time.Now()
					moves, err := engine.Solve(b.Context(), game.Position(), sdk.Budget{Time: 50 * time.Millisecond})
					if slowest = max(slowest, time.Since(began)); err != nil {
						b.Fatal(err)
					}
					for n := range 30 {
						moves = append(moves, rules.Move(game.Cell((i+n*3331)%len(game.Pieces)), 0))
					}
					for _, m := range moves {
						if !game.Mined(m.Cells[0]) {
							game.Open(m.Cells[0])
						}
					}
				}
			}
			b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
		})
	}
}
