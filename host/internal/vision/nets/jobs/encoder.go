package jobs

import (
	"math"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/train"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/synth"
	"github.com/gridpilot/gridpilot/sdk"
)

// groupSize is how many cells of one game are compared with each other at once.
const groupSize = 36

func (s *specimen) atRest() bool { return s.sort != nets.Displaced && s.sort != nets.Scenery }

func (s *specimen) isKind() bool { return s.atRest() && synth.IsKind(s.Piece) }

func (s *specimen) isObject() bool { return s.atRest() && s.Piece != sdk.Empty }

func weightIf(counts bool) float32 {
	if counts {
		return 1
	}
	return 0
}

// comparisons say, for each aspect, whether two cells are the same and how much that matters.
var comparisons = [nets.Aspects]func(a, b *specimen) (same bool, weight float32){
	nets.SamePiece: func(a, b *specimen) (bool, float32) {
		same := a.Piece == b.Piece && a.atRest() && b.atRest()
		if a.sort == nets.Ordinary && b.sort == nets.Ordinary {
			return same, 8
		}
		return same, 2 * weightIf((a.atRest() || b.atRest()) && (!same || (a.Special == synth.Disguise) == (b.Special == synth.Disguise)))
	},
	nets.SameColour: func(a, b *specimen) (bool, float32) {
		return a.Piece == b.Piece, weightIf(a.isKind() && b.isKind() && (a.Piece == b.Piece || a.paint.Gap(b.paint) > 40))
	},
	nets.SameSpecial: func(a, b *specimen) (bool, float32) {
		if a.isKind() && b.isKind() {
			return a.Special == b.Special, 0.5 + 4*weightIf(a.Special != sdk.Empty && b.Special != sdk.Empty && a.Special == b.Special)
		}
		return false, 0.5 * weightIf(a.sort == nets.Decorated || b.sort == nets.Decorated)
	},
	nets.SameCover: func(a, b *specimen) (bool, float32) {
		return a.Cover == b.Cover, weightIf(a.isObject() && b.isObject()) * (0.4 + 2*weightIf(a.Cover != sdk.Empty && b.Cover != sdk.Empty))
	},
	nets.SameFloor: func(a, b *specimen) (bool, float32) {
		return a.Under == b.Under, 0.5 * weightIf(a.floorShows && b.floorShows)
	},
}

// scoreAspect returns the loss of all pairs of a group in one aspect, which [nets.Features.Odds] judges.
func scoreAspect(aspect nets.Aspect, group []*specimen, first int, output, slopes *nn.Tensor) (sum float64) {
	var points, pulls [groupSize][]float32
	var variances [groupSize]float32
	for n := range group {
		from, to := nets.Spans[aspect], nets.Spans[aspect+1]
		points[n], pulls[n] = output.At(first+n, 0, 0)[from:to], slopes.At(first+n, 0, 0)[from:to]
		variances[n] = float32(math.Exp(float64(points[n][0])))
	}
	for m, a := range points {
		for n, b := range points[:m] {
			same, weight := comparisons[aspect](group[m], group[n])
			if weight == 0 {
				continue
			}
			var distance float32
			for i := 1; i < len(a); i++ {
				distance += (a[i] - b[i]) * (a[i] - b[i])
			}
			variance := variances[m] + variances[n]
			if !same && distance > 30*variance {
				continue // nothing is left to learn
			}
			loss, slope := train.Logistic(nets.OddsBase-distance/variance-nets.OddsSpread*float32(math.Log(float64(variance))), same)
			sum, slope = sum+loss*float64(weight)/groupSize, slope*weight/groupSize/variance
			pulls[m][0] += slope * (distance/variance - nets.OddsSpread) * variances[m]
			pulls[n][0] += slope * (distance/variance - nets.OddsSpread) * variances[n]
			for i := 1; i < len(a); i++ {
				pulls[m][i] -= 2 * slope * (a[i] - b[i])
				pulls[n][i] += 2 * slope * (a[i] - b[i])
			}
		}
	}
	return sum
}

func encoderJob(d sketch.Dice) train.Job {
	const sortWeight = 0.3
	examples := pool[[]specimen]{dice: d, draw: newAssortment, uses: 16}
	return train.Job{
		Net: nets.EncoderShape(), Batch: 4 * groupSize, Width: patch.Side, Height: patch.Side, Passes: 10, Steps: 20000, Rate: 0.003,
		Draw: func(input *nn.Tensor) train.Loss {
			var cells []*specimen
			for len(cells) < input.Batch {
				all, f, mirrored := examples.next(), newFilter(d), d.Chance(0.5)
				for _, i := range d.Perm(len(all))[:groupSize] {
					pixels := f.apply(&all[i].pixels, mirrored)
					nets.FillEncoder(input, len(cells), &pixels)
					cells = append(cells, &all[i])
				}
			}
			return func(output, slopes *nn.Tensor) []float64 {
				losses, sorts := make([]float64, nets.Aspects+2), nets.Spans[nets.Aspects]
				for n, cell := range cells {
					losses[nets.Aspects] += train.Choice(output.At(n, 0, 0)[sorts:][:nets.Sorts], slopes.At(n, 0, 0)[sorts:], int(cell.sort), sortWeight)
					if cell.isKind() { // naming the special mark outright teaches it sooner than pairs do
						at, marks := sorts+int(nets.Sorts), ".-|"+string(synth.Disguise)
						losses[nets.Aspects+1] += train.Choice(output.At(n, 0, 0)[at:][:len(marks)+1], slopes.At(n, 0, 0)[at:], 1+strings.IndexByte(marks, byte(cell.Special)), sortWeight)
					}
					for aspect := nets.SamePiece; n%groupSize == 0 && aspect < nets.Aspects; aspect++ {
						losses[aspect] += scoreAspect(aspect, cells[n:n+groupSize], n, output, slopes)
					}
				}
				return mean(losses, len(cells))
			}
		},
	}
}
