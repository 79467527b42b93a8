package train

import (
	"math"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// valueWeight is what the value's cross entropy counts for, beside the policy's.
const valueWeight = 4

// A learner is a model with the gradient of its loss. A name that starts with d is the gradient
// of what the model calls by the rest of that name.
type learner struct {
	*model
	dWeights nnue.Weights
	dLines   lineTable

	// dLogits is for each point as a move.
	dLogits [board.Points]float32
	dMixed  [margin + board.Points + margin]row
	dSums   [regionsAcross * regionsAcross]row
	dPooled [nnue.Pooled / nnue.Width]row
	dHidden row
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

// measure runs the model on a position, and adds its errors to the loss. It returns the model's
// guess at the mover's chance.
func (m *model) measure(b *board.Board, t target, loss *Loss) float32 {
	chance := sigmoid(m.value(b))
	loss.value += float64((chance - t.chance) * (chance - t.chance))
	loss.values++
	if len(t.moves) > 0 {
		m.rank(b, t.moves)
		loss.policy -= math.Log(float64(m.odds[t.best]))
		loss.policies++
	}
	return chance
}

// learn measures a position, and adds to the gradient.
func (l *learner) learn(b *board.Board, t target, loss *Loss) {
	w, dw := l.weights, &l.dWeights
	dLogit := valueWeight * (l.measure(b, t, loss) - t.chance)
	l.dHidden, l.dPooled = row{}, [len(l.dPooled)]row{}
	if len(t.moves) > 0 {
		l.rankBack(b, t)
	}
	var dSecond row
	dValue := splat(dLogit)
	asRow(&dw.Output).addScaled(&l.second, dValue)
	dSecond.addScaled(asRow(&w.Output), dValue)
	dSecond.gate(&l.second)
	applyBack(&dSecond, floats(&l.hidden), vecs(&l.dHidden), w.Second[:], dw.Second[:], &dw.SecondBias)
	l.dHidden.gate(&l.hidden)
	applyBack(&l.dHidden, floats(&l.pooled), vecs(&l.dPooled), w.Hidden[:], dw.Hidden[:],
		&dw.HiddenBias[nnue.Role(b.Rule, b.Side())][nnue.Threatened(b)])
	l.regionsBack()
	l.mixBack()
	l.embedBack(b)
	for _, p := range l.area {
		l.dMixed[margin+p] = row{}
	}
	for _, p := range t.moves {
		l.dLogits[p] = 0
	}
}

func (l *learner) rankBack(b *board.Board, t target) {
	w, dw, threatened := l.weights, &l.dWeights, nnue.Threatened(b)
	for i, p := range t.moves {
		d := l.odds[i]
		if i == t.best {
			d--
		}
		l.dLogits[p] = d
		for age := range dw.Recent[threatened] {
			dw.Recent[threatened][age][nnue.Offset(p, b.Last(age))] += d
		}
	}
	var dPolicy features
	for part := range dPolicy {
		for _, p := range t.moves {
			dPolicy[part].addScaled(&l.points[margin+p][part], splat(l.dLogits[p]))
		}
		applyBack(&dPolicy[part], floats(&l.hidden), vecs(&l.dHidden), w.Policy[part][:], dw.Policy[part][:], &dw.PolicyBias[threatened][part])
	}
}

func (l *learner) regionsBack() {
	w, dw := l.weights, &l.dWeights
	for _, r := range l.regions {
		var dVerdict row
		for i := range dVerdict {
			// All but the highest verdict are below the maximum, and take that gradient away again.
			dMax := l.dPooled[verdictMaxima][i]
			dVerdict[i] = dMax.Masked(l.pooled[verdictMaxima][i].Greater(l.verdicts[r][i])).MulAdd(splat(-1), dMax)
		}
		dVerdict.addScaled(&l.dPooled[verdictSums], splat(nnue.BoardShare))
		dVerdict.gate(&l.verdicts[r])
		l.dSums[r] = row{}
		l.dSums[r].addScaled(&l.dPooled[mixed], splat(nnue.BoardShare))
		applyBack(&dVerdict, floats(&l.sums[r]), vecs(&l.dSums[r]), w.Region[:], dw.Region[:], &dw.RegionBias)
	}
}

// mixBack sets dMixed, as it is before the rectifier.
func (l *learner) mixBack() {
	var zero vec
	share := splat(nnue.RegionShare)
	for i := range len(row{}) {
		dBias, byLogit := zero, l.policy[mixed][i]
		for _, p := range l.area {
			d := l.dSums[regionOf[p]][i].MulAdd(share, byLogit.Mul(splat(l.dLogits[p]))).Masked(l.points[margin+p][mixed][i].Greater(zero))
			l.dMixed[margin+p][i], dBias = d, dBias.Add(d)
		}
		sum := &vecs(&l.dWeights.MixBias)[i%groupVecs]
		*sum = sum.Add(dBias)
	}
}

// embedBack takes the gradient to the weights of the mixing and to the lines. The mixing is
// symmetric, so the way back gathers from the neighbours as the way there does.
func (l *learner) embedBack(b *board.Board) {
	var zero vec
	share, mix, dMix := splat(nnue.RegionShare*nnue.BoardShare), (*[3 * groupVecs]vec)(vecs(&l.weights.Mix)), (*[3 * groupVecs]vec)(vecs(&l.dWeights.Mix))
	for _, p := range l.active {
		f, at, dLogit := &l.points[margin+p], (*[southEast + 1]row)(l.dMixed[p:]), splat(l.dLogits[p])
		var d [2]row // by side, as the lines have it
		for i := range uint(len(row{})) {
			side, c := i/groupVecs, i%groupVecs
			own, x := at[here][i], f[toMix][i]
			nearest := at[north][i].Add(at[west][i]).Add(at[east][i]).Add(at[south][i])
			diagonal := at[northWest][i].Add(at[northEast][i]).Add(at[southWest][i]).Add(at[southEast][i])
			dMix[c], dMix[groupVecs+c], dMix[2*groupVecs+c] = own.MulAdd(x, dMix[c]), nearest.MulAdd(x, dMix[groupVecs+c]), diagonal.MulAdd(x, dMix[2*groupVecs+c])
			sum := l.dPooled[toMix][i].MulAdd(share, l.policy[toMix][i].Mul(dLogit))
			sum = own.MulAdd(mix[c], nearest.MulAdd(mix[groupVecs+c], diagonal.MulAdd(mix[2*groupVecs+c], sum)))
			d[side][c] = sum.Masked(x.Greater(zero))
			d[side][groupVecs+c] = l.dPooled[plain][i].MulAdd(share, l.policy[plain][i].Mul(dLogit)).Masked(f[plain][i].Greater(zero))
		}
		for side := range d {
			k, m, n, o := l.dLines.linesAt(&b.Patterns()[p], b.Side()^board.Colour(side))
			for i := range d[side] {
				x := d[side][i]
				k[i] = k[i].Add(x)
				m[i] = m[i].Add(x)
				n[i] = n[i].Add(x)
				o[i] = o[i].Add(x)
			}
		}
	}
}
