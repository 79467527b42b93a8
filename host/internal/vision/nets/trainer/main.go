//go:build tuner

// Trainer trains one net from nothing, or on from its weights, and writes them. Run it at the top of
// the repository.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets/jobs"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/train"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk/files"
)

func main() {
	steps := flag.Int("steps", 0, "train for so many steps instead of the usual number")
	seed := flag.Uint64("seed", 1, "the seed of the screens")
	resume := flag.Bool("resume", false, "go on from the present weights")
	folder := flag.String("folder", "host/internal/vision/nets/weights", "where the weights are")
	flag.Parse()
	newJob, ok := jobs.ByName[flag.Arg(0)]
	if !ok {
		log.Fatal("name a net: scanner, surveyor or encoder")
	}
	d, path := sketch.NewDice(*seed), filepath.Join(*folder, flag.Arg(0)+".bin")
	job := newJob(d)
	train.Randomise(job.Net, d.Rand)
	if *resume {
		data, err := os.ReadFile(path)
		if err == nil {
			err = job.Net.Decode(data)
		}
		if err != nil {
			log.Fatal(err)
		}
		job.Rate /= 2
	}
	if *steps > 0 {
		job.Steps = *steps
	}
	job.Log, job.Checkpoint = os.Stdout, func() {
		if err := files.Write(path, job.Net.Encode()); err != nil {
			log.Fatal(err)
		}
	}
	job.Run()
	job.Checkpoint()
}
