// Package docs_test holds the docs and the shipped configs to the product.
package docs_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/internal/testrig"
)

var (
	fence = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	link  = regexp.MustCompile(`\]\(([^):]*?)(?:#([^)]+))?\)`)
)

// pages returns the text of the README and of each page of docs/, by path.
func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(testrig.Root(), "docs", "*.md"))
	texts := map[string]string{}
	for _, path := range append(paths, filepath.Join(testrig.Root(), "README.md")) {
		texts[path] = read(t, path)
	}
	return texts
}

func read(t *testing.T, elem ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elem...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func blocks(text, language string) []string {
	var found []string
	for _, m := range fence.FindAllStringSubmatch(text, -1) {
		if m[1] == language {
			found = append(found, m[2])
		}
	}
	return found
}

func gridpilot(t *testing.T, args ...string) *testrig.Process {
	t.Helper()
	p := testrig.Start(t, testrig.Gridpilot(t, args...))
	if status := p.Wait(); status != 0 {
		t.Fatalf("exit status %d", status)
	}
	return p
}

func TestShippedConfigsPassCheck(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(testrig.Root(), "configs", "*.yaml"))
	if len(paths) == 0 {
		t.Fatal("there are no configs")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { gridpilot(t, "check", path) })
	}
}

// A whole config is a YAML block that names a game. Programs that it names by a relative path
// are stood in for by greedy, which is no display: TestTheDisplayTutorial runs that config, and
// TestTheGameTutorial its own.
func TestConfigsInTheDocsPassCheck(t *testing.T) {
	t.Parallel()
	testrig.Need(t, "python3")
	whole, program := regexp.MustCompile(`(?m)^game:`), regexp.MustCompile(`(path|engine): [^\s,}]*/[^\s,}]+`)
	openings := regexp.MustCompile(`openings[\w-]*\.txt`)
	for path, text := range pages(t) {
		for _, config := range blocks(text, "yaml") {
			if whole.MatchString(config) && !strings.Contains(config, "gridpilot-device") && !strings.Contains(config, "game: sweeper") {
				config = program.ReplaceAllString(config, "$1: "+filepath.Join(testrig.Bin(t), "gridpilot-greedy"))
				config = strings.ReplaceAll(config, ", depth: 2}", "}") // a setting of the tutorial's solver
				config = openings.ReplaceAllLiteralString(config, testrig.WriteFile(t, "openings.txt", "h8i9\n"))
				t.Run(filepath.Base(path), func(t *testing.T) { gridpilot(t, "check", testrig.WriteFile(t, "game.yaml", config)) })
			}
		}
	}
}

func TestEveryKeyIsDocumented(t *testing.T) {
	t.Parallel()
	words, code, word := map[string]bool{}, regexp.MustCompile("(?s)```.*?```|`.*?`"), regexp.MustCompile(`\w+`)
	for _, text := range pages(t) {
		for _, w := range word.FindAllString(strings.Join(code.FindAllString(text, -1), " "), -1) {
			words[w] = true
		}
	}
	var schema settings.Schema
	if err := json.Unmarshal([]byte(gridpilot(t, "schema", "--json").Stdout()), &schema); err != nil {
		t.Fatal(err)
	}
	var walk func(settings.Schema)
	walk = func(s settings.Schema) {
		for key, inner := range s.Properties {
			// Gomoku's weights stand in a table of shapes, with a column for each prefix.
			if !words[key] && !words[strings.TrimPrefix(strings.TrimPrefix(key, "own_"), "opp_")] {
				t.Errorf("the docs do not have the key %s", key)
			}
			walk(inner)
		}
		for _, form := range s.AnyOf {
			walk(form)
		}
	}
	walk(schema)
}

func TestLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	for path, text := range pages(t) {
		for _, m := range link.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", filepath.Base(path), err)
			} else if heading := `(?mi)^#+ ` + strings.ReplaceAll(m[2], "-", `\W+`) + `\W*$`; m[2] != "" && !regexp.MustCompile(heading).MatchString(strings.ReplaceAll(read(t, target), "`", "")) {
				t.Errorf("%s: %s has no heading for #%s", filepath.Base(path), m[1], m[2])
			}
		}
	}
}
