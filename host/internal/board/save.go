package board

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// Findings are what to write into a config. Zero fields are left as they are.
type Findings struct {
	// Window is a title pattern.
	Window string
	// Layout counts from the window's content if the config has a window afterwards.
	Layout vision.Layout
	Model  *vision.Model
	// Readouts, unless nil, replace the config's, and count as Layout does.
	Readouts config.Regions
	// Origin is the corner of the content of the window that Window names, on the screen. The
	// config's readouts, which counted from the screen until now, are moved by it.
	Origin image.Point
}

// Save writes findings into the config and its looks file, both or neither, and returns the path
// of the looks file. A window, region, rows or columns that came from --set or a variable are
// written too, since the rest was found under them.
func Save(cfg *config.Config, found Findings) (looks string, err error) {
	changes := append(placeChanges(cfg, found), readoutChanges(cfg, found)...)
	if found.Model == nil {
		return string(cfg.Looks), config.Edit(cfg.Name(), changes...)
	}
	var palette config.Palette
	for _, swatch := range found.Model.Palette() {
		palette = append(palette, config.Swatch(swatch))
	}
	if !slices.Equal(palette, cfg.Palette) || cfg.OverriddenBy("palette") != "" {
		changes = append(changes, config.Change{Key: "palette", Value: palette})
	}
	data, err := found.Model.Encode()
	if err != nil {
		return "", err
	}
	looks = looksPath(cfg, data)
	if looks != string(cfg.Looks) || cfg.OverriddenBy("looks") != "" {
		name, err := filepath.Rel(filepath.Dir(cfg.File()), looks)
		if err != nil {
			name = looks // it is on another drive
		}
		changes = append(changes, config.Change{Key: "looks", Value: filepath.ToSlash(name)})
	}
	old, missing := os.ReadFile(looks)
	if bytes.Equal(old, data) {
		return looks, config.Edit(cfg.Name(), changes...)
	}
	if err := files.Write(looks, data); err != nil {
		return "", err
	}
	if err = config.Edit(cfg.Name(), changes...); err != nil && missing != nil {
		err = errors.Join(err, os.Remove(looks))
	} else if err != nil {
		err = errors.Join(err, files.Write(looks, old))
	}
	return looks, err
}

// placeChanges lists what the file lacks of where the board is.
func placeChanges(cfg *config.Config, found Findings) (changes []config.Change) {
	if found.Layout.Rows == 0 {
		return nil
	}
	set := func(key string, value any, differs bool) {
		if differs || cfg.OverriddenBy(key) != "" {
			changes = append(changes, config.Change{Key: key, Value: value})
		}
	}
	window := cmp.Or(found.Window, cfg.Display.Window.String())
	if window != "" {
		set("display.window", window, found.Window != "")
	}
	// With the file's window overridden by none, a region counts from the wrong corner.
	if region := cmp.Or(found.Layout.Region, cfg.Board.Region.Rect()); !region.Empty() && (window != "" || !cfg.InFile("display.window")) {
		set("board.region", config.RegionOf(region), region != cfg.Board.Region.Rect())
	}
	set("board.rows", found.Layout.Rows, found.Layout.Rows != cfg.Board.Rows)
	set("board.cols", found.Layout.Cols, found.Layout.Cols != cfg.Board.Cols)
	return changes
}

func readoutChanges(cfg *config.Config, found Findings) []config.Change {
	old, regions := cfg.ReadoutRegions(), found.Readouts
	if regions == nil && found.Window != "" && cfg.Display.Window.Regexp == nil {
		regions = old.Add(found.Origin.Mul(-1))
	}
	// As for the board, they count from the wrong corner if the file's window is overridden by none.
	astray := found.Window == "" && cfg.Display.Window.Regexp == nil && cfg.InFile("display.window")
	if regions == nil || astray || maps.Equal(regions, old) && cfg.OverriddenBy("readouts") == "" {
		return nil
	}
	return []config.Change{{Key: "readouts", Value: regions}}
}

// looksPath returns where to keep a looks file with this content: in the one that the config
// names, unless that would destroy what is not the config's alone, and else in a new one beside it.
func looksPath(cfg *config.Config, data []byte) string {
	if named := string(cfg.Looks); named != "" {
		old, err := os.ReadFile(named)
		if errors.Is(err, os.ErrNotExist) || bytes.Equal(old, data) || ownsLooks(cfg) {
			return named
		}
	}
	return freePath(cfg, "", ".looks.json")
}

// freePath returns the path of no file yet, beside the config and named after it.
func freePath(cfg *config.Config, infix, extension string) string {
	stem := strings.TrimSuffix(cfg.File(), filepath.Ext(cfg.File())) + infix
	for n, path := 2, stem+extension; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// ownsLooks reports whether the file that the config names is a looks file, lies in or below the
// config's folder, and is named by no other YAML file in either's folder, as a copy would name it.
func ownsLooks(cfg *config.Config) bool {
	looks, home := string(cfg.Looks), filepath.Dir(cfg.File())
	target, _ := filepath.EvalSymlinks(looks) // if this fails, so does reading it
	below, _ := filepath.Rel(home, target)
	if _, err := readLooks(looks); err != nil || !filepath.IsLocal(below) {
		return false
	}
	own, _ := os.Stat(cfg.File())
	for _, dir := range slices.Compact([]string{home, filepath.Dir(target)}) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path, name := filepath.Join(dir, entry.Name()), strings.ToLower(entry.Name())
			if !strings.Contains(name, ".yaml") && !strings.Contains(name, ".yml") || strings.Contains(name, ".yaml.sw") || strings.HasSuffix(name, "~") {
				continue // an editor's own copy is no config
			}
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !os.SameFile(info, own) {
				if text, _ := files.ReadText(path, config.MaxSize); bytes.Contains(text, []byte(filepath.Base(target))) {
					return false
				}
			}
		}
	}
	return true
}
