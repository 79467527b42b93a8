//go:build tuner

// Command trainer fits the net of package spot to text that it draws in the fonts of some folders.
// Each folder is drawn from equally often. train.sh fetches the fonts and runs it.
//
//	trainer [-steps N] -o weights.bin FOLDER...
package main

import (
	"flag"
	"log"
	"os"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/lettering"
	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/train"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

const batch, passes = 4, 6

func main() {
	steps := flag.Int("steps", 9000, "steps of training")
	out := flag.String("o", "weights.bin", "the `file` to write")
	flag.Parse()
	if err := run(flag.Args(), *steps, *out); err != nil {
		log.Fatal(err)
	}
}

func run(folders []string, steps int, out string) error {
	families, err := lettering.LoadFamilies(folders)
	if err != nil {
		return err
	}
	d, net := sketch.NewDice(1), spot.NewNet()
	train.Randomise(net, d.Rand)
	train.Job{
		Net: net, Batch: batch, Width: width, Height: height, Passes: passes, Steps: steps, Rate: 0.004, Log: os.Stderr,
		Draw: func(input *nn.Tensor) train.Loss {
			examples := make([]example, batch)
			for n := range examples {
				family := families[d.IntN(len(families))]
				examples[n] = drawExample(d, family[d.IntN(len(family))], input, n)
			}
			return loss(examples)
		},
	}.Run()
	return os.WriteFile(out, net.Encode(), 0o644)
}
