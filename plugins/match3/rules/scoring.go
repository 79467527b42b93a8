package rules

// Scoring says what a game pays. Step k of a cascade, counted from 1, earns
//
//	(Piece × pieces + Step + bonuses for its long runs) × (1 + Cascade × (k − 1))
//
// Its fields are tagged, so that it can be part of a solver's settings.
type Scoring struct {
	Piece   float64 `yaml:"piece" min:"0" max:"1000000" doc:"Points for each piece that vanishes."`
	Step    float64 `yaml:"step" min:"0" max:"1000000" doc:"Points for each step of a cascade, whatever its size."`
	Four    float64 `yaml:"four" min:"0" max:"1000000" doc:"Bonus for a run of four."`
	Five    float64 `yaml:"five" min:"0" max:"1000000" doc:"Bonus for a run of five or more."`
	Cascade float64 `yaml:"cascade" min:"0" max:"1000" doc:"How much the multiplier grows with each step of a cascade."`
}

// DefaultScoring pays k points for each piece that vanishes in step k.
func DefaultScoring() Scoring { return Scoring{Piece: 1, Cascade: 1} }

// Points returns what the steps of one move earn.
func (s Scoring) Points(steps []Step) float64 {
	total := 0.0
	for i, step := range steps {
		fours, fives := 0, 0
		for _, run := range step.Runs {
			if len(run) == 4 {
				fours++
			} else if len(run) > 4 {
				fives++
			}
		}
		total += s.StepPoints(i+1, step.Pieces, fours, fives)
	}
	return total
}

// StepPoints returns what step k earns, given its pieces, its runs of four, and its longer runs.
func (s Scoring) StepPoints(k, pieces, fours, fives int) float64 {
	return (s.Piece*float64(pieces) + s.Step + s.Four*float64(fours) + s.Five*float64(fives)) * (1 + s.Cascade*float64(k-1))
}
