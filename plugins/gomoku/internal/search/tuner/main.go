//go:build tuner

// Tuner makes the search solver's weights and margins by self-play. docs/gomoku-engine.md has the
// commands.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
)

// A command declares its flags, and returns the work to do once they are parsed.
type command func(*flag.FlagSet) func(context.Context, store, *rand.Rand) error

var commands = map[string]command{"play": play, "fit": fit, "margins": margins}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once
	if err := run(ctx, os.Args[1:]); err != nil && !errors.Is(err, flag.ErrHelp) {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 || commands[args[0]] == nil {
		return errors.New("usage: tuner play|fit|margins [flags]; -h after a command lists its flags")
	}
	flags := flag.NewFlagSet(args[0], flag.ContinueOnError)
	dir := flags.String("dir", "training", "the folder of games, weights and progress, from which each run goes on")
	seed := flags.Uint64("seed", rand.Uint64(), "source of all randomness; by default a new one each run")
	work := commands[args[0]](flags)
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	s, err := openStore(*dir)
	if err != nil {
		return err
	}
	return work(ctx, s, rand.New(rand.NewPCG(*seed, 0)))
}
