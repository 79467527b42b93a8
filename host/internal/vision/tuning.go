package vision

// The tuned numbers. A change to any of them changes the figures in docs/benchmarks.md.

// Learning.
const (
	// leastBoardShare is how much of its rectangle a board of islands fills at least.
	leastBoardShare = 0.2
	// Up to fewCells that look alike may be an accident.
	fewCells = 2
	// A board at rest may seem to have fewCells displaced, and one more in each cellsPerDisplaced.
	cellsPerDisplaced = 10
	// Looks that are guessed anew from typed colours must name one more cell in each cellsPerGain.
	cellsPerGain = 8
	// leastDealt is the log-odds from which unknown cells may be a kind.
	leastDealt = 2
	// usualPitch is the cell size at which looks are compared with each other.
	usualPitch = 48
	// The margins from which a [Separation] is fair, and good.
	fairMargin, goodMargin = 1, 2
)

// Teaching.
const (
	// Two looks are of one thing if their margin is under twinMargin, and their pixels are within twinDistance.
	twinMargin, twinDistance = 0.8, 7
	stoneTwinMargin          = 0.3
	// A lesson that is read rightly already is kept unless a look within usefulDistance says the same.
	// For one that is misread, that is sameDistance.
	usefulDistance, sameDistance = 6, 0.5
)

// The surveyor's chances.
const (
	// What seems an object by itself is a wall only below this chance of being on the board, and
	// a named one below a smaller chance.
	unnamedThing, namedThing = 0.1, 0.02
	// A piece that seems displaced is taken for a blocker from this chance.
	sureObstacle = 0.8
)

// Light. A gain above 1 makes up for a darker screen.
const (
	minGain, maxGain = 0.6, 2.0
	// maxFirstGain is the most that a board may be too dark by when it is first seen.
	maxFirstGain = 1.5
	// gainSlack is the change of light that is not worth naming every cell again for.
	gainSlack = 0.015
	// maxGainStep is the most that the light may change by between two frames, unless it comes
	// within nearNeutral of the light that was learnt in. From dimmedStep on, the board is dimmed.
	maxGainStep, nearNeutral, dimmedStep = 1.18, 1.05, 1.3
	// mostGainLoss is the mean confidence that a new gain may cost.
	mostGainLoss = 0.002
	// refusalFrames is for how long a gain that has cost more is not tried again.
	refusalFrames = 30
	// The light is measured on up to lightSamples cells.
	lightSamples = 24
	// Each channel's gain is drawn to the overall one by one part in channelPrior of all the light.
	channelPrior = 40
)

// The factors by which the gain is tried, before a board has been read and after.
var (
	firstGains = []float64{1.07, 0.93, 1.15, 0.87, 1.23, 0.81, 1.32, 1.42}
	laterGains = []float64{1.06, 0.94, 1.13, 0.88}
)
