package board

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision/button"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// A Button is one of the config's, with its picture read.
type Button struct {
	// Name is that of its file.
	Name  string
	Means sdk.Result

	template *button.Template
	// size and fingerprint are those of the picture.
	size        image.Point
	fingerprint uint64
}

// equal reports whether two buttons have the same name, meaning and picture.
func (b Button) equal(other Button) bool {
	return b.Name == other.Name && b.Means == other.Means && b.size == other.size && b.fingerprint == other.fingerprint
}

// LoadButtons reads the pictures of a config's buttons.
func LoadButtons(cfg *config.Config) (buttons []Button, err error) {
	for i, b := range cfg.Buttons {
		var template *button.Template
		picture, err := display.OpenPicture(string(b.Picture))
		if errors.Is(err, os.ErrNotExist) {
			err = problem.New("a path counts from the config's folder", "%s does not exist", b.Picture)
		} else if err == nil {
			template, err = button.New(picture.Image)
		}
		if err != nil {
			return nil, cfg.Fault(problem.Under(problem.Item("buttons", i)+".picture", err))
		}
		buttons = append(buttons, Button{
			Name: filepath.Base(string(b.Picture)), Means: b.Means, template: template,
			size: picture.Image.Rect.Size(), fingerprint: maphash.Bytes(fingerprintSeed, picture.Image.Pix),
		})
	}
	return buttons, nil
}

var buttonName = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{N}_-]{0,39}$`)

// SaveButton writes a picture into a new file beside the config, and adds it to the buttons. Both
// happen or neither, and it returns the file's path. window is the pattern to give display.window,
// or empty to leave that as it is.
func SaveButton(cfg *config.Config, name string, means sdk.Result, picture *image.RGBA, window string) (path string, err error) {
	switch by := cfg.OverriddenBy("buttons"); {
	case by != "":
		return "", problem.New("add the button there", "%s overrides the file's buttons", by)
	case len(cfg.Buttons) == config.MaxButtons:
		return "", problem.New("remove one", "there are %d buttons already", config.MaxButtons)
	case !buttonName.MatchString(name):
		return "", problem.New("use up to 40 letters, digits, - and _", "%.50q cannot name a button", name)
	case means != "" && means != sdk.Won && means != sdk.Lost:
		return "", problem.New("", "a button means won, lost or nothing, not %.20q", means)
	}
	if _, err := button.New(picture); err != nil {
		return "", err
	}
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		return "", err
	}
	path = freePath(cfg, "."+name, ".png")
	if err := files.Write(path, data.Bytes()); err != nil {
		return "", err
	}
	// The config's paths count from its name, which may be a link in another folder.
	written := filepath.Base(path)
	if _, err := os.Stat(filepath.Join(cfg.Dir(), written)); err != nil {
		written = filepath.ToSlash(path)
	}
	changes := []config.Change{{Key: "buttons", Value: config.WithButton{Picture: sdk.Path(written), Means: means}}}
	if window != "" {
		changes = append(changes, config.Change{Key: "display.window", Value: window})
	}
	if err := config.Edit(cfg.Name(), changes...); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return path, nil
}

// RemoveButton takes the button with that file name off the config's list. Its picture stays.
func RemoveButton(cfg *config.Config, name string) error {
	for i, b := range cfg.Buttons {
		if filepath.Base(string(b.Picture)) == name && cfg.OverriddenBy("buttons") == "" {
			return config.Edit(cfg.Name(), config.Change{Key: "buttons", Value: config.WithoutButton(i)})
		}
	}
	return fmt.Errorf("the file has no button %.60q", name)
}
