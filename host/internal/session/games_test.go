package session_test

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

type watcherFunc func(session.Event)

func (f watcherFunc) Watch(event session.Event) { f(event) }

// scripted plays the typist's script under a config of that name, and returns the endings too.
func scripted(t *testing.T, name, script string, options session.Options) (summary session.Summary, endings []session.GameOver) {
	t.Helper()
	text := fmt.Sprintf("game: {path: %q}\ndisplay: {use: device, window: Gems}\nrestart: [{key: n}]\ntypist: {script: [%s]}",
		must(os.Executable()), strings.ReplaceAll(script, " ", ","))
	options.Log = slog.New(slog.DiscardHandler)
	s := session.New(must(plugin.Load(t.Context(), must(config.Parse(name, []byte(text), nil)), options.Log)), options)
	s.AddWatcher(watcherFunc(func(event session.Event) {
		if over, ok := event.(session.GameOver); ok {
			endings = append(endings, over)
		} else if event == (session.Said{Text: "button"}) {
			s.EndGame(t.Context(), sdk.Won)
		}
	}))
	summary = s.Play(t.Context())
	return summary, endings
}

func TestTheListOfGames(t *testing.T) {
	for script, want := range map[string]string{
		"act move act button move button act miss act move lost won": "1 won 2/0;2 lost 1/1;",
		"won act miss restart act move restart act move act move":    "1 ended 1/0;2 ended 2/0;",
		"act move ended act": "1 ended 1/0;",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			summary, endings := scripted(t, "test.yaml", script, session.Options{})
			var listed, told string
			for _, g := range summary.Games {
				listed += fmt.Sprintf("%d %s %d/%d;", g.Number, g.Result, g.Moves, g.Misses)
			}
			for _, g := range endings {
				told += fmt.Sprintf("%d %s %d/%d;", g.Number, g.Result, g.Moves, g.Misses)
				if g.Picture == nil || g.Picture.Rect != image.Rect(100, 50, 480, 450) {
					t.Errorf("game %d has no picture of its window", g.Number)
				}
			}
			if summary.Err != nil || listed != want || told != want || summary.Results.Total() != len(endings) {
				t.Errorf("listed %q and told %q, not %q: %+v", listed, told, want, summary)
			}
		})
	}
}

func TestThePictureOfAnEndingShowsNoOtherProgram(t *testing.T) {
	t.Parallel()
	_, endings := scripted(t, "test.yaml", "act cover lost", session.Options{})
	picture, grey := endings[0].Picture, color.RGBA{R: 0x80, G: 0x80, B: 0x80, A: 0xff}
	for at, want := range map[image.Point]bool{{100, 50}: true, {199, 199}: true, {200, 199}: false, {350, 350}: false} {
		if got := picture.RGBAAt(at.X, at.Y); (got == grey) != want {
			t.Errorf("%v is %v", at, got)
		}
	}
}

func TestTheGamesOfASummary(t *testing.T) {
	for script, want := range map[string]string{
		"act":              `"games":[]`,
		"act move won":     `"games":[{"number":1,"result":"won","moves":1,"misses":0,"seconds":`,
		"act move won own": `"games":"mine"`,
		"act move drawn":   `which is no sdk.Result`,
		"hoard":            `may remember 64 KiB`,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			summary, _ := scripted(t, "test.yaml", script, session.Options{})
			if got := string(must(json.Marshal(summary))); !strings.Contains(got, want) || strings.Count(got, `"games"`) != 1 {
				t.Errorf("%s lacks %s", got, want)
			}
		})
	}
}

func TestAMemoryLastsFromRunToRun(t *testing.T) {
	t.Parallel()
	dir, file := t.TempDir(), testrig.WriteFile(t, "game.yaml", "")
	play := func(name, script string, dry bool, want string) {
		t.Helper()
		if s, _ := scripted(t, name, script, session.Options{MemoryDir: dir, DryRun: dry}); string(s.Details["age"]) != want {
			t.Fatalf("the age is %s, not %s: %v", s.Details["age"], want, s.Err)
		}
	}
	play("demo", "age crash", false, "2")
	play(file, "age", true, "1")
	if stored := must(os.ReadDir(dir)); len(stored) > 0 {
		t.Fatalf("a demo or a dry run has stored %v", stored)
	}
	play(file, "age", false, "1")
	play(file, "age", true, "2")
	play(file, "age", false, "2")

	stored := filepath.Join(dir, must(os.ReadDir(dir))[0].Name())
	for text, want := range map[string]string{
		`{"gridpilot_memory":1,"config":"/games/a.yaml","game":"typist","memory":41}`: "42", // version 1, frozen
		`{"gridpilot_memory":1,"memory":4`:                                            "1",
		`{"gridpilot_memory":2,"memory":41}`:                                          "1",
	} {
		if err := os.WriteFile(stored, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		play(file, "age", false, want)
	}

	for i := range 300 {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%024d.json", i)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	play(testrig.WriteFile(t, "game.yaml", ""), "age", false, "1")
	if n := len(must(os.ReadDir(dir))); n != 200 {
		t.Errorf("the folder holds %d memories", n)
	}
}
