package plugin

import (
	"context"
	"os"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/plugin/remote"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop"
)

type desktopSettings struct {
	Capture string `yaml:"capture" enum:"native,portable" doc:"portable is slower, and worth a try if native capture fails"`
}

// Builtins lists the parts that are in the host itself.
func Builtins() []remote.Part {
	none := settings.Codec{}.Schema(&struct{}{})
	return []remote.Part{
		{Role: remote.Solver, Name: "command", About: "any program that answers positions on its standard streams", Schema: none, Time: time.Second},
		{Role: remote.Display, Name: "desktop", About: "the real screen and pointer", Schema: settings.Codec{}.Schema(&desktopSettings{Capture: "native"})},
		{Role: remote.Display, Name: "image", About: "a picture file that stands for the screen", Schema: none},
	}
}

// An opener opens a display whose settings are known to be good.
type opener func(context.Context) (display.Screen, error)

// OpenDisplay opens the config's display.
func (l *Loader) OpenDisplay(ctx context.Context, seed uint64) (display.Screen, error) {
	part, err := l.find(ctx, remote.Display, l.Config.Display, "desktop")
	if err != nil {
		return nil, err
	}
	if part.Binary.Path != "" {
		return l.superviseDisplay(ctx, part, seed)
	}
	open, err := l.builtinDisplay(part)
	if err != nil {
		return nil, err
	}
	return open(ctx)
}

// checkDisplay validates the display section, and opens nothing.
func (l *Loader) checkDisplay(ctx context.Context) error {
	part, err := l.find(ctx, remote.Display, l.Config.Display, "desktop")
	if err != nil {
		return err
	}
	if part.Binary.Path == "" {
		_, err = l.builtinDisplay(part)
	} else {
		_, err = l.validate(ctx, part, l.Config.Display)
	}
	return err
}

func (l *Loader) builtinDisplay(part remote.Part) (opener, error) {
	s, yaml, err := l.Config.Display.Settings(part.Schema)
	if err != nil {
		return nil, err
	}
	if part.Name == "image" {
		return l.pictureDisplay()
	}
	var chosen desktopSettings
	if err := sdk.DecodeSettings(&chosen, yaml, l.Config.Dir()); err != nil {
		return nil, s.Fault(err)
	}
	return func(ctx context.Context) (display.Screen, error) {
		return desktop.Open(ctx, desktop.Options{Portable: chosen.Capture == "portable"})
	}, nil
}

func (l *Loader) pictureDisplay() (opener, error) {
	s := l.Config.Display
	if s.Path == "" {
		return nil, s.Fault(problem.New("write {use: image, path: screen.png}", "the image display needs the path of a picture"))
	}
	path, err := s.File()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err != nil {
		return nil, s.Fault(problem.Under("path", problem.New("a path counts from the config's folder", "%v", err)))
	}
	return func(context.Context) (display.Screen, error) { return display.OpenPicture(path) }, nil
}
