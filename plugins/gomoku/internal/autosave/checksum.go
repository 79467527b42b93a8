package autosave

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gridpilot/gridpilot/sdk/files"
)

// A match's checksums file has a line for each file that gridpilot wrote. A checksum covers the
// folder's name, the file's name and the content, so a file that was added, renamed or edited has
// none. Lines have fixed places, so that a move costs one small write however long the match is.
const (
	checksumFile = "checksums"
	checksumLen  = 2*sha256.Size + 1
)

func (s *Save) checksum(name string, data []byte) []byte {
	return fmt.Appendf(nil, "%x\n", sha256.Sum256(fmt.Appendf(nil, "%s/%s\n%s", filepath.Base(s.dir), name, data)))
}

// checksumOffset returns the place of a file's line: match.json is first, and the games follow in
// a ring that is one longer than the number kept.
func checksumOffset(name string) int64 {
	m := gameName.FindStringSubmatch(name)
	if m == nil {
		return 0
	}
	number, _ := strconv.ParseInt(m[1], 10, 64) // one out of range gets some line, and does not match it
	return checksumLen * (1 + number%(MaxGames+1))
}

// setChecksum writes a file's line.
func (s *Save) setChecksum(name string, line []byte) error {
	f, err := os.OpenFile(filepath.Join(s.dir, checksumFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.WriteAt(line, checksumOffset(name))
	return err
}

// owns reports whether a file of the folder is as gridpilot wrote it, and not write-protected.
// Only such a file may be replaced or deleted.
func (s *Save) owns(name string) bool {
	path := filepath.Join(s.dir, name)
	if name != infoFile && !gameName.MatchString(name) {
		return false
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Mode()&0o200 == 0 {
		return false
	}
	f, err := os.Open(filepath.Join(s.dir, checksumFile))
	if err != nil {
		return false
	}
	defer f.Close()
	line := make([]byte, checksumLen)
	if _, err := f.ReadAt(line, checksumOffset(name)); err != nil {
		return false
	}
	data, err := files.ReadText(path, maxBytes)
	return err == nil && bytes.Equal(line, s.checksum(name, data))
}

// Keep exempts a file from pruning for good, because the user has named it. It does nothing for a
// file that is no autosave.
func Keep(path string) error {
	path, err := filepath.EvalSymlinks(path)
	save, name := &Save{dir: filepath.Dir(path)}, filepath.Base(path)
	if err != nil || !save.owns(name) {
		return nil //nolint:nilerr // a path that leads to no file, such as a pipe's, is no autosave
	}
	return save.setChecksum(name, fmt.Appendf(nil, "%-*s\n", checksumLen-1, "kept"))
}
