// Package autosave keeps every match in a folder of its own: one SGF file a game, which also holds
// the state of the match, and match.json for what must not be passed on with a game. A lock keeps each
// folder to one run. Files that the user has added, renamed or edited there are never replaced or deleted.
package autosave

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/sdk/files"
)

const (
	version  = 2
	infoFile = "match.json"
	lockFile = "lock"
	// maxBytes bounds a file. A record that was opened grows by the match, by moves and reviews, and
	// up to threefold as its text becomes UTF-8.
	maxBytes = 4 * record.MaxBytes
)

var (
	folderName = regexp.MustCompile(`^\d{8}-\d{6}-[a-z2-7]{6}$`)
	gameName   = regexp.MustCompile(`^game-(\d+)\.sgf$`)
)

// Info is the content of match.json.
type Info struct {
	Version int `json:"version"`
	// Spec gives the mode, the address and the secret. The rest is as it was at the start.
	Spec match.Spec `json:"spec"`
	// Token is the client's claim to its seat.
	Token string `json:"token,omitempty"`
	// Listening is the address that a server got, which differs from the spec's for port 0.
	Listening string `json:"listening,omitempty"`
	// Shelved says that the server no longer knew the match, so that it is resumed only on request.
	Shelved bool `json:"shelved,omitempty"`
	// Agreed is version 1's number of the last game whose result both ends have agreed.
	Agreed int `json:"agreed,omitempty"`
	// Closed says that the players have parted, so that there is nothing to resume.
	Closed bool `json:"closed,omitempty"`
}

// A Save is the folder of one match. Its writes report no error, because a full disk should
// not stop a game: the first failure is logged, and each write tries again.
type Save struct {
	// Info is written by [Save.WriteInfo].
	Info Info
	// Match is what was last found or written. Its Number is 0, and it has no Game, before the first.
	Match match.Match
	// Touched is when the match was last known to be alive, as it was found.
	Touched time.Time

	dir    string
	lock   *flock.Flock
	failed bool // the last write did
	pruned bool
	// releasedAt is the folder's modification time when it was released.
	releasedAt time.Time
	// unscored says that the last game's file does not give the score of the earlier ones.
	unscored bool
}

// idle reports whether no run holds the match. It takes a shared lock for an instant.
func (s *Save) idle() bool {
	lock := flock.New(filepath.Join(s.dir, lockFile))
	defer lock.Close()
	ok, _ := lock.TryRLock() // a match that cannot be locked is of no use
	return ok
}

// tryLock takes the match for this run. It tries again where another run was only looking.
func (s *Save) tryLock() bool {
	const tries = 50
	lock := flock.New(filepath.Join(s.dir, lockFile))
	for range tries {
		if ok, _ := lock.TryLock(); ok {
			s.lock = lock
			return true
		}
		if !s.idle() {
			break
		}
		time.Sleep(2 * time.Millisecond)
	}
	return false
}

// Folder returns the path of the folder, or nothing if it has not been made.
func (s *Save) Folder() string {
	if s.lock == nil {
		return ""
	}
	return s.dir
}

// File returns the path of the last game that was written.
func (s *Save) File() string { return filepath.Join(s.dir, gameFile(s.Match.Number)) }

// Name returns the name of the folder, which tells the match from all others.
func (s *Save) Name() string { return filepath.Base(s.dir) }

// Saved reports whether the last game that was written, or found, is on the disk.
func (s *Save) Saved() bool { return s.lock != nil && s.Match.Number > 0 && !s.failed }

func gameFile(number int) string { return fmt.Sprintf("game-%04d.sgf", number) }

// Write saves the present game of a match. Only once that has succeeded does it prune: older
// matches after this run's first game, and the game that has fallen past [MaxGames]. After
// [Save.Release] it writes nothing if another run has taken up the match since.
func (s *Save) Write(m match.Match) {
	if s.dir == "" {
		return
	}
	if s.lock != nil && !s.lock.Locked() {
		if !s.relock() {
			s.failed = true
			return
		}
		defer s.Release()
	}
	s.Match = m
	if s.lock == nil || s.failed || s.Info.Version != version || s.Info.Spec.Address != m.Spec.Address || s.Info.Spec.Secret != m.Spec.Secret {
		s.Info.Spec = m.Spec
		s.WriteInfo()
	}
	number := m.Number
	if !s.write(gameFile(number), m.Record().SGF()) {
		return
	}
	s.Touch()
	if number > MaxGames {
		s.remove(gameFile(number - MaxGames))
	}
	if !s.pruned {
		s.pruned = true
		Store{filepath.Dir(s.dir)}.prune()
	}
}

// WriteInfo saves [Save.Info].
func (s *Save) WriteInfo() {
	s.Info.Version = version
	data, _ := json.MarshalIndent(s.Info, "", "  ") // no field can fail
	s.write(infoFile, append(data, '\n'))
}

// write saves a file and its checksum, and reports whether it did.
func (s *Save) write(name string, data []byte) bool {
	if s.dir == "" {
		return false
	}
	err := s.create()
	if err == nil && len(data) > maxBytes {
		err = fmt.Errorf("it is larger than the limit of %d MiB", maxBytes>>20)
	}
	if err == nil && name != infoFile {
		err = s.moveAside(name)
	}
	if err == nil {
		err = files.Write(filepath.Join(s.dir, name), data)
	}
	if err == nil {
		err = s.setChecksum(name, s.checksum(name, data))
	}
	if err != nil && !s.failed {
		slog.Warn("the game goes on, but cannot be autosaved", "error", err)
	}
	s.failed = err != nil
	return err == nil
}

// moveAside renames a file of the user's that stands where a game is to be saved.
func (s *Save) moveAside(name string) error {
	path := filepath.Join(s.dir, name)
	if info, err := os.Lstat(path); err != nil || info.IsDir() || s.owns(name) {
		return nil //nolint:nilerr // there is no file to keep, and the write reports any fault
	}
	return os.Rename(path, strings.TrimSuffix(path, ".sgf")+"-kept-"+randomSuffix()+".sgf")
}

func randomSuffix() string { return strings.ToLower(rand.Text()[:6]) }

// create makes and locks the folder, unless this save holds it already.
func (s *Save) create() error {
	if s.lock != nil {
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	if !s.tryLock() {
		return errors.New("cannot lock " + s.dir)
	}
	return nil
}

// Touch notes that the match is alive although nobody has moved.
func (s *Save) Touch() {
	if s.lock != nil {
		_ = os.Chtimes(s.dir, time.Time{}, time.Now()) // at worst the match seems older than it is
	}
}

// Release lets other runs claim the match.
func (s *Save) Release() {
	if s.lock != nil && s.lock.Locked() {
		s.releasedAt = s.modTime()
		_ = s.lock.Close() // the lock goes with the process in any case
	}
}

// relock takes a released match again, unless its folder is held or has changed.
func (s *Save) relock() bool {
	if !s.tryLock() {
		return false
	}
	if !s.modTime().Equal(s.releasedAt) {
		_ = s.lock.Close() // the lock goes with the process in any case
		return false
	}
	return true
}

// modTime returns when the folder was last changed or touched, or zero if it is gone.
func (s *Save) modTime() time.Time {
	info, err := os.Stat(s.dir)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
