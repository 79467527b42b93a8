package tiles

// The tuned numbers. A change to any of them changes the figures in docs/benchmarks.md.

// All of these are log-odds.
const (
	// leastLead is how far the best piece must be ahead of the next.
	leastLead = 1.5
	// certain is from where a match overrules what a cell seems to be by itself.
	certain = 5.0
	// doubtful is how far below even a mark may be, if the plain piece fits still worse.
	doubtful = 2.0
	// untaught is what a look loses as an example of no mark, if nobody said that it has none.
	untaught = 1.0
	// twinBonus is what a look gains by having the very pixels of a cell.
	twinBonus = 8.0
)

// twinReach is the mean difference of a channel at which the bonus of a twin has gone.
const twinReach = 16

// The encoder's chances of what a cell holds.
const (
	// A cell surely shows an object if its chance of being floor or scenery is under mostBare.
	mostBare        = 0.2
	surelyDisplaced = 0.95
	// likelyFixed is for a blocker and a cover together.
	likelyFixed  = 0.7
	maybeCovered = 0.1
)

// leastConfidence is that of a cell that is only just named.
const leastConfidence = 0.4

// A sliding piece is within slideReach of a look, and fits it slideBetter times better than where it should be.
const slideReach, slideBetter = 20, 2.2

// The encoder allows for all that may befall a piece in any game, and so takes a muted orange for a
// muted red. Within one game, the colour at a plain piece's middle hardly varies, and tells them apart.
const (
	// Cores are the same up to coreNoise, and may be of two kinds from coreGap.
	coreNoise, coreGap = 9, 22
	// hueGap is the angle, in radians, that no light or highlight turns a colour by.
	hueGap = 0.26
	// leastChroma is where a colour begins to have a hue.
	leastChroma = 20
)

// A bin counts toward the colour of a piece within pieceRadius cells of the middle. Its weight grows
// from greyWeight with its chroma up to fullChroma, and with its gap from the floor up to fullContrast.
const pieceRadius, greyWeight, fullChroma, fullContrast = 0.42, 40, 80, 70

// Sorting cells into sets. A margin is a multiple of what one kind may vary by.
const (
	// restGap is the share of the encoder's allowance that a plain piece at rest takes up.
	restGap = 0.5
	// twinMargin is the most that two cells differ by if they surely show the same.
	twinMargin = 0.7
	// Two sets are compared by up to mostCompared cells of each.
	mostCompared = 8
	// sameCore is the log-odds that two sets gain by having the very same colour, as two kinds seldom do.
	sameCore = 1
	// Sets of leastApartCells may be two kinds if the margin between them is apartRatio times that within.
	leastApartCells, apartRatio = 3, 2
	// From leastApartMargin to 1, their sizes must speak for that by the log-odds twoKindsLead.
	// Beyond clearMargin, their sizes and places do not matter.
	leastApartMargin, twoKindsLead, clearMargin = 0.5, 1, 2
	// A hint lights up at most mostHintCells, within mostHintSide each way, in a rectangle of
	// mostHintSpread times their number. It changes them by up to mostHintMargin.
	mostHintCells, mostHintSide, mostHintSpread, mostHintMargin = 6, 5, 4, 2.5
)

// Choosing the kinds among the sets.
const (
	// The log-odds of being dealt that a doubtful set needs, one of two cells, and any smaller than
	// usual. Two rainbows are no kind.
	likelyDealt, pairDealt, fewDealt = 6, 7.5, 2.5
	// usualQuantile is the share of the cells that are in sets smaller than the usual one.
	usualQuantile = 0.4
	// Sets are ranked by their size, times basePlainness plus their chance of being ordinary.
	basePlainness = 0.1
	// coverFreedom is what a cover takes off a piece's chance of being free to move.
	coverFreedom = 0.25
	// The most log-odds that each sign of how a set looks gives either way, that its places give
	// against it, and that they give for it by each cell.
	mostSeen, mostPlaced, scatterPerCell = 3.5, 5, 0.33
	// ownFloorPenalty is the log-odds that a set loses by having a floor of its own.
	ownFloorPenalty = 5
	// mostShare bounds the share of a board's cells that one kind is expected in.
	mostShare = 0.3
	// How often a design has a cell's image or its neighbour, if it is of that sort, and how many are.
	mirroredOften, joinedOften, designs = 0.9, 0.5, 0.8
)
