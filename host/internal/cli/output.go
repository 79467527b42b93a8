package cli

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// checkOutput refuses a path for an output if writing there would destroy something else: a
// file that the config names, another input, or a file that is not of the output's media type.
func checkOutput(path, mediaType string, cfg *config.Config, inputs ...string) error {
	const hint = "name another file"
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil // nothing is lost, and writing reports any fault
	}
	inputs = append(inputs, cfg.Name(), string(cfg.Looks))
	for _, section := range []config.Section{cfg.Game, cfg.Solver, cfg.Display} {
		file, _ := section.File() // a path that is wrong is no input
		inputs = append(inputs, file)
	}
	for _, button := range cfg.Buttons {
		inputs = append(inputs, string(button.Picture))
	}
	for _, input := range inputs {
		if other, err := os.Stat(input); err == nil && os.SameFile(info, other) {
			return problem.New(hint, "%s is an input of this command, and would be overwritten", path)
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 512))
	if err == nil && !strings.HasPrefix(http.DetectContentType(head), mediaType) {
		return problem.New(hint, "%s exists and is not of type %s, so it is left as it is", path, mediaType)
	}
	return err
}

// checkOutputFlag is checkOutput for the value of a flag.
func checkOutputFlag(flag, path, mediaType string, cfg *config.Config, inputs ...string) error {
	if err := checkOutput(path, mediaType, cfg, inputs...); err != nil {
		return usageError{problem.Under(flag, err)}
	}
	return nil
}

// annotate writes a picture with a reading drawn on it, unless path is empty.
func annotate(path string, picture *image.RGBA, layout vision.Layout, reading vision.Reading, kinds []sdk.Kind, doubtful ...sdk.Cell) error {
	if path == "" {
		return nil
	}
	var data bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, vision.Annotate(picture, layout, reading, kinds, doubtful...)); err != nil {
		return err
	}
	return files.Write(path, data.Bytes())
}
