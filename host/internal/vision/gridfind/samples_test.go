package gridfind_test

import (
	"slices"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
)

func TestFindInScreenshots(t *testing.T) {
	for _, set := range visiontest.Samples(t) {
		t.Run(set.Name, func(t *testing.T) {
			found := gridfind.Find(set.Lessons[0].Picture, set.Looks)
			if len(found) != 1 || !visiontest.SameGrid(found[0].Layout, set.Layout) {
				t.Errorf("found %v, want %v", found, set.Layout)
			}
		})
	}
}

func BenchmarkFindInScreenshots(b *testing.B) {
	for _, set := range visiontest.Samples(b) {
		b.Run(set.Name, func(b *testing.B) {
			for b.Loop() {
				gridfind.Find(slices.Concat(set.Lessons, set.Exams)[1].Picture, set.Looks)
			}
		})
	}
}
