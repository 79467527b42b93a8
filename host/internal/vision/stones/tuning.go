package stones

// The tuned numbers. A change to any of them changes the figures in docs/benchmarks.md.
// Lengths are in cells, and ink and other differences of colour are sizes of a tone.

const (
	// faint is the least difference from the bare board that counts as ink.
	faint = 22
	// maxTint is the most that a highlight or a shadow changes a whole cell by.
	maxTint = 110
	// minBalance is the least balance of a piece. Gloss can give a quarter of a stone the board's colour.
	minBalance = 0.04
	// On a board darker than brightBoard, differences count for more in proportion, as they do to
	// the eye, down to one as dark as darkBoard.
	brightBoard, darkBoard = 110, 60
)

const (
	// peers is how many bare cells of its column, or of its row, say how a cell looks when bare.
	peers = 3
	// surveyRounds is how often the cells are sorted anew into bare ones and pieces.
	surveyRounds = 2
	// boldInk is the strength from which a pen mark cannot be artwork on the board.
	boldInk = 80
)

// The parts of a cell.
const (
	// The hub and the inner ring end at these radii, and the shoulders of a stone at the third.
	hubRadius, innerRadius, shoulderRadius = 0.15, 0.28, 0.43
	// A neighbour's stone may reach neighbourReach from its own middle, but not within ownRadius of this one.
	neighbourReach, ownRadius = 0.735, 0.25
	// From lineStart outwards, bins within lineHalfWidth of an axis are left out.
	lineStart, lineHalfWidth = 0.3, 0.28
	// A bin is on an axis within axisSlant of it, clear of it from asideSlant, and a shoulder from shoulderSlant.
	axisSlant, asideSlant, shoulderSlant = 0.1, 0.15, 0.2
	// A last-move frame lies beyond frameEdge, and no stone reaches beyond rimRadius.
	frameEdge, rimRadius = 0.35, 0.53
)

// What is a piece.
const (
	leastAmount                  = 6
	leastStonePeak, leastPenPeak = 35, 55
	// A pen mark has leastAside of its ink clear of the lines, and its rings' covers add up to leastPenCover.
	leastAside, leastPenCover = 0.03, 0.3
	// A disc inks these shares of the three rings. If it is round, roundInner will do for the last two.
	solidHub, solidInner, solidOuter, roundInner = 0.4, 0.85, 0.4, 0.65
)

// What is bare.
const (
	// A bare cell has less ink than traceShare of the lightest look's, kept between leastTrace and mostTrace.
	traceShare, leastTrace, mostTrace = 0.22, 3, 14
	// With less than artworkShare of that look's, a cell that matches no kind is doubtfully bare.
	artworkShare = 0.3
	// The tones of a cell with no lines span up to flatSpan, and those of one with clear lines from clearLines.
	flatSpan, clearLines = 3, 25
	// A frame's usual ruling is the one at rulingQuantile. It counts from leastRuling.
	rulingQuantile, leastRuling = 0.7, 20
)

// Naming a stone.
const (
	// The bounds of a look's reach, and the least that a like kind may bring it down to.
	leastReach, mostReach, leastRivalReach = 12, 45, 8
	// Tones within bodyReach of a shoulder's vote for it as the stone's own.
	bodyReach = 50
	// mostShading is the most that a bin of a look may differ from its stone's tone by, and still be matched.
	mostShading = 90
	// The shoulders' vote alone counts by shoulderWeight, and as if of no fewer than leastShoulders.
	shoulderWeight, leastShoulders = 0.6, 4
	// A stone inks leastInnerCover of its middle, and leastFaceCover of what its look inks of the outer ring.
	leastInnerCover, leastFaceCover = 0.5, 0.4
	// leastSupport is the share of the votes at which a look begins to fit.
	leastSupport = 0.25
)

// What one kind may vary by.
const (
	stoneSpread = 45
	// The direction of a pen's ink varies by penAngle radians, and by one more for each tintPerRadian
	// that the tints differ by, up to mostTintGap.
	penAngle, tintPerRadian, mostTintGap = 0.33, 250, 60
	// Its hollowness varies by hollowSpread, and the logarithm of its amount by weightSpread.
	hollowSpread, weightSpread = 0.45, 1.8
	// Within these shares of all that, two cells are learnt as one kind, and as one shape of it.
	sameKindGap, sameShapeGap = 0.65, 0.25
)

// Verdicts.
const (
	// leastLead is how much better the best kind must fit than the next.
	leastLead = 0.2
	// leastConfidence is that of a cell that is only just named. A doubtful one keeps doubtShare of its own.
	leastConfidence, doubtShare = 0.4, 0.6
	// leastUnframed is the confidence that a mark needs if it matches only without its frame.
	leastUnframed = 0.55
)
