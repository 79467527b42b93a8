// Package visiontest supplies pictures with known answers to the tests of package vision: real
// screenshots from the folder of outside cases, and generated screens.
package visiontest

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

// The two sorts of game.
var (
	Tiles  = sdk.Looks{MinSide: 3, MaxSide: 20, MinKinds: 3, MaxKinds: 16}
	Stones = sdk.Looks{MinSide: 5, MaxSide: 26, MinKinds: 3, MaxKinds: 3, Empty: true}
)

// A Shot is a picture with its answer.
type Shot struct {
	Name    string
	Picture *image.RGBA
	// Truth has [sdk.Unknown] for what is no kind. It is empty for a frame not to be played on.
	Truth sdk.Grid
	// Disguised lists special pieces that keep only their kind's colour, and so may be unknown too.
	Disguised []int
}

// A Set is some shots of one board in one place.
type Set struct {
	Name   string
	Looks  sdk.Looks
	Layout vision.Layout
	// Lessons are the shots to learn from, and Exams the others.
	Lessons, Exams []Shot
	// Cuts are whole screens on which the picture's edge or a cover hides part of the board. A finder
	// may give no board for one, a board marked as cut, or the true grid.
	Cuts []*image.RGBA
}

// Pictures returns those of the lessons.
func (s Set) Pictures() []*image.RGBA {
	var pictures []*image.RGBA
	for _, shot := range s.Lessons {
		pictures = append(pictures, shot.Picture)
	}
	return pictures
}

// Samples loads the real screenshots, or skips the test.
func Samples(t testing.TB) []Set {
	t.Helper()
	firsts, err := filepath.Glob(testrig.Data(t, "screens", "*", "*-1.json"))
	if err != nil || len(firsts) == 0 {
		t.Fatalf("no screenshots among the outside cases (%v)", err)
	}
	var sets []Set
	for _, first := range firsts {
		stem := strings.TrimSuffix(first, "1.json")
		set := Set{Name: strings.TrimSuffix(filepath.Base(stem), "-"), Looks: Tiles}
		if filepath.Base(filepath.Dir(first)) == "gomoku" {
			set.Looks = Stones
		}
		paths, _ := filepath.Glob(stem + "*.json")
		for _, path := range paths {
			shot, layout, err := load(t, strings.TrimSuffix(path, ".json"))
			if err != nil {
				t.Fatal(err)
			}
			shot.Name, set.Layout = strings.TrimSuffix(strings.TrimPrefix(path, stem), ".json"), layout
			if shot.Name == "1" || shot.Name == "2" && set.Looks.Empty {
				set.Lessons = append(set.Lessons, shot)
			} else {
				set.Exams = append(set.Exams, shot)
			}
		}
		sets = append(sets, set)
	}
	return sets
}

func load(t testing.TB, stem string) (shot Shot, layout vision.Layout, err error) {
	var answer struct {
		Region     struct{ X, Y, Width, Height int }
		Rows, Cols int
		Cells      []string
		Legend     map[string]string
	}
	data, err := os.ReadFile(stem + ".json")
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	if err != nil {
		return shot, layout, err
	}
	r := answer.Region
	layout = vision.Layout{Region: image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height), Rows: answer.Rows, Cols: answer.Cols}
	if text := strings.Join(answer.Cells, " "); text != "" {
		for letter, name := range answer.Legend {
			if strings.HasPrefix(name, "special") {
				text = strings.ReplaceAll(text, letter, string(sdk.Unknown))
			}
		}
		if shot.Truth, err = sdk.ParseGrid(text); err != nil {
			return shot, layout, err
		}
	}
	shot.Picture = Open(t, stem+".png")
	return shot, layout, nil
}
