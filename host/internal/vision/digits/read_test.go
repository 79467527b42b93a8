package digits_test

import (
	"flag"
	"image"
	"math"
	"testing"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
	"github.com/gridpilot/gridpilot/host/internal/vision/digits/lettering"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

var (
	generated = flag.Int("numbers", 120, "how many generated numbers to read")
	firstSeed = flag.Uint64("numbers.seed", 1, "the seed of the first")
)

var untaught *digits.Font

// face parses one of the Go fonts, which the net is not trained on.
func face(t testing.TB, ttf []byte) *lettering.Face {
	t.Helper()
	f, err := lettering.ParseFace(ttf)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// A panel shows texts in white on blue, 20 pixels high.
type panel struct{ style lettering.Style }

func newPanel(t testing.TB) panel {
	return panel{lettering.Style{Face: face(t, gobold.TTF), Stretch: 1, Tracking: 0.05, Top: sketch.White, Bottom: sketch.White, Sharpness: 1}}
}

// region is where a panel is in its picture.
var region = image.Rect(100, 50, 280, 94)

// show writes a text in the middle of the region.
func (p panel) show(text string) *image.RGBA {
	c := sketch.Canvas{RGBA: image.NewRGBA(region.Inset(-30))}
	c.Fill(c.Rect, sketch.HSV(220, 0.7, 0.5))
	_, width := p.style.Set(text, 0, 20)
	chars, _ := p.style.Set(text, 190-width/2, 20)
	p.style.Write(sketch.NewDice(1), c, chars, 72, 20)
	return c.RGBA
}

// say returns a reading as text, which is empty if it is unknown.
func say(number sdk.Readout, ok bool) string {
	if !ok {
		return ""
	}
	return number.String()
}

func TestReadsWhatGamesShow(t *testing.T) {
	p := newPanel(t)
	for text, want := range map[string]string{
		"0": "0", "3,735,570": "3735570", "12 345": "12345", "7/24": "7/24", "1:05": "65", "55s": "55", "Score: 120": "120", "-3": "-3",
		"": "", "Paused": "", "12     34": "", "1.5": "", "12K": "",
	} {
		if got := say(untaught.Read(p.show(text), region)); got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestACutNumberIsUnknown(t *testing.T) {
	picture := newPanel(t).show("8438")
	for inset := range 30 {
		for _, cut := range []image.Rectangle{image.Rect(140+2*inset, 50, 280, 94), image.Rect(100, 50, 240-2*inset, 94), image.Rect(100, 50+inset, 280, 94)} {
			if got := say(untaught.Read(picture, cut)); got != "" && got != "8438" {
				t.Errorf("%v reads as %s", cut, got)
			}
		}
	}
	if got := say(untaught.Read(picture, region.Add(image.Pt(40, 0)))); got != "" {
		t.Errorf("a region that leaves the picture reads as %s", got)
	}
}

func TestGeneratedNumbers(t *testing.T) {
	faces := []*lettering.Face{face(t, goregular.TTF), face(t, gobold.TTF), face(t, gobolditalic.TTF), face(t, gomono.TTF)}
	right, wrong := 0, 0
	for i := range *generated {
		d := sketch.NewDice(*firstSeed + uint64(i))
		ground := lettering.Paint(d)
		text, value, total := lettering.Number(d)
		text = lettering.Labelled(d, text)
		picture := lettering.NewStyle(d, faces[i%len(faces)], ground).Readout(d, ground, text, 9*math.Exp2(d.Between(0, 2)))
		if got, ok := untaught.Read(picture, picture.Rect); ok && got == (sdk.Readout{Value: value, Total: total}) {
			right++
		} else if ok {
			wrong++
			t.Logf("seed %d: %q reads as %v", *firstSeed+uint64(i), text, got)
		}
	}
	t.Logf("of %d, %d are right, %d unknown and %d wrong", *generated, right, *generated-right-wrong, wrong)
	if 100*right < 85**generated || 200*wrong > *generated {
		t.Fail()
	}
}

func TestAReaderFollowsItsNumber(t *testing.T) {
	p := newPanel(t)
	var r digits.Reader
	for _, text := range []string{"9", "9", "10", "", "", "1204"} {
		if got := say(r.Read(nil, p.show(text), region)); got != text {
			t.Errorf("%q reads as %q", text, got)
		}
	}
	if got := say(r.Read(nil, p.show("77"), region.Add(image.Pt(0, 10)))); got != "77" {
		t.Errorf("on another line, 77 reads as %q", got)
	}
}

func BenchmarkRead(b *testing.B) {
	p := newPanel(b)
	pictures := []*image.RGBA{p.show("12,480"), p.show("12,930")}
	for _, c := range []struct {
		name           string
		again, changes int
	}{{"first", 0, 1}, {"changed", 1, 1}, {"unchanged", 1, 0}} {
		b.Run(c.name, func(b *testing.B) {
			r := new(digits.Reader)
			for i := 0; b.Loop(); i += c.changes {
				if c.again == 0 {
					r = new(digits.Reader)
				}
				if _, ok := r.Read(nil, pictures[i%2], region); !ok {
					b.Fatal("it is not read")
				}
			}
		})
	}
}
