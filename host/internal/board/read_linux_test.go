package board

import (
	"fmt"
	"image"
	"log/slog"
	"os"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/kbinani/screenshot"

	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop"
)

// BenchmarkCaptureAndRead reads a real KDiamond board of 704×704.
func BenchmarkCaptureAndRead(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	x := xvfb.Start(b, xvfb.Options{})
	x.Enter()
	kdiamond.Start(b, x, kdiamond.Options{Level: "Medium", Untimed: true, Content: image.Rect(100, 60, 900, 960)})
	screen, err := desktop.Open(b.Context(), desktop.Options{})
	must(err)
	defer screen.Close()
	e, err := NewTracker(screen, Calibration{Window: regexp.MustCompile(kdiamond.Title)},
		Options{Looks: screentest.Looks, Config: screentest.Config(b, ""), Log: slog.New(slog.DiscardHandler)})
	must(err)
	_, err = e.Await(b.Context(), sdk.Wait{}, nil)
	must(err)
	layout, _ := e.Calibration()

	// Processor time, ours and the X server's, says more than the clock on a busy machine.
	used := func() time.Duration {
		var ours syscall.Rusage
		must(syscall.Getrusage(syscall.RUSAGE_SELF, &ours))
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", x.Process.Cmd.Process.Pid))
		must(err)
		var server int64
		_, err = fmt.Sscan(string(stat), &server)
		must(err)
		return time.Duration(ours.Utime.Nano() + ours.Stime.Nano() + server)
	}
	report := func(b *testing.B, before time.Duration) {
		b.ReportMetric((used()-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
	}
	b.Run("screenshot.CaptureRect alone", func(b *testing.B) {
		defer report(b, used())
		for b.Loop() {
			_, err := screenshot.CaptureRect(layout.Region)
			must(err)
		}
	})
	for name, step := range map[string]int{"still": 0, "shifted by a row": layout.Region.Dy() / layout.Rows} {
		b.Run(name, func(b *testing.B) {
			defer report(b, used())
			for at, step := layout, step; b.Loop(); step = -step {
				at.Region = at.Region.Add(image.Pt(0, step))
				if e.last.Picture != nil {
					e.last.Picture.Rect = at.Region // so that it is used again, as in play
				}
				must(e.read(b.Context(), at))
			}
		})
	}
}
