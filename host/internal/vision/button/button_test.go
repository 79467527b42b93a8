package button_test

import (
	"flag"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/gridpilot/gridpilot/host/internal/vision/button"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

var (
	screens = flag.Int("screens", 20, "how many screens TestGeneratedButtons draws")
	first   = flag.Uint64("first", 0, "the seed of the first")
)

// A style is how one game draws its buttons.
type style struct {
	font                 *opentype.Font
	panel, face, ink     sketch.Paint
	width, height, round float64
	text, crop           float64
}

func styleOf(t testing.TB, d sketch.Dice) style {
	parsed, err := opentype.Parse([][]byte{gobold.TTF, goregular.TTF, gomono.TTF}[d.IntN(3)])
	if err != nil {
		t.Fatal(err)
	}
	s := style{font: parsed, panel: d.Colour(), face: d.Colour(), height: d.Between(30, 64)}
	s.ink = sketch.HSV(0, 0, 1)
	if s.ink.Gap(s.face) < s.face.Gap(sketch.HSV(0, 0, 0)) {
		s.ink = sketch.HSV(0, 0, 0.1)
	}
	s.width, s.round, s.text, s.crop = s.height*d.Between(3, 5), d.Between(0, 0.5), s.height*d.Between(0.4, 0.55), d.Between(-2, 8)
	return s
}

// draw puts a button on a panel, and returns what a person would crop.
func (s style) draw(c sketch.Canvas, label string, x, y, scale float64) image.Rectangle {
	w, h, round := s.width*scale, s.height*scale, s.round*s.height*scale
	area := image.Rect(int(x-w/2), int(y-h/2), int(x+w/2), int(y+h/2))
	c.Fill(area.Inset(-int(h)), s.panel)
	c.Shade(area.Inset(-2), func(px, py float64) (sketch.Paint, float64) {
		beyond := math.Hypot(max(math.Abs(px-x)-w/2+round, 0), max(math.Abs(py-y)-h/2+round, 0)) - round
		return s.face.Lit(0.2 * (y - py) / h), sketch.Inside(beyond-0.5, 1)
	})
	face, _ := opentype.NewFace(s.font, &opentype.FaceOptions{Size: s.text * scale, DPI: 72})
	ink := sketch.Canvas{RGBA: image.NewRGBA(image.Rect(0, 0, 1, 1))}
	ink.Fill(ink.Rect, s.ink)
	pen := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(ink.At(0, 0)), Face: face}
	pen.Dot = fixed.P(int(x)-pen.MeasureString(label).Round()/2, int(y+s.text*scale/3))
	pen.DrawString(label)
	return area.Inset(-int(s.crop * scale))
}

func (s style) template(t testing.TB, label string) *button.Template {
	c := sketch.Canvas{RGBA: image.NewRGBA(image.Rect(0, 0, 500, 300))}
	template, err := button.New(c.SubImage(s.draw(c, label, 250, 150, 1)).(*image.RGBA))
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func find(template *button.Template, picture *image.RGBA) (image.Rectangle, bool) {
	var scene button.Scene
	scene.Show(picture)
	return template.Find(&scene)
}

// Each screen has a button at a scale of its own. Then it has, in the very same place and style,
// one with another label, and then the right one behind a dimming pop-up.
func TestGeneratedButtons(t *testing.T) {
	pairs := [][2]string{{"Got it!", "Replay"}, {"Next", "Exit"}, {"Play", "Pay"}, {"Retry", "Reset"}, {"OK", "No"}, {"Start", "Store"}, {"Level 1", "Level 4"}}
	missed := 0
	for n := range uint64(*screens) {
		d := sketch.NewDice(*first + n)
		s, labels, scale := styleOf(t, d), pairs[d.IntN(len(pairs))], 1.0
		if d.Chance(0.7) {
			scale = math.Exp2(d.Between(-0.7, 1.1))
		}
		template, c := s.template(t, labels[0]), d.Desktop(1200, 800)
		x, y := d.Between(380, 820), d.Between(100, 700)
		want, shown := s.draw(c, labels[0], x, y, scale), c.RGBA
		if d.Chance(0.2) {
			shown = sketch.Compressed(shown, 90)
		}
		if got, ok := find(template, shown); !ok {
			missed++
			t.Logf("seed %d: %q is not found at scale %.2f, with text of %.0f px", *first+n, labels[0], scale, s.text*scale)
		} else if slack := want.Dy() / 4; !got.In(want.Inset(-slack)) || !want.In(got.Inset(-slack)) {
			t.Errorf("seed %d: %q is found at %v, want %v", *first+n, labels[0], got, want)
		}
		if _, ok := find(template, sketch.Lit(c.RGBA, 0.5, 0.5, 0.5)); ok {
			t.Errorf("seed %d: a dimmed %q is found", *first+n, labels[0])
		}
		s.draw(c, labels[1], x, y, scale)
		if _, ok := find(template, c.RGBA); ok {
			t.Errorf("seed %d: %q is taken for %q at scale %.2f, with text of %.0f px", *first+n, labels[1], labels[0], scale, s.text*scale)
		}
	}
	t.Logf("%d of %d found", *screens-missed, *screens)
	if missed > *screens/20 {
		t.Errorf("%d of %d buttons are not found", missed, *screens)
	}
}

func TestTheRightOneOfARowIsFound(t *testing.T) {
	d := sketch.NewDice(1)
	s, c := styleOf(t, d), d.Desktop(1000, 1400)
	c.Rect = c.Rect.Add(image.Pt(-300, 200)) // as on a second monitor
	var want image.Rectangle
	for i, label := range []string{"Menu", "Shop", "Replay", "Next", "Exit", "Help"} {
		if at := s.draw(c, label, 200, 350+220*float64(i), 1); label == "Next" {
			want = at
		}
	}
	var scene button.Scene
	scene.Show(c.RGBA)
	template := s.template(t, "Next")
	got, ok := template.Find(&scene)
	if !ok || !got.In(want.Inset(-2)) {
		t.Fatalf("found %v, %v; want %v", got, ok, want)
	}
	if again, ok := template.FindAt(&scene, got.Add(image.Pt(2, -1))); !ok || !again.In(want.Inset(-2)) {
		t.Errorf("looking again found %v, %v; want %v", again, ok, want)
	}
	for _, elsewhere := range []image.Rectangle{got.Add(image.Pt(0, 220)), got.Add(image.Pt(5000, 0))} {
		if at, ok := template.FindAt(&scene, elsewhere); ok {
			t.Errorf("looking at %v found %v", elsewhere, at)
		}
	}
}

func TestATransparentBorderIsNoPartOfAButton(t *testing.T) {
	d := sketch.NewDice(2)
	s, c := styleOf(t, d), d.Desktop(800, 600)
	at := s.draw(c, "Next", 400, 300, 1)
	padded := image.NewRGBA(at.Inset(-40))
	draw.Draw(padded, at, c, at.Min, draw.Src)
	template, err := button.New(padded)
	if err != nil {
		t.Fatal(err)
	}
	if got, ok := find(template, c.RGBA); !ok || !got.In(at.Inset(-2)) {
		t.Errorf("found %v, %v; want %v", got, ok, at)
	}
	if _, ok := find(template, image.NewRGBA(image.Rect(0, 0, 3, 0))); ok {
		t.Error("it is found in an empty picture")
	}
}

func TestPicturesThatTellNothingAreRefused(t *testing.T) {
	flat := func(w, h int) *image.RGBA {
		picture := image.NewRGBA(image.Rect(0, 0, w, h))
		draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{40, 160, 90, 255}), image.Point{}, draw.Src)
		return picture
	}
	holed := flat(80, 40)
	draw.Draw(holed, image.Rect(30, 15, 50, 25), image.Transparent, image.Point{}, draw.Src)
	for want, picture := range map[string]*image.RGBA{"no text or sign": flat(80, 40), "80×8": flat(80, 8), "3000×40": flat(3000, 40), "transparent": holed} {
		if _, err := button.New(picture); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func BenchmarkFindNothing(b *testing.B) {
	d := sketch.NewDice(3)
	template, c := styleOf(b, d).template(b, "Next"), d.Desktop(1280, 900)
	var scene button.Scene
	for b.Loop() {
		scene.Show(c.RGBA)
		template.Find(&scene)
	}
}
