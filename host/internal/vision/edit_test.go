package vision

import (
	"errors"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

func TestAModelNeverGrowsPastWhatAFileHolds(t *testing.T) {
	m := &Model{others: make([]patch.Look, maxLooks-1)}
	m, err := m.Adopt(Cluster{Swatch: Swatch{Name: "red"}, looks: make([]patch.Pixels, 1)})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Adopt(Cluster{Swatch: Swatch{Name: "blue"}, looks: make([]patch.Pixels, 1)}); !errors.Is(err, errTooManyLooks) {
		t.Errorf("got %v", err)
	}
}
