package tune

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

func TestFittingLearnsWhatTheEngineThenSays(t *testing.T) {
	tuner := New(1)
	player := newSelfPlayer(nnue.Fitted(), 300, tuner.random)
	games := []Game{player.play(t.Context()), player.play(t.Context()), player.play(t.Context())}
	tuner.Add(games, 1000)
	before, after := tuner.Fit(batch, 0), tuner.Fit(60*batch, 0.01)
	if after.Value > 0.8*before.Value || after.Policy > 0.9*before.Policy {
		t.Errorf("the loss went from %+v to %+v", before, after)
	}

	b := board.New(format)
	eval := nnue.NewEvaluator(nnue.NewNetwork(tuner.Weights()), b)
	for _, p := range games[0].Opening {
		b.Play(p)
	}
	for _, turn := range games[0].Turns {
		s := newSample(b, turn, 0)
		want := float64(nnue.Logit * tuner.model.value(&s))
		if got := float64(eval.Value()); math.Abs(got-want) > 15+math.Abs(want)/20 {
			t.Fatalf("after %d stones the engine says %v, and the model %v", b.Stones(), got, want)
		}
		b.Play(turn.Played)
	}
}

func TestAssemblyAgreesWithPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var rows [256]vector
	for i := range rows {
		for j := range width {
			rows[i][j] = float32(random.IntN(21) - 10) // whole numbers add up alike in any order
		}
	}
	for _, s := range []board.Shapes{0x01020304, 0xff00ff00} {
		var got, want vector
		gotRows, wantRows := rows, rows
		activate(&got, &rows, s)
		activateGo(&want, &rows, s)
		scatter(&gotRows, s, &got, &rows[9], 3)
		scatterGo(&wantRows, s, &want, &rows[9], 3)
		addScaled(&got, &rows[7], -2)
		addScaledGo(&want, &rows[7], -2)
		if got != want || gotRows != wantRows || dot(&got, &rows[8]) != dotGo(&want, &rows[8]) {
			t.Errorf("the two differ for shapes %#x", s)
		}
	}
}
