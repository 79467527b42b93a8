//go:build tuner

package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/train"
)

// A fitting is a fit in progress. It is saved after each pass, apart from the weights that play.
type fitting struct {
	Weights *nnue.Weights
	Passes  int
}

const fittingFile = "fitting.gob"

// heldOut is the most games that are measured instead of being learnt from: the latest.
const heldOut = 1600

// fit fits the store's weights to its latest games, or finishes a fit that was stopped.
func fit(flags *flag.FlagSet) func(context.Context, store, *rand.Rand) error {
	keep := flags.Int("games", 300_000, "latest games to learn from")
	passes := flags.Int("passes", 3, "passes over them")
	rate := flags.Float64("rate", 0.01, "the learning rate, which falls to zero over the passes")
	anew := flags.Bool("anew", false, "start from random weights")
	return func(ctx context.Context, s store, random *rand.Rand) error {
		games, err := s.latestGames(max(1, *keep))
		if err != nil {
			return err
		}
		if len(games) == 0 {
			return fmt.Errorf("%s holds no games: run \"tuner play\" first", s.dir)
		}
		w, err := s.weights()
		if err != nil {
			return err
		}
		var f fitting
		switch resumed, err := s.load(fittingFile, &f); {
		case err != nil:
			return err
		case resumed:
			log.Printf("going on after pass %d", f.Passes)
		case *anew:
			f.Weights = train.Random(random)
		default:
			f.Weights = w
		}
		held, trainer := min(heldOut, len(games)/10), train.New(f.Weights)
		rateAfter := func(pass int) float64 { return *rate * float64(*passes-pass) / float64(*passes) }
		for f.Passes < *passes && ctx.Err() == nil {
			loss := trainer.Pass(games[held:], rateAfter(f.Passes), rateAfter(f.Passes+1), random)
			f.Passes++
			log.Printf("pass %d: %v; held out: %v", f.Passes, loss, trainer.Measure(games[:held]))
			if err := s.save(fittingFile, f); err != nil {
				return err
			}
		}
		if f.Passes < *passes {
			return nil // stopped, and saved for the next run
		}
		if err := s.saveWeights(f.Weights); err != nil {
			return err
		}
		return os.RemoveAll(s.path(fittingFile))
	}
}
