// Package kdiamond runs the real KDiamond on a test's desktop, and reads the game's own score.
package kdiamond

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"strconv"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

// Title matches the game's window, and HighScores the dialog that ends a game.
const (
	Title      = "^KDiamond$"
	HighScores = "^High Scores"
)

// Themes lists the themes that come with the game.
var Themes = []string{"default", "diamonds", "funny_zoo"}

// Options sets the game up. The zero value is the game as it is on first use.
type Options struct {
	// Theme is one of [Themes].
	Theme string
	// Level is "Very Easy", "Easy", "Medium", "Hard" or "Very Hard".
	Level   string
	Untimed bool
	// Content is where the inside of the window goes on the screen.
	Content image.Rectangle
}

// A Game is a running KDiamond.
type Game struct {
	xvfb.Window
	Process *testrig.Process

	t             testing.TB
	x             *xvfb.Server
	labels        xvfb.Labels
	points, moves xvfb.Label
}

// Start starts a game, and waits until it is dealt. A desktop takes one game at a time.
func Start(t testing.TB, x *xvfb.Server, o Options) *Game {
	t.Helper()
	settings := fmt.Sprintf("[KgTheme]\nTheme=themes/%s.desktop\n[Preferences]\nUntimed=%t\n", cmp.Or(o.Theme, Themes[0]), o.Untimed)
	if o.Level != "" {
		settings += "[KgDifficulty]\nLevel=" + o.Level + "\n"
	}
	x.WriteConfig("kdiamondrc", settings)
	g := &Game{t: t, x: x, labels: x.StartLabels()}
	g.Open(o.Content)
	return g
}

// Open starts the program again after its Process has ended. An empty content leaves the
// window where it comes up.
func (g *Game) Open(content image.Rectangle) {
	g.t.Helper()
	var args []string
	if !content.Empty() {
		args = []string{"-qwindowgeometry", fmt.Sprintf("%dx%d+%d+%d", content.Dx(), content.Dy(), content.Min.X, content.Min.Y)}
	}
	g.Process = g.x.Launch("/usr/games/kdiamond", args...)
	g.Window = g.x.Find(Title)
	if !content.Empty() {
		g.Place(content)
	}
	g.points, g.moves = g.label(`^Points: \d`), g.label(`^Possible moves: [1-9]`)
}

func (g *Game) label(pattern string) (label xvfb.Label) {
	g.t.Helper()
	matches := regexp.MustCompile(pattern).MatchString
	testrig.Eventually(g.t, "KDiamond's label "+pattern, func() (ok bool) {
		label, ok = g.labels.Find(matches)
		return ok
	})
	return label
}

// Points returns the score in the status bar.
func (g *Game) Points() int {
	g.t.Helper()
	points, ok := number(g.points)
	if !ok {
		g.t.Fatal("KDiamond shows no score")
	}
	return points
}

// PossibleMoves returns the count in the status bar, which has none while pieces move.
func (g *Game) PossibleMoves() (int, bool) { return number(g.moves) }

// Over reports whether the high-score dialog is open.
func (g *Game) Over() bool {
	_, ok := g.x.Look(HighScores)
	return ok
}

var notDigits = regexp.MustCompile(`\D`)

func number(label xvfb.Label) (int, bool) {
	n, err := strconv.Atoi(notDigits.ReplaceAllString(label.Text(), ""))
	return n, err == nil
}
