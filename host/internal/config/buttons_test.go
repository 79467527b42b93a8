package config

import (
	"os"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestBadButtonsAreRefused(t *testing.T) {
	for list, want := range map[string]string{
		"[{means: won}]":                       "needs a picture",
		"[{picture: a.png, means: drawn}]":     "won",
		"[{picture: a.png}, {picture: a.png}]": "has the picture of an earlier button",
		"[{image: a.png}]":                     "unknown key",
		"[a.png]":                              "buttons",
	} {
		_, err := Parse("game.yaml", []byte("game: match3\nbuttons: "+list), nil)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "game.yaml:2") {
			t.Errorf("%s: got %v, want %q", list, err, want)
		}
	}
}

func TestEditingButtonsKeepsComments(t *testing.T) {
	path := testrig.WriteFile(t, "game.yaml", `game: match3
buttons:
  - {picture: gone.png}
  # After a level.
  - {picture: next.png, means: won} # green
`)
	for _, value := range []any{WithButton{Picture: "try: again.png", Means: sdk.Lost}, WithoutButton(0)} {
		if err := Edit(path, Change{"buttons", value}); err != nil {
			t.Fatal(err)
		}
	}
	const want = `game: match3
buttons:
  # After a level.
  - {picture: next.png, means: won} # green
  - {picture: 'try: again.png', means: lost}
`
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("got\n%s", got)
	}
}
