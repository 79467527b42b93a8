package record

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/record/report"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// A retention is a folder among the user's data in which what old runs have left makes way for the new.
// It removes only those that it has named itself, and that still have that name.
type retention struct {
	name  string
	count int
	bytes int64
	// A folder that has grown within busy is taken for that of a run that goes on, and stays.
	busy time.Duration
	// own returns what may be removed of a folder, which is nothing if it is not the retention's.
	own func(dir string) stored
}

var (
	// recordings holds those for which the user named no folder, and failures the tails of failed runs.
	recordings = retention{"recordings", 50, 1_000_000_000, time.Minute, recordingIn}
	failures   = retention{"failures", 10, 100_000_000, 0, recordingIn}
	reports    = retention{"reports", 50, 300_000_000, 10 * time.Minute, reportIn}
)

// maxIdle is how many reports of runs without a move are kept. They displace no others, or else a
// script that starts a failing run over and over would.
const maxIdle = 10

// add makes a folder for a run.
func (r retention) add() (dir string, err error) {
	data, err := files.DataDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(data, r.name)
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(root, time.Now().Format("2006-01-02-150405-"))
}

// A stored is the files that a run has left in one folder.
type stored struct {
	dir   string
	parts []string
	size  int64
	grew  time.Time
	idle  bool
}

func storedIn(dir string) stored { return filesIn(dir, partPattern.MatchString) }

func recordingIn(dir string) stored {
	if recording, err := Open(dir); err != nil || recording.Folder != filepath.Base(dir) {
		return stored{}
	}
	return storedIn(dir)
}

func reportIn(dir string) stored {
	page, err := os.Open(filepath.Join(dir, reportName))
	if err != nil {
		return stored{}
	}
	defer page.Close()
	mark := report.ReadMark(page)
	if mark.Folder != filepath.Base(dir) {
		return stored{}
	}
	s := filesIn(dir, func(name string) bool { // the last is what a kill leaves of a page
		return name == reportName || screenPattern.MatchString(name) || strings.HasPrefix(name, ".gridpilot-")
	})
	s.idle = !mark.Played
	return s
}

func filesIn(dir string, wanted func(name string) bool) stored {
	s := stored{dir: dir}
	entries, _ := os.ReadDir(dir) // what cannot be listed is left for the user
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && wanted(entry.Name()) {
			s.parts, s.size = append(s.parts, filepath.Join(dir, entry.Name())), s.size+info.Size()
			if info.ModTime().After(s.grew) {
				s.grew = info.ModTime()
			}
		}
	}
	return s
}

// remove removes the parts, and the folder unless the user has put or changed something there.
func (s stored) remove() {
	for _, name := range append(s.parts, s.dir) {
		if !editedScreen(name) {
			_ = os.Remove(name)
		}
	}
}

// prune removes the oldest folders beside a new one, which may grow to total bytes.
func (r retention) prune(newest string, total int64) {
	var older []stored
	folders, _ := os.ReadDir(filepath.Dir(newest))
	for _, folder := range folders {
		dir := filepath.Join(filepath.Dir(newest), folder.Name())
		if !folder.IsDir() || dir == newest {
			continue
		}
		if s := r.own(dir); s.dir != "" {
			older = append(older, s)
		}
	}
	slices.SortFunc(older, func(a, b stored) int { return b.grew.Compare(a.grew) })
	room := map[bool]int{false: r.count - 1, true: maxIdle - 1} // by whether they are idle
	for _, s := range older {
		total += s.size
		room[s.idle]--
		if (total > r.bytes || room[s.idle] < 0) && time.Since(s.grew) >= r.busy {
			s.remove()
		}
	}
}

// claim makes a folder that the user has named, and checks that a recording can go into it.
func claim(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	parts, err := listParts(dir)
	if len(parts) > 0 {
		return problem.New("name another folder, or remove this one", "%s already holds a recording", dir)
	}
	probe, creating := os.CreateTemp(dir, ".probe")
	if creating != nil {
		return creating
	}
	return errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}
