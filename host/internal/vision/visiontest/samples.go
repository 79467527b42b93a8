// Package visiontest supplies pictures with known answers to the tests of package vision: real
// screenshots from the folder of outside cases, and generated screens.
package visiontest

import (
	"encoding/json"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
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

// A Marker compares readings with the truth. It learns which letter stands for which as it goes.
type Marker struct {
	read, truth map[sdk.Piece]sdk.Piece
	// Wrong lists wrong names and frames wrongly played on; Unread, cells and frames passed over,
	// and blockers taken for holes. A hole may read as an empty cell.
	Wrong, Unread []string
}

// Mark adds the faults of one reading: its cells, and why it is not played on, if it is not.
func (m *Marker) Mark(shot Shot, got sdk.Grid, refusal string) {
	switch {
	case shot.Truth.Rows > 0 && refusal != "":
		m.Unread = append(m.Unread, shot.Name+": "+refusal)
	// Only the rules can tell that a board with no move left is finished.
	case shot.Truth.Rows == 0 && refusal == "" && shot.Name != "finished":
		m.Wrong = append(m.Wrong, shot.Name+": taken for a board at rest")
	}
	if m.read == nil {
		m.read = map[sdk.Piece]sdk.Piece{sdk.Empty: sdk.Empty, sdk.Unknown: sdk.Unknown, sdk.Wall: sdk.Wall}
		m.truth = maps.Clone(m.read)
	}
	for i, want := range shot.Truth.Pieces {
		piece := got.Pieces[i]
		if piece == sdk.Unknown && slices.Contains(shot.Disguised, i) || piece == sdk.Empty && want == sdk.Wall {
			continue
		}
		if m.read[want] == 0 && m.truth[piece] == 0 {
			m.read[want], m.truth[piece] = piece, want
		}
		if m.read[want] == piece {
			continue
		}
		fault := fmt.Sprintf("%s:%d,%d:%c>%c", shot.Name, i%got.Cols, i/got.Cols, want, piece)
		if piece == sdk.Unknown || want == sdk.Unknown && (piece == sdk.Wall || piece == sdk.Empty) {
			m.Unread = append(m.Unread, fault)
		} else {
			m.Wrong = append(m.Wrong, fault)
		}
	}
}

// SameGrid reports whether two layouts have the same cells, to within a tenth of one.
func SameGrid(got, want vision.Layout) bool {
	slack := max(want.Region.Dx()/want.Cols/10, 2)
	return got.Rows == want.Rows && got.Cols == want.Cols && got.Region.In(want.Region.Inset(-slack)) && want.Region.Inset(slack).In(got.Region)
}
