package desktop

import (
	"errors"
	"image"
	"image/color"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kbinani/screenshot"

	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
	"github.com/gridpilot/gridpilot/sdk"
)

func start(t testing.TB, server xvfb.Options, options Options) (*xvfb.Server, Desktop) {
	t.Helper()
	x := xvfb.Start(t, server)
	x.Enter()
	return x, mustOpen(t, options)
}

func TestCapture(t *testing.T) {
	orange := color.RGBA{R: 255, G: 130, B: 8, A: 255}
	for name, c := range map[string]struct {
		server  xvfb.Options
		options Options
		pixel   uint32
	}{
		"shared memory":    {pixel: 0xff8208},
		"no shared memory": {pixel: 0xff8208, server: xvfb.Options{Args: []string{"-extension", "MIT-SHM"}}},
		"portable":         {pixel: 0xff8208, options: Options{Portable: true}},
		"16 bits":          {pixel: 31<<11 | 32<<5 | 1, server: xvfb.Options{Depth: 16}},
		"30 bits":          {pixel: 1023<<20 | 522<<10 | 32, server: xvfb.Options{Depth: 30}},
	} {
		t.Run(name, func(t *testing.T) {
			c.server.Bare = true
			x, d := start(t, c.server, c.options)
			pane := image.Rect(101, 50, 134, 71)
			x.OpenPane(xvfb.PaneOptions{Content: pane, Pixel: c.pixel})
			for _, r := range []image.Rectangle{pane.Inset(-1), pane.Inset(-40), pane} { // the segment grows, and is used again
				picture, err := d.Capture(t.Context(), r)
				must(t, err)
				if picture.Rect != r {
					t.Fatalf("bounds %v, want %v", picture.Rect, r)
				}
				for i := range r.Dx() * r.Dy() {
					p := r.Min.Add(image.Pt(i%r.Dx(), i/r.Dx()))
					if got := picture.RGBAAt(p.X, p.Y); (got == orange) != p.In(pane) || got.A != 255 {
						t.Fatalf("the pixel at %v of %v is %v", p, r, got)
					}
				}
			}
		})
	}
}

func TestOffScreenIsAnError(t *testing.T) {
	_, d := start(t, xvfb.Options{Bare: true, Size: image.Pt(320, 200)}, Options{})
	for _, r := range []image.Rectangle{image.Rect(300, 0, 321, 10), image.Rect(-1, 0, 5, 5), {}, image.Rect(0, 0, 1<<40, 1<<40)} {
		if _, err := d.Capture(t.Context(), r); !errors.Is(err, sdk.ErrAway) {
			t.Errorf("capture of %v: %v", r, err)
		}
	}
	for _, p := range []image.Point{{320, 5}, {5, -1}, {65536 + 5, 5}} {
		if err := d.MoveTo(t.Context(), p); !errors.Is(err, sdk.ErrAway) {
			t.Errorf("move to %v: %v", p, err)
		}
	}
}

func TestPrimaryMonitorOnTheRight(t *testing.T) {
	x, kept := start(t, xvfb.Options{Bare: true, Size: image.Pt(800, 300)}, Options{})
	x.Run("xrandr", "--setmonitor", "left", "400/100x200/50+0+0", "none")
	x.Run("xrandr", "--setmonitor", "*right", "400/100x300/75+400+0", "screen")
	monitors, err := kept.Monitors(t.Context())
	must(t, err)
	if want := []image.Rectangle{image.Rect(400, 0, 800, 300), image.Rect(0, 0, 400, 200)}; !slices.Equal(monitors, want) {
		t.Fatalf("monitors %v, want %v", monitors, want)
	}
	pane := x.OpenPane(xvfb.PaneOptions{Content: image.Rect(50, 50, 60, 60), Pixel: 0x00ff00})
	for _, d := range []Desktop{kept, mustOpen(t, Options{Portable: true})} {
		picture, err := d.Capture(t.Context(), image.Rect(0, 0, 800, 300))
		must(t, err)
		if got := picture.RGBAAt(55, 55); got.G != 255 {
			t.Errorf("the pane's pixel is %v", got)
		}
	}
	click(t, kept, pane, image.Pt(55, 55))
	if err := kept.MoveTo(t.Context(), image.Pt(100, 250)); !errors.Is(err, sdk.ErrAway) {
		t.Errorf("a move into the gap under the left monitor gave %v", err)
	}
}

func TestSegmentIsPrivateAndCannotLeak(t *testing.T) {
	_, d := start(t, xvfb.Options{Bare: true}, Options{})
	const size = "4036"
	_, err := d.Capture(t.Context(), image.Rect(0, 0, 1009, 1))
	must(t, err)
	table, err := os.ReadFile("/proc/sysvipc/shm")
	must(t, err)
	var modes []string
	for line := range strings.Lines(string(table)) {
		if f := strings.Fields(line); f[3] == size && f[4] == strconv.Itoa(os.Getpid()) {
			modes = append(modes, f[2])
		}
	}
	if !slices.Equal(modes, []string{"1600"}) { // 1000 marks it for removal
		t.Errorf("our segments have the modes %v", modes)
	}
}

func BenchmarkCapture(b *testing.B) {
	_, d := start(b, xvfb.Options{Bare: true}, Options{})
	board := image.Rect(100, 100, 804, 804)
	kept := image.NewRGBA(board)
	for _, c := range []struct {
		name    string
		capture func() error
	}{
		{"screenshot.CaptureRect", func() error { _, err := screenshot.CaptureRect(board); return err }},
		{"Capture", func() error { _, err := d.Capture(b.Context(), board); return err }},
		{"CaptureInto", func() error { return d.CaptureInto(b.Context(), kept) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(b, c.capture())
			}
		})
	}
}
