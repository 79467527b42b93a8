package config

import (
	"errors"
	"image"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/files"
)

func frozen(t testing.TB) string {
	data, err := os.ReadFile(filepath.Join(testrig.Root(), "testdata", "formats", "config-v1.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustParse(t *testing.T, text string, sets ...string) *Config {
	t.Helper()
	c, err := Parse("game.yaml", []byte(text), sets)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestVersion1LoadsHoweverItIsSaved(t *testing.T) {
	saveDefaults(t, "")
	text := frozen(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, text := range map[string]string{
		"clean": text, "bom": "\uFEFF" + text, "crlf": strings.ReplaceAll(text, "\n", "\r\n"), "utf-16": utf16,
		"case":    strings.NewReplacer("game: match3", "Game: MATCH3", "rows:", "ROWS:", "use: classic", "Use: Classic", "ctrl+n", "Ctrl+N").Replace(text),
		"cr":      strings.ReplaceAll(text, "\n", "\r"),
		"markers": "---\n" + text + "---\n",
	} {
		c, err := Load(testrig.WriteFile(t, "game.yaml", text), nil)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		ms := time.Millisecond
		got := []any{c.Game.Use, c.Solver.Use, c.Solver.Time, c.Display.Window.String(), c.Board, c.Palette, c.Looks, c.Delays, c.Limits, c.Stop, *c.Seed, c.Restart, c.PluginDirs, c.Extra()}
		want := []any{
			"match3", "classic", 50 * ms, "^KDiamond$", Board{&Region{48, 54, 704, 704}, 8, 8},
			Palette{{Name: "red", Color: color.RGBA{0xc0, 0x39, 0x2b, 255}}, {Name: "Blue", Color: color.RGBA{0, 0, 255, 255}}, {Name: "綠", Color: color.RGBA{0, 160, 60, 255}}},
			sdk.Path(filepath.Join(c.Dir(), "game.looks.json")),
			Delays{25 * ms, 15 * ms, 70 * ms, time.Second, &sdk.Span{Min: 300 * ms, Max: 1800 * ms}}, Limits{500, 10 * time.Minute, time.Hour},
			Stop{Key: "ctrl+f8"}, uint64(1), []Step{{Key: "ctrl+n"}, {Wait: new(time.Second)}, {Click: &image.Point{400, 30}}},
			[]sdk.Path{sdk.Path(c.Dir())}, []string{"match3"},
		}
		for i := range want {
			if !reflect.DeepEqual(got[i], want[i]) {
				t.Errorf("%s: got %+v, want %+v", name, got[i], want[i])
			}
		}
	}
}

func TestErrorsGiveTheLineTheKeyAndTheMend(t *testing.T) {
	const game = "game: match3\n"
	for text, want := range map[string]string{
		"":                                                   `:1: game: is missing`,
		"gmae: match3":                                       `:1: gmae: unknown key | did you mean "game"?`,
		"game:match3":                                        `:1: a config is keys with values`,
		game + "version: 2\nfuture: 1":                       `:2: version: this gridpilot reads configs up to version 1, not 2`,
		game + "palette:\n  red: #ff0000":                    `:3: red: has no value, because #ff0000 starts a comment | put it in quotes: red: "#ff0000"`,
		game + "palette: {red: #f00, b: '#00f'}":             `:2: red: has no value`,
		game + "palette:\n  X: f00\n  x: [1, 2]":             `:4: palette.x: wants a colour`,
		game + "palette:\n  a.b: [1, 2, 300]":                `:3: palette.a.b[2]: 300 is out of range`,
		game + "palette:\n  a: f00\n  b: ff0000":             `:4: palette.b: has the same colour as a`,
		game + "delays:\n  press: 20":                        `:3: delays.press: the duration 20 has no unit`,
		game + "delays:\n  think: 2s..1s":                    `:3: delays.think: "2s..1s" is negative or runs backwards`,
		game + "board:\n  rows: 8\n  colums: 8":              `:4: board.colums: unknown key | did you mean "cols"?`,
		game + "board:\n  region: {x: 1, y: 2}":              `:3: board.region: needs a width and a height`,
		game + "board:\n\trows: 8":                           `:3: found character that cannot start any token | indent with spaces`,
		"game:\u00a0match3\n\nseed: 1":                       `:1: this line has a no-break`,
		"game\u00a0match3\n\nseed: 1":                        `:3: mapping values are not allowed in this context | line 1 has a no-break`,
		"game: match3\ndelays:\n  press:\u00a040ms":          `:3: this line has a no-break`,
		"game: match3\ndelays:\n\u00a0 press: 40ms":          `:3: this line has a no-break`,
		game + "seed: 1\nSeed: 2":                            `:3: Seed: is given twice`,
		game + "match3: {}\nmatch3: {}":                      `:3: match3: is given twice`,
		game + "restart:\n- key: f2\n- {}":                   `:4: restart[1]: a step has exactly one of`,
		game + "restart: [{key: f8}]":                        `:2: restart[0].key: is the stop key`,
		game + "display: {window: '(a'}":                     `:2: display.window: error parsing regexp`,
		game + "solver: [classic]":                           `:2: solver: wants a name`,
		game + "---\nseed: 1":                                `:2: a second YAML document`,
		game + "# caf\xe9":                                   `:2: this line is not UTF-8 text | save the file as UTF-8`,
		game + "display:\n  window: “^Gems$”":                `:3: display.window: “^Gems$” is in curly quotes, which YAML keeps as part of the text | use straight quotes: '^Gems$'`,
		game + "solver:\n  args: [a, ‘b’]":                   `:3: solver.args[1]: ‘b’ is in curly quotes`,
		"game: match3\rpalette:\r  red: #f00":                `:3: red: has no value`,
		game + "a: [" + strings.Repeat("1,", maxNodes) + "]": `:1: the aliases refer to themselves, or the config has more than`,
		game + "a: &a [*a]":                                  `:1: the aliases refer to themselves`,
		"game:\n  use: match3\n  swap: drag":                 `:3: game.swap: unknown key | a game's settings go in a section`,
	} {
		_, err := Parse("game.yaml", []byte(text), nil)
		if !errors.Is(err, problem.ErrConfig) {
			t.Errorf("%q gave %v", text, err)
		} else if got := err.Error() + " | " + problem.From(err).Hint; !strings.HasPrefix(got, "game.yaml"+want) {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestColoursAreNotNumbers(t *testing.T) {
	c := mustParse(t, "game: match3 # not: #f00\ndisplay: {window: 'Level: #123, easy'}\npalette: {a: 001100, b: 00e100, c: 0xff0000}")
	var got []string
	for _, swatch := range c.Palette {
		got = append(got, Hex(swatch.Color))
	}
	if want := "#001100 #00e100 #ff0000"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

func TestLayers(t *testing.T) {
	t.Setenv("GRIDPILOT_LIMITS_MOVES", "2")
	t.Setenv("GRIDPILOT_BOARD_ROWS", "9")
	t.Setenv("GRIDPILOT_PLUGIN_DIRS", "[a, b]")
	c := mustParse(t, "game: match3\nsolver: classic\nlimits: {moves: 1, time: 1s}\nboard: {rows: 8}",
		"limits.moves=3", "solver.time=5ms", "palette.RedGem=#f00", "display.window=^a: b #$")
	if c.Limits.Moves != 3 || c.Limits.Time != time.Second || c.Board.Rows != 9 || len(c.PluginDirs) != 2 {
		t.Errorf("limits %+v, board %+v, folders %v", c.Limits, c.Board, c.PluginDirs)
	}
	if c.Solver.Use != "classic" || c.Solver.Time != 5*time.Millisecond || c.Palette[0].Name != "RedGem" || c.Display.Window.String() != "^a: b #$" {
		t.Errorf("solver %+v, palette %v, window %v", c.Solver.Source, c.Palette, c.Display.Window)
	}
	for set, want := range map[string]string{"seed": "--set seed: not a key", "delays.press=20": "--set delays.press=20: delays.press: the duration"} {
		if _, err := Parse("game.yaml", []byte("game: match3"), []string{set}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gave %v", set, err)
		}
	}
}

// saveDefaults gives the user a file of defaults, and returns its path.
func saveDefaults(t *testing.T, text string) string {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	path := filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "gridpilot", "defaults.yaml")
	if err := files.Write(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestUserDefaultsLieBeneathEverything(t *testing.T) {
	path := saveDefaults(t, "\uFEFFStop: {key: F9}\r\nplugin_dirs: mine\r\ndelays: {press: 1ms, step: 2ms, settle: 3ms, resume: 4s}\r\n")
	t.Setenv("GRIDPILOT_DELAYS_SETTLE", "30ms")
	c, err := LoadText("game.yaml", []byte("game: match3\ndelays: {Step: 20ms, settle: 1s}"), []string{"delays.resume=40s"})
	if err != nil {
		t.Fatal(err)
	}
	const ms = time.Millisecond
	if c.Delays != (Delays{Press: ms, Step: 20 * ms, Settle: 30 * ms, Resume: 40 * time.Second}) || c.Stop != (Stop{Key: "f9", Corner: true}) ||
		len(c.PluginDirs) != 1 || string(c.PluginDirs[0]) != filepath.Join(filepath.Dir(path), "mine") {
		t.Errorf("delays %+v, stop %+v, folders %v", c.Delays, c.Stop, c.PluginDirs)
	}
	if got := c.Fault(problem.Under("plugin_dirs[0]", io.EOF)).Error(); got != path+":2: plugin_dirs[0]: EOF" {
		t.Errorf("a later fault is placed at %s", got)
	}
	if c, err = LoadText("game.yaml", []byte("game: match3\ndelays: {step: 20ms}"), []string{"delays={press: 5ms}"}); err != nil || c.Delays.Press != 5*ms || c.Delays.Step != 2*ms {
		t.Errorf("under a whole mapping: %v, %+v", err, c)
	}
}

func TestFaultsOfUserDefaultsNameThatFile(t *testing.T) {
	for text, want := range map[string]string{
		"stop: {key: f9}\ndelays:\n  press: 20": ":3: delays.press: the duration 20 has no unit",
		"\ngame: match3":                        ":2: game: unknown key",
		"stop:\n\tkey: f9":                      ":2: found character",
		"version: 2":                            ":1: version: this gridpilot reads",
	} {
		path := saveDefaults(t, text)
		if _, err := LoadText("game.yaml", []byte("game: match3\ndelays: {press: 1ms}"), nil); !errors.Is(err, problem.ErrConfig) || !strings.HasPrefix(err.Error(), path+want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestSectionsOfAGame(t *testing.T) {
	c := mustParse(t, "game: gomoku\nsolver: &s {use: search, level: easy, time: 1s}\ngomoku:\n  opponent: {<<: *s, time: 2s}")
	schema := settings.Schema{Properties: map[string]settings.Schema{"level": {}, "threads": {}}}
	for _, asked := range []struct {
		key, name, want string
		time            time.Duration
	}{
		{"", "", "level: easy\nthreads: 2\n", time.Second},
		{"gomoku.opponent", "search", "level: easy\nthreads: 2\n", 2 * time.Second},
		{"", "search", "threads: 2\n", 0},
	} {
		s, err := c.SolverAt(asked.key, asked.name, []string{"threads=2"})
		if err != nil {
			t.Fatal(err)
		}
		if _, got, err := s.Settings(schema); got != asked.want || s.Use != "search" || s.Time != asked.time {
			t.Errorf("%+v gave %q, %+v, %v", asked, got, s.SolverKeys, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(frozen(f), "solver.time=1s")
	f.Add("game: &a x\nb: {<<: [{c: *a}]}", "b.c.d=[1]")
	f.Fuzz(func(t *testing.T, text, set string) {
		c, err := Parse("game.yaml", []byte(text), []string{set})
		if err != nil {
			if !errors.Is(err, problem.ErrConfig) {
				t.Errorf("%v is not worded as a fault of the config", err)
			}
			return
		}
		_, _, _ = c.Solver.Settings(settings.Schema{})
		if edited, err := apply("game.yaml", text, Change{"board.rows", 9}); err == nil {
			if root, err := parseFile("game.yaml", []byte(edited)); err != nil {
				t.Errorf("the edit broke the file: %v", err)
			} else if _, rows := lookup(root, "board.rows"); rows == nil || rows.Value != "9" {
				t.Errorf("the edit is not in %q", edited)
			}
		}
	})
}

func TestDefaultStopIsNoMediaKey(t *testing.T) {
	for goos, wantFunction := range map[string]bool{"linux": true, "windows": true, "darwin": false} {
		c, err := chord.Parse(string(defaultStop(goos)))
		if _, isFunction := c.Key.Function(); err != nil || c.String() != string(defaultStop(goos)) || isFunction != wantFunction {
			t.Errorf("on %s it is %q, %v", goos, c, err)
		}
	}
}
