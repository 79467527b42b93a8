package config

import (
	"fmt"
	"image"
	"image/color"
	"regexp"
	"slices"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

// maxKinds is the number of letters that kinds go by.
const maxKinds = 26

// A Palette lists the kinds of piece in the order of the file.
type Palette []Swatch

// A Swatch is the name and the colour of one kind.
type Swatch struct {
	Name  string
	Color color.RGBA
}

var hexColour = regexp.MustCompile(`^(?:#|0[xX])?([[:xdigit:]]{6}|[[:xdigit:]]{3})$`)

func paletteForm() settings.Form {
	colour := settings.Schema{AnyOf: []settings.Schema{
		{Type: "string", Pattern: `^(#|0[xX])?([0-9a-fA-F]{3}){1,2}$`},
		{Type: "array", Items: &settings.Schema{Type: "integer", Minimum: new(0.0), Maximum: new(255.0)}},
	}}
	return settings.Form{Decode: decodePalette, Schema: settings.Schema{Type: []string{"object", "null"}, Additional: colour}}
}

func decodePalette(node *yaml.Node, _ string) (any, error) {
	var palette Palette
	if node.Kind != yaml.MappingNode && !settings.IsNull(node) {
		return nil, problem.New(`write palette: {red: "#c0392b", blue: [0, 0, 255]}`, "wants names with colours, not %s", settings.Describe(node))
	}
	if len(node.Content) > 2*maxKinds {
		return nil, problem.New("", "has more than %d kinds", maxKinds)
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		name := node.Content[i].Value
		c, err := decodeColour(node.Content[i+1])
		if err != nil {
			return nil, problem.Under(name, err)
		}
		if strings.TrimSpace(name) == "" {
			return nil, problem.New("", "a kind has no name")
		}
		if j := slices.IndexFunc(palette, func(s Swatch) bool { return s.Name == name || s.Color == c }); j >= 0 {
			if palette[j].Name == name {
				return nil, &problem.Error{Key: name, Message: "is given twice", Hint: "remove one of the two"}
			}
			return nil, problem.Under(name, problem.New("give each kind a colour of its own", "has the same colour as %s", palette[j].Name))
		}
		palette = append(palette, Swatch{Name: name, Color: c})
	}
	return palette, nil
}

func decodeColour(node *yaml.Node) (color.RGBA, error) {
	const hint = `write "#c0392b", in quotes, or [192, 57, 43]`
	if node.Kind == yaml.SequenceNode && len(node.Content) == 3 {
		var rgb []uint8
		if err := (settings.Codec{}).Decode(node, &rgb); err != nil {
			return color.RGBA{}, err
		}
		return color.RGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 0xff}, nil
	}
	m := hexColour.FindStringSubmatch(strings.TrimSpace(node.Value))
	if m == nil {
		return color.RGBA{}, problem.New(hint, "wants a colour, not %s", settings.Describe(node))
	}
	c, err := colorful.Hex("#" + m[1])
	r, g, b := c.RGB255()
	return color.RGBA{R: r, G: g, B: b, A: 0xff}, err
}

// Hex returns a colour as a config writes it.
func Hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func pointForm() settings.Form {
	return settings.Form{
		Schema: settings.Schema{Type: "array", Items: &settings.Schema{Type: "integer"}},
		Decode: func(node *yaml.Node, _ string) (any, error) {
			if node.Kind != yaml.SequenceNode || len(node.Content) != 2 {
				return nil, problem.New("write [400, 30]", "wants [x, y], not %s", settings.Describe(node))
			}
			var xy []int32
			if err := (settings.Codec{}).Decode(node, &xy); err != nil {
				return nil, err
			}
			return image.Pt(int(xy[0]), int(xy[1])), nil
		},
	}
}

// A Chord is a key with its modifiers, in the form that a display takes. Empty is none.
type Chord string

// UnmarshalText reads a chord in any spelling, or "none".
func (c *Chord) UnmarshalText(text []byte) error {
	if strings.EqualFold(string(text), "none") {
		*c = ""
		return nil
	}
	parsed, err := chord.Parse(string(text))
	if err == nil {
		*c = Chord(parsed.String())
	}
	return err
}

// A Pattern matches window titles. Its Regexp is nil if the config has none.
type Pattern struct{ Regexp *regexp.Regexp }

// UnmarshalText compiles the pattern.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		return nil
	}
	if p.Regexp, err = regexp.Compile(string(text)); err != nil {
		return problem.New(fmt.Sprintf("to match that very text, write '%s'", regexp.QuoteMeta(string(text))), "%v", err)
	}
	return nil
}

// String returns the pattern as it was typed.
func (p Pattern) String() string {
	if p.Regexp == nil {
		return ""
	}
	return p.Regexp.String()
}
