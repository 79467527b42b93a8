package record

import (
	"bytes"
	"image"
	"image/png"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
)

// A reported is a run with a reporter. Its fields are valid after [reported.tell].
type reported struct {
	*Reporter
	path string
	said []string
}

func startReport(limit int64) *reported {
	r := &reported{}
	r.Reporter = NewReporter(ReportOptions{
		Limit: limit, Log: slog.New(slog.DiscardHandler),
		OnBegin: func(path string) { r.path = path }, Say: func(text string) { r.said = append(r.said, text) },
	})
	return r
}

// tell waits until the reporter has dealt with each event.
func (r *reported) tell(events ...session.Event) {
	for _, event := range events {
		r.Watch(event)
		synctest.Wait()
	}
}

func (r *reported) page() string { return string(must(os.ReadFile(r.path))) }

func (r *reported) screens() []string {
	return must(filepath.Glob(filepath.Join(filepath.Dir(r.path), "*.png")))
}

func inDataFolder(t *testing.T, test func(t *testing.T)) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	synctest.Test(t, test)
}

var window = image.Rect(10, 20, 130, 110)

func TestARunThatNeverEndsHasARecentReport(t *testing.T) {
	inDataFolder(t, func(t *testing.T) {
		r := startReport(1e6)
		defer r.Close(nil)
		r.tell(session.GameOver{Game: session.Game{Number: 1, Result: sdk.Lost}, Picture: noise(window, 1)},
			session.Waiting{Reason: `the window "Private mail" covers the board`})
		time.Sleep(refreshTime)
		synctest.Wait()
		if page := r.page(); !strings.Contains(page, "Game 1 lost") || !strings.Contains(page, "covers the board") || strings.Contains(page, "Private") {
			t.Error(page)
		}
	})
}

func TestOnlyARunOnAScreenLeavesAReport(t *testing.T) {
	inDataFolder(t, func(t *testing.T) {
		arena, refused := startReport(1e6), startReport(1e6)
		arena.tell(session.Counted{Moves: 1})
		refused.tell(session.Waiting{Reason: "no board is in sight"})
		paths := arena.Close(&session.Summary{}) + refused.Close(nil)
		if left := must(os.ReadDir(filepath.Dir(filepath.Dir(refused.path)))); paths != "" || len(left) > 0 {
			t.Errorf("got %q, and %v is left", paths, left)
		}
		if startReport(1e6).Close(&session.Summary{Games: []session.Game{}}) == "" {
			t.Error("a run that was stopped before its first frame has none")
		}
	})
}

func TestUnknownScreensAreKeptWithoutLossAndWithinBounds(t *testing.T) {
	for limit, most := range map[int64]int{200e6: maxScreens, 1e6: maxScreens - 1} {
		inDataFolder(t, func(t *testing.T) {
			r := startReport(limit)
			const screens = 3 * maxScreens
			for i := range uint64(screens) {
				r.tell(session.UnknownScreen{Picture: noise(window, i)},
					session.GameOver{Game: session.Game{Number: int(i) + 1, Result: sdk.Won}, Picture: noise(window, i)})
			}
			r.Close(&session.Summary{})
			kept := r.screens()
			if size := reportIn(filepath.Dir(r.path)).size; len(kept) > most || len(kept) < most/3 || size > limit {
				t.Errorf("%d screens are kept, in %d bytes", len(kept), size)
			}
			if said := strings.Join(r.said, "\n"); len(r.said) != len(kept)+1 || strings.Count(said, "monitor page") != 1 {
				t.Errorf("it said:\n%s", said)
			}
			for pattern, seed := range map[string]uint64{"unknown-1-*": 0, "unknown-60-*": screens - 1} {
				path := must(filepath.Glob(filepath.Join(filepath.Dir(r.path), pattern)))[0]
				picture := must(png.Decode(bytes.NewReader(must(os.ReadFile(path)))))
				if !bytes.Equal(picture.(*image.RGBA).Pix, noise(window, seed).Pix) || !strings.Contains(r.page(), filepath.Base(path)) {
					t.Errorf("%s differs from its screen, or is not on the page", path)
				}
			}
		})
	}
}

func TestTheOldestReportsMakeWay(t *testing.T) {
	inDataFolder(t, func(t *testing.T) {
		usual := reports
		defer func() { reports = usual }()
		reports.count = 3
		run := func(events ...session.Event) *reported {
			r := startReport(1e6)
			r.tell(events...)
			r.Close(&session.Summary{})
			for _, file := range reportIn(filepath.Dir(r.path)).parts {
				must(0, os.Chtimes(file, time.Now(), time.Now()))
			}
			time.Sleep(time.Hour)
			return r
		}
		exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
		played := []session.Event{session.Acted{}, session.UnknownScreen{Picture: noise(window, 1)}}

		oldest, cropped, renamed := run(played...), run(played...), run(played...)
		must(0, os.WriteFile(cropped.screens()[0], []byte("a button"), 0o600))
		must(0, os.Chtimes(cropped.screens()[0], time.Time{}, time.Now().Add(-2*time.Hour))) // the disk has the real time
		mine := filepath.Dir(renamed.path) + "-best"
		must(0, os.Rename(filepath.Dir(renamed.path), mine))
		run(played...)
		night := run(played...)
		for range 2 * maxIdle {
			run(session.Waiting{Reason: "no board is in sight"})
		}
		if exists(filepath.Dir(oldest.path)) || exists(cropped.path) || len(cropped.screens()) != 1 || !exists(night.path) || !exists(filepath.Join(mine, reportName)) {
			t.Errorf("the wrong files are left: %q", must(filepath.Glob(filepath.Join(filepath.Dir(mine), "*", "*"))))
		}
		if left := must(os.ReadDir(filepath.Dir(mine))); len(left) != 2+2+maxIdle {
			t.Errorf("%d folders are left", len(left))
		}
	})
}
