package autosave

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// A Store is the folder that holds the matches. With no Dir it keeps nothing.
type Store struct{ Dir string }

// Default returns the store in the user's data folder.
func Default() (Store, error) {
	dir, err := files.DataDir()
	if err != nil {
		return Store{}, err
	}
	return Store{filepath.Join(dir, "gomoku")}, nil
}

// New returns a save for a new match. It leaves no folder until something is written.
func (s Store) New(spec match.Spec) *Save {
	save := &Save{Info: Info{Version: version, Spec: spec}}
	if s.Dir != "" {
		save.dir = filepath.Join(s.Dir, time.Now().Format("20060102-150405-")+randomSuffix())
	}
	return save
}

// Claim returns the latest match that no run holds and that passes the test, or nil.
// The caller must release it.
func (s Store) Claim(wanted func(*Save) bool) *Save {
	for _, save := range s.list() {
		// Look before locking: a lock held in passing would turn away the run that owns the match.
		if save.read() != nil || !wanted(save) || !save.tryLock() {
			continue
		}
		if save.read() == nil && wanted(save) {
			if save.unscored {
				save.Match.Before = match.ScoreOf(save.Earlier())
			}
			return save
		}
		save.Release()
	}
	return nil
}

// Idle returns up to limit matches that no run holds and that pass the test, the latest first. They
// are only to be looked at.
func (s Store) Idle(limit int, wanted func(*Save) bool) (saves []*Save) {
	for _, save := range s.list() {
		if len(saves) < limit && save.idle() && save.read() == nil && wanted(save) {
			saves = append(saves, save)
		}
	}
	return saves
}

// list returns the matches unread, the latest first. A folder that pruning has left with only
// the user's files is no match.
func (s Store) list() []*Save {
	entries, _ := os.ReadDir(s.Dir) // a store that is not there yet is empty
	var saves []*Save
	for _, e := range entries {
		dir := filepath.Join(s.Dir, e.Name())
		info, err := e.Info()
		if err != nil || !e.IsDir() || !folderName.MatchString(e.Name()) {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, infoFile)); err == nil {
			saves = append(saves, &Save{dir: dir, Touched: info.ModTime()})
		}
	}
	slices.SortFunc(saves, func(a, b *Save) int { return cmp.Or(b.Touched.Compare(a.Touched), cmp.Compare(b.dir, a.dir)) })
	return saves
}
