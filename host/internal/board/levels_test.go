package board

import (
	"context"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/synth"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
	"github.com/gridpilot/gridpilot/sdk"
)

// play shows a deal of a stage, and checks that the tracker gives its shape and its place.
func (b *rig) play(stage visiontest.Stage, deal synth.Level) {
	b.t.Helper()
	b.screen.Change(func(s *state) {
		s.Place(image.Rect(20, 20, 780, 580))
		s.Picture = stage.Draw(deal)
	})
	ctx, cancel := context.WithTimeout(b.t.Context(), tolerateTime+3*time.Second)
	defer cancel()
	board, err := b.Await(ctx, sdk.Wait{}, nil)
	if err != nil {
		b.t.Fatalf("%v, having said %q", err, b.reasons)
	}
	want, truth := stage.Layout, deal.Position().Grid
	want.Region = want.Region.Add(image.Pt(20, 20))
	if view, err := b.Aim(ctx); err != nil || !visiontest.SameGrid(view.Layout, want) || !sameWalls(board.Grid, truth) {
		b.t.Fatalf("read\n%vat %v (%v), but the board is\n%vat %v", board.Grid, view.Layout, err, truth, want)
	}
}

// findable returns a level that the finder gets right by itself. How often it does is measured in its own package.
func findable(t *testing.T, game *visiontest.LevelGame, size image.Point) (visiontest.Stage, synth.Level) {
	for range 3 {
		stage := game.Stage(size.X, size.Y)
		deal := stage.Deal(1, 0)
		if found := gridfind.Find(stage.Draw(deal), screentest.Looks); len(found) > 0 && visiontest.SameGrid(found[0].Layout, stage.Layout) {
			return stage, deal
		}
	}
	t.Fatal("the finder is wrong on three levels running")
	return visiontest.Stage{}, synth.Level{}
}

func TestFindsEachLevelAnew(t *testing.T) {
	for seed := range uint64(3) {
		inBubble(t, byTitle, func(_ *testing.T, b *rig) {
			game := visiontest.NewLevelGame(seed, 30, 32)
			for _, size := range []image.Point{{8, 8}, {9, 9}, {7, 7}, {7, 7}} {
				b.play(findable(b.t, game, size))
			}
		})
	}
}

// The middle of the second level lies just where the first was, and reads as well as that did.
func TestALargerLevelIsNotPlayedAsTheLastOne(t *testing.T) {
	inBubble(t, byTitle, func(_ *testing.T, b *rig) {
		b.see(time.Second)
		b.screen.Change(func(s *state) {
			s.Board = s.Board.Inset(-40)
			s.Grid = sdk.Grid{Cols: 8, Rows: 8, Pieces: slices.Concat(screentest.Deal(5).Pieces, screentest.Deal(6).Pieces)[:64]}
		})
		b.see(time.Second)
	})
}

func TestWhatAPopUpLeavesIsNotPlayed(t *testing.T) {
	for name, top := range map[string]int{"between two rows": 4 * 40, "through a row": 4*40 + 18} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, byTitle, func(t *testing.T, b *rig) {
				b.see(time.Second)
				now := b.screen.Now()
				picture, _ := b.screen.Capture(t.Context(), now.Game().Content)
				picture.Rect = picture.Rect.Sub(picture.Rect.Min)
				sketch.Canvas{RGBA: picture}.Fill(image.Rect(0, now.Board.Min.Y+top, 999, 999), sketch.Paint{230, 220, 190})
				b.screen.Change(func(s *state) { s.Picture = picture })
				if board, err := b.Await(t.Context(), sdk.Wait{Timeout: 15 * time.Second}, nil); err != nil || board.State == sdk.AtRest {
					t.Errorf("got %v and\n%v", err, board.Grid)
				}
				if len(b.reasons) == 0 || !strings.Contains(b.reasons[0], "cover") {
					t.Errorf("it said %q", b.reasons)
				}
			})
		})
	}
}

func TestABoardAtTheScreensEdgeIsNotTakenForASmallerOne(t *testing.T) {
	for _, lost := range []int{60, 80} {
		inBubble(t, byTitle, func(t *testing.T, b *rig) {
			b.screen.Change(func(s *state) { s.Place(s.Game().Content.Add(image.Pt(0, 600-350+lost))) })
			if board, err := b.Await(t.Context(), sdk.Wait{}, nil); err == nil || !strings.Contains(err.Error(), "cut off") {
				t.Errorf("with %d pixels lost, got %v and\n%v", lost, err, board.Grid)
			}
		})
	}
}
