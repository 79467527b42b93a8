package record

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// A Shelf is a folder among the user's data, on which old recordings make way for new ones.
type Shelf struct {
	name  string
	count int
	bytes int64
	// A recording that has grown within busy is taken for that of a run that goes on, and stays.
	busy time.Duration
}

var (
	// Recordings holds those for which the user named no folder.
	Recordings = Shelf{"recordings", 50, 1_000_000_000, time.Minute}
	// Failures holds the tails of runs that failed.
	Failures = Shelf{"failures", 10, 100_000_000, 0}
)

// Add makes room for a recording of up to size bytes, and returns a new folder for it.
func (s Shelf) Add(size int64) (string, error) {
	data, err := files.DataDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(data, s.name)
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	s.prune(root, size)
	return os.MkdirTemp(root, time.Now().Format("2006-01-02-150405-"))
}

// prune removes the oldest recordings. Files that the user has put there stay.
func (s Shelf) prune(root string, total int64) {
	type kept struct {
		parts []string
		size  int64
		grew  time.Time
	}
	var all []kept
	folders, _ := os.ReadDir(root) // what cannot be listed or removed is left for the user
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		var k kept
		k.parts, _ = listParts(filepath.Join(root, folder.Name()))
		for _, name := range k.parts {
			if info, err := os.Stat(name); err == nil {
				k.size, k.grew = k.size+info.Size(), info.ModTime()
			}
		}
		if len(k.parts) > 0 {
			all = append(all, k)
		}
	}
	slices.SortFunc(all, func(a, b kept) int { return b.grew.Compare(a.grew) })
	for i, k := range all {
		if total += k.size; total <= s.bytes && i+1 < s.count || time.Since(k.grew) < s.busy {
			continue
		}
		for _, name := range append(k.parts, filepath.Dir(k.parts[0])) {
			_ = os.Remove(name)
		}
	}
}

// Claim makes a folder that the user has named, and checks that a recording can go into it.
func Claim(dir string) error {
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
