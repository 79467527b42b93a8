package solver

// The numbers that guessing is tuned by, fitted on the classic expert field.
const (
	// progress is what a board with a safe cell is worth beyond 1, where one without is worth about
	// the safety of its best guess.
	progress = 0.035
	// secondShare is the weight of the second best guess in that.
	secondShare = 0.2
	// sparedShare is how much of the risk that lies in a 50/50 is forgiven.
	sparedShare = 0.75
	// deadFactor marks down a guess that can show only one number.
	deadFactor = 0.5
	// A cell off the frontier is looked at only if it has up to maxUnseen neighbours that are off it too.
	maxUnseen = 3
	// maxWalls is the most unknown cells that a 50/50 may still need to be mines. With more it is too rare to matter.
	maxWalls = 2
	// Numbers that are together less likely than negligible are not looked at.
	negligible = 1e-4

	// An endgame is tried with up to one layout for each workPerLayout of the budget's work, and may
	// look at one for each workPerLook.
	workPerLayout, workPerLook = 1000, 3

	// maxGuesses is how many an answer lists.
	maxGuesses = 8
)
