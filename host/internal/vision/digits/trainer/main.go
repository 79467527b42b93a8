//go:build tuner

// Command trainer fits the net of package spot to text that it draws in the fonts of some folders.
// Each folder is drawn from equally often. train.sh fetches the fonts and runs it.
//
//	trainer [-steps N] -o weights.bin FOLDER...
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/lettering"
	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/train"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

const batch, passes = 4, 6

var (
	fontFile = regexp.MustCompile(`(?i)\.[ot]tf$`)
	// unfit names fonts of symbols, and those too thin to show at the size of a readout.
	unfit    = regexp.MustCompile(`(?i)symbol|D050|weather|math|thin|hair|(extra|ultra)-?light|dseg.*light`)
	segments = regexp.MustCompile(`(?i)dseg`)
)

func main() {
	steps := flag.Int("steps", 9000, "steps of training")
	out := flag.String("o", "weights.bin", "the `file` to write")
	flag.Parse()
	if err := run(flag.Args(), *steps, *out); err != nil {
		log.Fatal(err)
	}
}

func run(folders []string, steps int, out string) error {
	var families [][]*lettering.Face
	for _, folder := range folders {
		faces, err := loadFaces(folder)
		if err != nil {
			return err
		}
		if len(faces) > 0 {
			families = append(families, faces)
		}
	}
	if len(families) == 0 {
		return errors.New("name folders that hold fonts")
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

// loadFaces returns the fonts under a folder. It reports and passes over those that it cannot use.
func loadFaces(folder string) (faces []*lettering.Face, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !fontFile.MatchString(path) || unfit.MatchString(entry.Name()) {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if face, err := lettering.ParseFace(data); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", path, err)
		} else {
			face.DigitsOnly = segments.MatchString(entry.Name())
			faces = append(faces, face)
		}
		return nil
	})
	return faces, err
}
