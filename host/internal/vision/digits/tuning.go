package digits

// The numbers that reading is tuned by. Lengths are in heights of a digit.
const (
	// Digits are looked for from minHeight pixels, and from 1/maxLines of the region's height.
	minHeight, maxLines = 8, 6
	// maxLength bounds the width of a region, and so the work.
	maxLength = 80

	// A character is there from a presence of present, and may be from one of possible.
	present, possible = 0.7, 0.15
	// certain is the chance from which a character is named.
	certain = 0.9

	// A wider gap than wordGap parts a letter from a digit, groupGap two groups of digits, and
	// numberGap two numbers.
	wordGap, groupGap, numberGap = 0.27, 0.36, 1.1
	// On a taught line, a letter within strayGap of a digit may be a digit that is yet to be taught.
	strayGap = 0.6
	// A digit may have another beyond the region's side if it is nearer to that than edgeGap, or
	// nearer than sliverGap with sliverContrast of its own contrast showing there.
	edgeGap, sliverGap, sliverContrast = 0.2, 0.5, 0.3

	// A character whose picture correlates with a taught glyph's by same is that glyph, whatever the
	// net says. From near on the net may not name it otherwise, and from alike on it helps the net.
	same, near, alike = 0.97, 0.94, 0.88
	// A new glyph replaces one that correlates with it by identical, within identicalShift.
	identical, identicalShift = 0.99, 0.15
	// A glyph keeps glyphShare of its character's width, and stands for what lies within matchReach of its own.
	glyphShare, matchReach = 0.8, 0.42

	// Two lines are one within nearShift and nearOctaves, and cross within crossShare of their heights together.
	nearShift, nearOctaves, crossShare = 0.25, 0.35, 0.4
	// A line that is found may be as low as heightSlack times minHeight.
	heightSlack = 0.7
	// Beside a digit, a letter counts by letterWeight in finding a line, and by centringWeight in placing it.
	letterWeight, centringWeight = 0.1, 0.01
	// Answers within voteReach of a character's width are votes for it. Two characters overlap
	// within overlapShare of their widths together.
	voteReach, overlapShare = 0.4, 0.35
	// A separator is named from a chance of likelySeparator, at a presence of faintSeparator.
	likelySeparator, faintSeparator = 0.6, 0.4
	// leastDigitWidth is the room that any digit is taken to have.
	leastDigitWidth = 0.62
)
