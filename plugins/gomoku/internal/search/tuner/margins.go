//go:build tuner

package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"reflect"
	"strconv"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/alphabeta"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/selfplay"
)

// A tuning is the margins after some pairs of games.
type tuning struct {
	Margins alphabeta.Margins
	Pairs   int
}

const (
	tuningFile = "margins.gob"
	// savePairs is the number of pairs between two saves.
	savePairs = 100
	// The share of its step that one won game moves a margin by falls from firstGain to lastGain.
	firstGain, lastGain = 0.025, 0.006
)

// margins tunes the search by SPSA: every margin is moved by its step, up for one engine and down
// for the other, and then follows the winner a little. It prints the result as Go.
func margins(flags *flag.FlagSet) func(context.Context, store, *rand.Rand) error {
	pairs := flags.Int("pairs", 3000, "pairs of games in all, those of earlier runs included")
	nodes := flags.Int64("nodes", 6000, "nodes a move")
	return func(ctx context.Context, s store, random *rand.Rand) error {
		w, err := s.weights()
		if err != nil {
			return err
		}
		var t tuning
		if resumed, err := s.load(tuningFile, &t); err != nil {
			return err
		} else if !resumed {
			t.Margins = alphabeta.Fitted
		}
		options := alphabeta.Options{Network: nnue.NewNetwork(w), Threads: 1, TableBytes: 1 << 20}
		engines := [2]*alphabeta.Engine{alphabeta.New(options), alphabeta.New(options)}
		opener, b := selfplay.NewPlayer(options.Network, formats[0], max(2, *nodes/2), random), board.New(formats[0])
		for t.Pairs < *pairs && ctx.Err() == nil {
			direction := random.Uint64()
			engines[0].Margins, engines[1].Margins = moved(t.Margins, direction, 1), moved(t.Margins, direction, -1)
			lead := selfplay.Duel(engines, b, opener.Open(), max(1, *nodes))
			gain := firstGain + (lastGain-firstGain)*float64(t.Pairs)/float64(*pairs)
			t.Margins = moved(t.Margins, direction, gain*float64(lead))
			t.Pairs++
			if t.Pairs%savePairs == 0 {
				log.Printf("%d pairs: %+.3v", t.Pairs, t.Margins)
				if err := s.save(tuningFile, t); err != nil {
					return err
				}
			}
		}
		for field, value := range reflect.ValueOf(t.Margins).Fields() {
			fmt.Printf("%s: %.3g,\n", field.Name, value.Float())
		}
		return s.save(tuningFile, t)
	}
}

// moved moves each margin by some steps, forwards or backwards by its bit of direction, but not below zero.
func moved(m alphabeta.Margins, direction uint64, steps float64) alphabeta.Margins {
	for field, value := range reflect.ValueOf(&m).Elem().Fields() {
		step, _ := strconv.ParseFloat(field.Tag.Get("step"), 64) // a margin with no step stays
		sign := float64(direction>>field.Index[0]&1)*2 - 1
		value.SetFloat(max(0, value.Float()+sign*steps*step))
	}
	return m
}
