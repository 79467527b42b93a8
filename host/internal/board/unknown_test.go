package board

import (
	"context"
	"image"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/host/internal/vision/button"
	"github.com/gridpilot/gridpilot/sdk"
)

// unknownWithin awaits a board for so long, and counts the unknown screens meanwhile.
func (b *rig) unknownWithin(within time.Duration) (count int) {
	ctx, cancel := context.WithTimeout(b.t.Context(), within)
	defer cancel()
	b.options.OnUnknown = func(*image.RGBA, string) { count++ }
	_, _ = b.Await(ctx, sdk.Wait{}, nil)
	return count
}

func TestAButtonThatASlowSearchHasNotReachedIsNoUnknownScreen(t *testing.T) {
	template, err := button.New(screentest.Button("Got it!"))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{"Got it!": 0, "Replay": 1} {
		inBubble(t, byTitle, func(t *testing.T, b *rig) {
			b.options.Click = func(context.Context, Sighting) error { return sdk.ErrInterrupted }
			b.SetButtons([]Button{{Name: "got-it.png", template: template}})
			b.see(3 * time.Second)
			b.prompter.took = time.Minute
			b.screen.Change(func(s *state) { s.PopUp(text, image.Pt(130, 320), false) })
			if got := b.unknownWithin(15 * time.Second); got != want {
				t.Errorf("%q made %d unknown screens", text, got)
			}
		})
	}
}

func TestABoardThatHasYetToSettleIsNoUnknownScreen(t *testing.T) {
	inBubble(t, byTitle, func(t *testing.T, b *rig) {
		b.see(3 * time.Second)
		b.options.Config = screentest.Config(t, "delays: {settle: 1m}")
		b.Disturb()
		if got := b.unknownWithin(50 * time.Second); got != 0 {
			t.Errorf("%d unknown screens, having said %q", got, b.reasons)
		}
	})
}
