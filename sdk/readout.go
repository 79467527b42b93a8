package sdk

import "strconv"

// A Readout is a number that a game shows beside its board. The config's "readouts" name them.
type Readout struct {
	// Value is the number: 3735570 for "3,735,570", 7 for "7/24", and the seconds of a clock.
	Value int `json:"value"`
	// Total is the 24 of "7/24", and else zero.
	Total int `json:"total,omitempty"`
}

// String returns the readout as an option of a [Position] holds it: "65" or "7/24".
func (r Readout) String() string {
	if r.Total == 0 {
		return strconv.Itoa(r.Value)
	}
	return strconv.Itoa(r.Value) + "/" + strconv.Itoa(r.Total)
}
