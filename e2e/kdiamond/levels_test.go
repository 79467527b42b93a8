//go:build linux

package kdiamond

import (
	"flag"
	"fmt"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
)

var levelMoves = flag.Int("levels", 0, "play so many moves on each theme and level, from a config of one line")

func TestEveryThemeAndLevel(t *testing.T) {
	if *levelMoves == 0 {
		t.Skip("give -levels")
	}
	for _, theme := range kdiamond.Themes {
		for _, level := range []string{"Very Easy", "Easy", "Medium", "Hard", "Very Hard"} {
			t.Run(theme+" "+level, func(t *testing.T) { playFromOneLine(t, kdiamond.Options{Theme: theme, Level: level, Untimed: true}) })
		}
	}
}

func playFromOneLine(t *testing.T, options kdiamond.Options) {
	tb := newTable(t, options)
	tb.calibrate("game: match3\n")
	tb.play(fmt.Sprint("limits.moves=", *levelMoves))
	status := tb.bot.Wait()
	var s summary
	tb.bot.LastJSON(&s)
	// A hard game can run out of moves before the limit.
	ended := s.End == "limit" || s.End == "finished" && tb.game.Over()
	if points := tb.game.Points(); status != 0 || !ended || s.Misses > 0 || points < max(s.Moves, 1) {
		t.Errorf("the run ended with status %d and %+v, and the game shows %d points", status, s, points)
	}
	tb.audit(tb.game.Board())
	t.Logf("%d moves, %d misses, %d points", s.Moves, s.Misses, tb.game.Points())
}
