package sdk

// A Part is a [Game], a [Solver] or a [Display].
type Part interface{ part() }

func (Game) part()    {}
func (Solver) part()  {}
func (Display) part() {}

// Serve offers parts to the host.
func Serve(parts ...Part) { panic("not written yet") }
