package alphabeta

import "github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"

// Margins are the numbers that shape the search. Depths are in plies, and scores on the scale of
// nnue.Logit. A gap is how many nats a move ranks below the best of its position, and doubt is how
// many nats that best move is from certain. A field's step is how far the tuner varies it.
type Margins struct {
	// Aspiration is how far from the last score the root's window first reaches.
	Aspiration float32 `step:"20"`

	// Razoring: below RazorDepth, a value this far under alpha is searched only for fours.
	RazorDepth  float32 `step:"0.8"`
	RazorBase   float32 `step:"35"`
	RazorPerPly float32 `step:"25"`

	// Futility: a value this far over beta is trusted.
	FutilityBase       float32 `step:"25"`
	FutilityPerPly     float32 `step:"12"`
	FutilityThreatened float32 `step:"30"`

	// MoveCount: moves beyond this count, or this gap, are not searched.
	CountBase   float32 `step:"0.8"`
	CountPerPly float32 `step:"0.5"`
	GapBase     float32 `step:"0.5"`
	GapPerPly   float32 `step:"0.15"`

	// Reductions: every move loses depth by the position's doubt. A later one also loses by the
	// logarithms of its order and of the depth, by its gap, by each logit that the value is short of
	// alpha, and where the first move was expected to cut off.
	ReductionByDoubt   float32 `step:"0.12"`
	ReductionByOrder   float32 `step:"0.12"`
	ReductionByGap     float32 `step:"0.14"`
	ReductionByDeficit float32 `step:"0.25"`
	ReductionAtCut     float32 `step:"0.3"`
	// ReductionOnPV is the share of that which holds on the principal variation.
	ReductionOnPV float32 `step:"0.15"`
	// ReductionIfUnknown is for a position in which no earlier search has found a good move.
	ReductionIfUnknown float32 `step:"0.35"`

	// Extension: the depth given back for answering a four, and a three.
	FourExtension  float32 `step:"0.2"`
	ThreeExtension float32 `step:"0.15"`
	// SingularExtension is for a move that is better than all others by SingularMargin.
	SingularExtension float32 `step:"0.3"`
	SingularMargin    float32 `step:"20"`

	// HistoryPerPly is what a refutation adds to its point's history for each ply of depth.
	HistoryPerPly float32 `step:"40"`
}

// Fitted holds the margins that self-play has found best.
var Fitted = Margins{
	Aspiration: 57.5, RazorDepth: 2.54, RazorBase: 153, RazorPerPly: 136, FutilityBase: 97, FutilityPerPly: 56.7, FutilityThreatened: 121,
	CountBase: 1, CountPerPly: 1.83, GapBase: 2, GapPerPly: 0.524,
	ReductionByDoubt: 0.226, ReductionByOrder: 0.376, ReductionByGap: 0.532, ReductionByDeficit: 0.551, ReductionAtCut: 0.451, ReductionOnPV: 0.889, ReductionIfUnknown: 0.733,
	FourExtension: 1.15, ThreeExtension: 0.673, SingularExtension: 0.569, SingularMargin: 31.3, HistoryPerPly: 177,
}

const (
	// rootGapBase stands for GapBase at the root.
	rootGapBase = 4
	// usualDoubt costs no depth.
	usualDoubt = 0.9
	// retryAbove is the reduction from which a move that looks good is searched again in full.
	retryAbove = 0.5
	// singularDepth is the least depth at which a move is tested for being singular.
	singularDepth = 5

	// historyLimit is the most that a point's history can gather. Shifted, it adds to the rank.
	historyShift = 6
	historyLimit = 2 * nnue.Nat << historyShift

	// shareDepth is the least depth at which threads divide the moves of a position.
	shareDepth = 1.5

	// Fours: the nodes that one leaf may spend.
	foursNodes = 50
	// Threes: from this score on, the root gives them up to a share of its nodes. A move costs
	// depth by its gap.
	threesScore, threesShare, threesByGap = 150, 0.2, 0.8
)
