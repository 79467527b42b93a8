package nets

import "testing"

func TestWhatShowsACut(t *testing.T) {
	const side = 12
	for _, c := range []struct {
		cells  int
		chance float32
		want   bool
	}{{3, 0.8, true}, {8, 0.5, true}, {2, 0.9, false}, {side, 0.33, false}} {
		sites := make([]Site, side*side)
		for y := range c.cells {
			sites[y*side].Chance[Cut] = c.chance
		}
		if ShowsCut(sites, side) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
