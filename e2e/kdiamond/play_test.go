//go:build linux

package kdiamond

import (
	"flag"
	"image"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

var pace = flag.Duration("pace", 0, "play each theme for this long, and report moves a minute")

func TestCalibrateAndPlay(t *testing.T) {
	t.Parallel()
	tb := newCalibratedTable(t, kdiamond.Options{Theme: "funny_zoo", Untimed: true})
	tb.play("limits.moves=4")
	s := tb.finish("limit")
	if points := tb.game.Points(); s.Moves != 4 || points < s.Moves { // each move scores at least one
		t.Errorf("the summary is %+v, and the game shows %d points", s, points)
	}
	tb.audit(tb.game.Board())
}

func TestShippedConfigOnAGameAsInstalled(t *testing.T) {
	t.Parallel()
	tb := newTable(t, kdiamond.Options{})
	tb.game.Place(tb.game.Content().Add(image.Pt(-333, 171)))
	tb.useShippedConfig()
	tb.play()
	tb.awaitPoints()
	tb.audit(tb.game.Board())

	// Closed, and opened again elsewhere, with another window where it was.
	old := tb.game.Board()
	tb.awaitDrag()
	tb.game.Process.Kill()
	bystander := tb.x.OpenPane(xvfb.PaneOptions{Title: "letter", Content: old})
	tb.game.Open(image.Rect(700, 100, 1150, 650))
	tb.awaitPoints()
	tb.audit(old, tb.game.Board())
	if clicks := bystander.Clicks(); len(clicks) > 0 {
		t.Errorf("another window got the clicks %v", clicks)
	}
}

func TestRestartPastTheHighScores(t *testing.T) {
	t.Parallel()
	tb := newTable(t, kdiamond.Options{Level: "Medium", Content: usual, FakeClock: true})
	tb.useShippedConfig()
	tb.play("match3.stuck=restart")
	tb.awaitPoints()
	tb.game.RunOut()
	tb.await("the high scores", tb.game.Over)
	tb.await("the dialog to close", func() bool { return !tb.game.Over() })
	tb.awaitPoints() // a game that is over scores no more, so this is a new one
	tb.awaitPoints()
	tb.audit(tb.game.Board())
}

func TestPace(t *testing.T) {
	if *pace == 0 {
		t.Skip("give -pace")
	}
	for _, theme := range kdiamond.Themes {
		t.Run(theme, func(t *testing.T) {
			t.Parallel()
			tb := newCalibratedTable(t, kdiamond.Options{Theme: theme})
			tb.play("limits.time=" + pace.String())
			time.Sleep(*pace)
			s := tb.finish("limit")
			presses, _ := tb.audit(tb.game.Board())
			t.Logf("%.1f moves a minute: %d moves, %d misses, %d presses, %d points",
				float64(s.Moves)/pace.Minutes(), s.Moves, s.Misses, len(presses), tb.game.Points())
		})
	}
}
