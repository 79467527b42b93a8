package config

import (
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk"
)

// MinCell is the fewest pixels along a side that a cell can be read from.
const MinCell = 4

func (c *Config) validate() error {
	if c.Game.Use == "" && c.Game.Path == "" {
		for _, key := range c.extra {
			if problem.Nearest(key, []string{"game"}) != "" {
				return settings.Unknown(key, key, []string{"game"})
			}
		}
		return &problem.Error{Key: "game", Message: "is missing", Hint: `add a line such as "game: match3"; "gridpilot plugins" lists the games`}
	}
	if err := c.Board.validate(); err != nil {
		return problem.Under("board.region", err)
	}
	if err := c.ReadoutRegions().Check(); err != nil {
		return err
	}
	if err := checkButtons(c.Buttons); err != nil {
		return err
	}
	for i, step := range c.Restart {
		actions := 0
		for _, isSet := range []bool{step.Key != "", step.Click != nil, step.Wait != nil} {
			if isSet {
				actions++
			}
		}
		if actions != 1 {
			return &problem.Error{
				Key: problem.Item("restart", i), Message: "a step has exactly one of key, click and wait",
				Hint: "write restart: [{key: ctrl+n}, {click: [400, 30]}]",
			}
		}
		if step.Key != "" && step.Key == c.Stop.Key {
			return &problem.Error{Key: problem.Item("restart", i) + ".key", Message: "is the stop key", Hint: "choose another stop.key"}
		}
	}
	return nil
}

func (b Board) validate() error {
	switch r := b.Region; {
	case r == nil:
	case r.Width == 0 || r.Height == 0:
		return problem.New("write {x: 48, y: 54, width: 704, height: 704}, or remove it to have it found", "needs a width and a height")
	case r.Width < MinCell*b.Cols || r.Height < MinCell*b.Rows:
		return problem.New(fmt.Sprintf("a cell needs at least %d×%[1]d pixels", MinCell), "%d×%d pixels are too few for %d×%d cells", r.Width, r.Height, b.Cols, b.Rows)
	}
	return nil
}

// Suits checks the board and the palette against what a game can play on.
func (c *Config) Suits(game string, looks sdk.Looks) error {
	for _, side := range []struct {
		key string
		n   int
	}{{"board.rows", c.Board.Rows}, {"board.cols", c.Board.Cols}} {
		if side.n > 0 && looks.MaxSide > 0 && (side.n < looks.MinSide || side.n > looks.MaxSide) {
			return c.Fault(problem.Under(side.key, problem.New(
				fmt.Sprintf("write a value from %d to %d", looks.MinSide, looks.MaxSide), "%d is out of range for %s", side.n, game)))
		}
	}
	if looks.MaxKinds > 0 && len(c.Palette) > looks.MaxKinds {
		return c.Fault(problem.Under("palette", problem.New(
			fmt.Sprintf("keep at most %d", looks.MaxKinds), "%d kinds are too many for %s", len(c.Palette), game)))
	}
	return nil
}

// checkQuotes refuses a value in the typographic quotes that a word processor or a chat puts in,
// since YAML would take them for part of the text.
func checkQuotes(node *yaml.Node) error {
	if m := curlyQuoted.FindStringSubmatch(node.Value); m != nil && node.Style == 0 {
		return problem.New("use straight quotes: '"+m[1]+"'", "%.60s is in curly quotes, which YAML keeps as part of the text", node.Value)
	}
	for i, inner := range node.Content {
		if err := checkQuotes(inner); err != nil && node.Kind == yaml.SequenceNode {
			return problem.Under(problem.Item("", i), err)
		} else if err != nil && i%2 == 1 {
			return problem.Under(node.Content[i-1].Value, err)
		}
	}
	return nil
}

var curlyQuoted = regexp.MustCompile(`^[“”„‘’‚«＂]([^“”]*)[“”‘’»＂"']$`)
