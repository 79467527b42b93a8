package record

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/record/report"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// maxScreens is how many unknown screens a run keeps.
const maxScreens = 20

// The name of a screen's file has the checksum of its content, so that one which the user has
// cropped in place is known for theirs.
var screenPattern = regexp.MustCompile(`^unknown-\d+-([0-9a-f]{8})\.png$`)

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

// editedScreen reports whether a file has a screen's name, but no longer its content.
func editedScreen(path string) bool {
	m := screenPattern.FindStringSubmatch(filepath.Base(path))
	if m == nil {
		return false
	}
	data, err := os.ReadFile(path)
	return err != nil || checksum(data) != m[1]
}

// screenFiles keeps unknown screens without loss, for buttons to be cropped from. Once it is full,
// each replaces the one before, since the last is where a run that is stuck has stopped.
type screenFiles struct {
	room  int64 // the bytes that are left
	added int
	full  bool
	kept  []report.Unknown
	sizes []int64 // of each, with its thumbnail in the page
}

// add writes a screen into a folder, and returns its path.
func (s *screenFiles) add(dir string, picture *image.RGBA, reason string) (string, error) {
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		return "", err
	}
	u := report.Unknown{
		At: time.Now(), Reason: reason, Picture: report.Shrink(picture),
		File: fmt.Sprintf("unknown-%d-%s.png", s.added+1, checksum(data.Bytes())),
	}
	size, keep, room := int64(data.Len()+len(u.Picture.JPEG)*4/3), len(s.kept), s.room
	for keep > 0 && (size > room || keep >= maxScreens || s.full && keep == len(s.kept)) {
		keep--
		room += s.sizes[keep]
	}
	if size > room {
		return "", fmt.Errorf("it takes %d KB, which is over the limit", size/1000)
	}
	for _, old := range s.kept[keep:] {
		s.full = true
		if path := filepath.Join(dir, old.File); !editedScreen(path) {
			_ = os.Remove(path) // the folder's retention tries again
		}
	}
	s.kept, s.sizes, s.room = s.kept[:keep], s.sizes[:keep], room
	path := filepath.Join(dir, u.File)
	if err := files.Write(path, data.Bytes()); err != nil {
		return "", err
	}
	s.kept, s.sizes, s.room = append(s.kept, u), append(s.sizes, size), room-size
	s.added++
	return path, nil
}
