package ruled

// The tuned numbers. A change to any of them changes the figures in docs/benchmarks.md.
// Lengths are in cells, unless they are named as pixels.

const (
	// The most that a cell's width and height may differ by, as a ratio.
	maxAspect = 1.15
	// The most that the lines across and those down may differ by in strength, as a ratio.
	maxImbalance = 3
	// maxTries bounds the seeds that are followed at each size of cell.
	maxTries = 120
	// sure is the score from which no other board is looked for in the same place.
	sure = 0.62
)

// No seed is followed within takenReach of a sure board, and two pitches within pitchSlack are one.
const takenReach, pitchSlack = 1.2, 0.05

// Seeds.
const (
	// halfStrength is the change of colour that counts half as much as any can.
	halfStrength = 140
	// leastRange is the least that the edges in a window must vary by.
	leastRange = 2
	// A period has a correlation of leastMatch, which is leastRise above that of some shorter lag.
	leastMatch, leastRise = 0.42, 0.4
	// One that shows in one direction only needs loneMatch, and keeps loneShare of its strength.
	loneMatch, loneShare = 0.55, 0.1
	// Periods in a ratio from nearSquare to mostSeedAspect are also tried as a square.
	nearSquare, mostSeedAspect = 1.06, 1.4
)

// Fitting a lattice.
const (
	// The pitch is tried to refitReach over the whole lattice, and narrowed down to refitPixels.
	refitReach, refitPixels = 0.2, 0.3
	// For that, the cells are folded into binsPerPixel, up to mostBins.
	binsPerPixel, mostBins = 1.5, 96
	// A profile is smoothed once more for each so many pixels of the pitch.
	refitBlur, divisorBlur = 30, 40
	// leastRepeat is the correlation from which a cell is taken for several.
	leastRepeat = 0.5
	// The ground of a folded cell is at floorQuantile, and nothing between its lines may be mostRival as strong.
	floorQuantile, mostRival = 0.4, 0.6
	// growSlack is how much of a new row or column may lie outside the picture.
	growSlack = 0.35
	// A side moves out if mostLeadOn of the lines go on, or someLeadOn and the next line shows.
	mostLeadOn, someLeadOn = 2.0 / 3, 1.0 / 3
)

// Lines.
const (
	// minLine is the least strength of a board's typical line, which is the one at lineQuantile.
	minLine, lineQuantile = 14, 0.6
	// The shares of the typical strength from which a line counts among many, and by itself.
	faintLine, fullLine = 0.4, 0.5
	// A line's edges lie within the greater of these from its middle.
	linePixels, lineCells = 2, 0.085
	// Even a bold one has ended by the greater of these.
	clearPixels, clearCells = 2.5, 0.07
	// besideLine is how far from a line the ground is looked for.
	besideLine = 0.22
)

// Cuts.
const (
	// edgeSlack is the share of a cell by which a whole board may seem to leave the picture.
	edgeSlack = 0.125
	// sameGround is the most that the board's colour differs by between two places close together,
	// and nearGround the most between any place and its usual colour.
	sameGround, nearGround = 30, 120
	// A side is cut if manyStubs of its lines go stubSlack clearances further than fewStubs do on every side.
	manyStubs, fewStubs, stubSlack = 0.5, 0.25, 1.25
	// A margin is looked for over marginWidth, at each marginStep.
	marginWidth, marginStep = 0.25, 0.04
)

const (
	// halfScoreCells is the number of cells at which a square board scores a half.
	halfScoreCells = 48
	// The shares of its score that a board keeps if it is oblong, as tables are more often than
	// boards; if it has no stone on it; and for the less likely way of playing on it.
	oblongShare, bareShare, otherWayShare = 0.7, 0.85, 0.25
	// markGap is the least difference of colour between a mark and the board.
	markGap = 75
	// peerReach is how many cells along its row and its column a point is compared with.
	peerReach = 3
)

// What each sign adds to the odds that an empty board is played on its crossings.
const (
	starsOdds, overhangOdds, usualSizeOdds, woodOdds = 3, 1.5, 2, 1
	noRoomOdds                                       = -4
)

// How stones and those signs are seen.
const (
	// A stone is looked for from stoneFace to stoneRim from its middle, in steps of at least leastMarkStep.
	stoneFace, stoneRim, leastMarkStep = 0.2, 0.46, 0.02
	// A star point reaches the greater of starPixels and starCells, and a board has fewer than tooManyStars.
	starPixels, starCells, tooManyStars = 2.2, 0.065, 14
	// Lines overhang if overhangShare of them show from overhangFrom to overhangTo past a side.
	overhangShare, overhangFrom, overhangTo = 0.6, 0.14, 0.34
	// A side has room for stones if the ground shows between roomFrom and roomTo past it.
	roomFrom, roomTo = 0.25, 0.4
	// woodWarmth is how much more red than blue wood has.
	woodWarmth = 35
)
