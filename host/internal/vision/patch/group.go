package patch

import "image/color"

// A Group is some cells that look alike.
type Group struct {
	Cells []int
	// Looks stand for the cells; the first is the most typical.
	Looks []Pixels
	// Color is the colour that a person would give the piece.
	Color color.RGBA
}

// Link sorts the numbers below n into sets, putting two together if a chain of near ones joins them.
func Link(n int, near func(a, b int) bool) [][]int {
	var sets [][]int
	taken := make([]bool, n)
	for seed := range n {
		if taken[seed] {
			continue
		}
		taken[seed] = true
		set := []int{seed}
		for next := 0; next < len(set); next++ {
			for other := seed + 1; other < n; other++ {
				if !taken[other] && near(set[next], other) {
					taken[other] = true
					set = append(set, other)
				}
			}
		}
		sets = append(sets, set)
	}
	return sets
}
