// Package config reads the YAML file, with the user's defaults beneath it and overrides from the
// environment and the command line above, and writes calibration back into it.
// docs/configuration.md lists the keys.
package config

import (
	"cmp"
	"errors"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// Version is the newest version of the config format.
const Version = 1

// MaxSize bounds a config file, in bytes.
const MaxSize = 1 << 20

// A Config is the general keys of a config, decoded. It does not change once loaded.
type Config struct {
	Version    int                `yaml:"version" min:"1" doc:"version of the config format"`
	Game       Section            `yaml:"game" doc:"the game plugin"`
	Solver     Section            `yaml:"solver" doc:"the solver: a name, or use: with its settings"`
	Display    Section            `yaml:"display" doc:"where the pixels and the pointer are"`
	Board      Board              `yaml:"board" doc:"where the grid is; calibration finds what is left out"`
	Palette    Palette            `yaml:"palette" doc:"a name and a colour for each kind of piece"`
	Looks      sdk.Path           `yaml:"looks" doc:"the file of detail that calibration learnt"`
	Readouts   map[string]Readout `yaml:"readouts" doc:"numbers that the game shows, such as moves_left, by name"`
	Buttons    []Button           `yaml:"buttons" doc:"pictures that are clicked wherever they show in the game's window"`
	Delays     Delays             `yaml:"delays" doc:"the pace of play"`
	Limits     Limits             `yaml:"limits" doc:"when a run ends"`
	Stop       Stop               `yaml:"stop" doc:"how the person stops a run"`
	Seed       *uint64            `yaml:"seed" doc:"source of all randomness; by default new for each run"`
	Restart    []Step             `yaml:"restart" doc:"the steps that start a new game"`
	PluginDirs []sdk.Path         `yaml:"plugin_dirs" doc:"folders to search first for gridpilot-* binaries"`
	Log        sdk.Path           `yaml:"log" doc:"a file that also gets the log, capped at two times 5 MB"`

	doc   document
	extra []string
}

// Board is where the grid is. Zero values are unknown.
type Board struct {
	Region *Region `yaml:"region" doc:"in pixels, inside the window's content, else on the screen"`
	Rows   int     `yaml:"rows" min:"1" max:"128" doc:"number of rows"`
	Cols   int     `yaml:"cols" min:"1" max:"128" doc:"number of columns"`
}

// A Region is a rectangle of pixels.
type Region struct {
	X      int `yaml:"x" json:"x" min:"-65536" max:"65536" doc:"left edge"`
	Y      int `yaml:"y" json:"y" min:"-65536" max:"65536" doc:"top edge"`
	Width  int `yaml:"width" json:"width" min:"1" max:"16384" doc:"width"`
	Height int `yaml:"height" json:"height" min:"1" max:"16384" doc:"height"`
}

// RegionOf converts a rectangle.
func RegionOf(r image.Rectangle) *Region {
	return &Region{X: r.Min.X, Y: r.Min.Y, Width: r.Dx(), Height: r.Dy()}
}

// Rect returns the region as a rectangle, which is empty for a nil region.
func (r *Region) Rect() image.Rectangle {
	if r == nil {
		return image.Rectangle{}
	}
	return image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height)
}

// Delays is the pace of play.
type Delays struct {
	Press  time.Duration `yaml:"press" max:"10s" doc:"how long the button is held, and the pause around a press"`
	Step   time.Duration `yaml:"step" max:"10s" doc:"pause between the steps of a drag"`
	Settle time.Duration `yaml:"settle" max:"1m" doc:"how long the board must be still to be at rest"`
	Resume time.Duration `yaml:"resume" min:"50ms" max:"1h" doc:"how long the person's mouse must be still before play resumes"`
	Think  *sdk.Span     `yaml:"think" doc:"pause before each move, such as 300ms..1.8s"`
}

// Limits says when a run ends. Zero is no limit.
type Limits struct {
	Moves int           `yaml:"moves" min:"0" doc:"most moves; 0 is no limit"`
	Time  time.Duration `yaml:"time" doc:"longest run; 0 is no limit"`
	Lost  time.Duration `yaml:"lost" doc:"longest wait for a board that cannot be played; 0 is no limit"`
}

// Stop says how the person stops a run.
type Stop struct {
	Key    Chord `yaml:"key" doc:"the key that stops a run from any window, or none"`
	Corner bool  `yaml:"corner" doc:"whether moving the pointer into a corner of the screen stops a run"`
}

// A Step is one action of "restart". Exactly one field is set.
type Step struct {
	Key   Chord          `yaml:"key" doc:"a chord to press, such as ctrl+n"`
	Click *image.Point   `yaml:"click" doc:"[x, y] to click, counted like board.region"`
	Wait  *time.Duration `yaml:"wait" max:"10m" doc:"a pause"`
}

func defaults() *Config {
	return &Config{
		Version: Version,
		Delays:  Delays{Press: 20 * time.Millisecond, Step: 10 * time.Millisecond, Settle: 60 * time.Millisecond, Resume: 500 * time.Millisecond},
		Limits:  Limits{Lost: 10 * time.Minute},
		Stop:    Stop{Key: defaultStop(runtime.GOOS), Corner: true},
	}
}

// defaultStop returns the stop key of a config that names none.
func defaultStop(goos string) Chord {
	if goos == "darwin" { // where the key marked F8 plays music
		return "ctrl+alt+q"
	}
	return "f8"
}

func codec(dir string) settings.Codec {
	return settings.Codec{
		reflect.TypeFor[sdk.Path]():    settings.PathForm[sdk.Path](dir),
		reflect.TypeFor[Palette]():     paletteForm(),
		reflect.TypeFor[image.Point](): pointForm(),
		// Sections are read afterwards, each with the keys of its role.
		reflect.TypeFor[Section](): {Decode: func(*yaml.Node, string) (any, error) { return Section{}, nil }},
	}
}

// Schema describes the general keys. Those of the three sections are left empty.
func Schema() settings.Schema { return codec("").Schema(defaults()) }

// Load reads a config file, over the user's defaults. Each of sets is a key=value from the
// command line.
func Load(path string, sets []string) (*Config, error) {
	text, err := files.ReadText(path, MaxSize)
	if errors.Is(err, os.ErrNotExist) {
		return nil, invalid(problem.New(`"gridpilot init" writes a config to start from`, "%s: no such file", path))
	} else if err != nil {
		return nil, invalid(problem.From(err))
	}
	return LoadText(path, text, sets)
}

// LoadText is [Load] for a config that need not be a file. Errors show the name, and paths are
// relative to its folder.
func LoadText(name string, text []byte, sets []string) (*Config, error) {
	user, err := userDefaults()
	if err != nil {
		return nil, err
	}
	return parse(name, text, sets, user)
}

// Parse is [LoadText] without the user's defaults.
func Parse(name string, text []byte, sets []string) (*Config, error) {
	return parse(name, text, sets, nil)
}

func parse(name string, text []byte, sets []string, user []override) (*Config, error) {
	doc, err := newDocument(name, text)
	if err != nil {
		return nil, err
	}
	if doc, err = doc.withSets(sets); err != nil {
		return nil, err
	}
	doc.layers = newLayers(doc, user)
	general := Schema()
	if doc, err = doc.withLayers("", general.Keys()); err != nil {
		return nil, err
	}

	c := defaults()
	c.doc = doc
	root := doc.merged()
	own, others := split(root, general)
	if err := cmp.Or(checkVersion(root), checkQuotes(root), codec(doc.dir).Decode(own, c)); err != nil {
		return nil, c.Fault(err)
	}
	for i := 0; i < len(others.Content); i += 2 {
		name := others.Content[i].Value
		if containsFold(c.extra, name) {
			return nil, c.Fault(&problem.Error{Key: name, Message: "is given twice", Hint: "remove one of the two"})
		}
		c.extra = append(c.extra, name)
	}
	c.Looks = c.looksPath()
	if err := c.readSections(); err != nil {
		return nil, err
	}
	if err := c.validate(); err != nil {
		return nil, c.Fault(err)
	}
	return c, nil
}

// checkVersion comes first, since a newer format may have keys that this one lacks.
func checkVersion(root *yaml.Node) error {
	var version int
	if _, node := lookup(root, "version"); node != nil && node.Decode(&version) == nil && version > Version {
		return problem.Under("version", problem.New("upgrade gridpilot", "this gridpilot reads configs up to version %d, not %d", Version, version))
	}
	return nil
}

func (c *Config) readSections() (err error) {
	if c.Game, err = c.doc.section(GameRole, "game"); err != nil {
		return err
	}
	if c.Solver, err = c.doc.section(SolverRole, "solver"); err != nil {
		return err
	}
	c.Display, err = c.doc.section(DisplayRole, "display")
	return err
}

// Name returns the file's path as the user gave it.
func (c *Config) Name() string { return c.doc.name }

// File returns the absolute path of the file itself, with any links followed.
func (c *Config) File() string {
	path := filepath.Join(c.doc.dir, filepath.Base(c.doc.name))
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// looksPath counts the looks file from the config itself, so that it is found through any link
// to the config. One that exists only beside the link is taken from there.
func (c *Config) looksPath() sdk.Path {
	_, node := lookup(c.doc.merged(), "looks")
	if c.Looks == "" {
		return ""
	}
	own, _ := settings.Resolve(filepath.Dir(c.File()), node.Value) // decoding it has succeeded
	_, missing := os.Stat(own)
	if _, err := os.Stat(string(c.Looks)); missing != nil && err == nil {
		return c.Looks
	}
	return sdk.Path(own)
}

// RunSeed returns the config's seed, or else a new one that is short enough to type.
func (c *Config) RunSeed() uint64 {
	if c.Seed != nil {
		return *c.Seed
	}
	return rand.Uint64N(1e9)
}

// Dir returns the absolute folder that paths are relative to.
func (c *Config) Dir() string { return c.doc.dir }

// Extra returns the top-level keys that are not general ones. Each should be a game's section.
func (c *Config) Extra() []string { return c.extra }

// Fault returns err, whose key is counted from the top, as a [problem.ErrConfig] that says where it stands.
func (c *Config) Fault(err error) error { return c.doc.fault(err) }
