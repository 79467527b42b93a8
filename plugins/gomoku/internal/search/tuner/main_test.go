//go:build tuner

package main

import (
	"context"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/train"
)

func tuner(ctx context.Context, s store, line string) error {
	return run(ctx, append(strings.Fields(line), "-dir", s.dir, "-seed", "1"))
}

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestEachCommandGoesOnFromWhatIsStored(t *testing.T) {
	s := store{t.TempDir()}
	do := func(line string) {
		t.Helper()
		if err := tuner(t.Context(), s, line); err != nil {
			t.Fatal(err)
		}
	}
	do("play -games 2 -nodes 100")
	do("play -games 3 -nodes 100")
	if games, err := s.latestGames(100); err != nil || len(games) != 5 {
		t.Errorf("%d games are stored: %v", len(games), err)
	}

	stopped := fitting{Weights: train.Random(rand.New(rand.NewPCG(1, 0))), Passes: 2}
	if err := s.save(fittingFile, stopped); err != nil {
		t.Fatal(err)
	}
	do("fit -passes 2")
	if got := must[*nnue.Weights](t)(s.weights()); *got != *stopped.Weights {
		t.Error("a fit that was stopped after its last pass gave other weights")
	}
	do("fit -passes 1")
	if got := must[*nnue.Weights](t)(s.weights()); *got == *stopped.Weights {
		t.Error("the next fit changed nothing")
	}

	var before, after tuning
	do("margins -pairs 1 -nodes 100")
	must[bool](t)(s.load(tuningFile, &before))
	do("margins -pairs 1 -nodes 100")
	must[bool](t)(s.load(tuningFile, &after))
	if before.Pairs != 1 || after != before {
		t.Errorf("a finished tuning went from %+v to %+v", before, after)
	}
}

func TestAnotherFileIsNotTakenForWeights(t *testing.T) {
	s := store{t.TempDir()}
	if err := tuner(t.Context(), s, "play -games 1 -nodes 100"); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(s.path(weightsFile), []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"fit", "fit -anew"} {
		if err := tuner(t.Context(), s, line); err == nil || !strings.Contains(err.Error(), "not a weights file") {
			t.Errorf("%s: got %v", line, err)
		}
	}
	if data := must[[]byte](t)(os.ReadFile(s.path(weightsFile))); string(data) != "mine" {
		t.Error("the file was replaced")
	}
}
