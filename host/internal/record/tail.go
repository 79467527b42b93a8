package record

import (
	"errors"
	"path/filepath"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/session"
)

const (
	// tailFrameTime is the least time between two frames of an animation in a tail.
	tailFrameTime = 500 * time.Millisecond
	// A tail is at most this long, though it always has room for one frame.
	tailFrames  = 24
	tailBytes   = 24 << 20
	tailEntries = 512
	// tailLimit bounds a saved tail, in bytes.
	tailLimit = 40_000_000
)

// A Tail is the [session.Watcher] that remembers the last moments of a run, in case it fails. Until
// then it only copies a few pictures a second, into memory that it reuses.
type Tail struct {
	header Header

	mu        sync.Mutex
	converter converter
	entries   []Entry
	frames    int
	bytes     int64
}

// NewTail returns a tail for a run that begins now.
func NewTail(header Header) *Tail {
	return &Tail{header: header, converter: newConverter(tailFrameTime)}
}

// Watch implements [session.Watcher].
func (t *Tail) Watch(event session.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry, ok, _ := t.converter.note(event)
	if !ok {
		return
	}
	if f := entry.Frame; f != nil {
		for t.frames >= tailFrames || t.frames > 0 && t.bytes+f.bytes() > tailBytes {
			t.dropOldest()
		}
		f.hold()
		t.frames, t.bytes = t.frames+1, t.bytes+f.bytes()
	}
	t.entries = append(t.entries, entry)
	if len(t.entries) > tailEntries {
		t.dropOldest()
	}
}

// dropOldest spares the only frame, however much has happened since.
func (t *Tail) dropOldest() {
	if f := t.entries[0].Frame; f != nil && t.frames == 1 && len(t.entries) > tailEntries {
		t.entries[1] = t.entries[0]
	} else if f != nil {
		t.frames, t.bytes = t.frames-1, t.bytes-f.bytes()
		f.release()
	}
	t.entries[0], t.entries = Entry{}, t.entries[1:]
}

// Close saves the tail among the failures in the data folder, and returns where, if the run has
// failed and has taken a frame.
func (t *Tail) Close(summary *session.Summary) (dir string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if summary == nil || summary.Err == nil || t.frames == 0 {
		return "", nil
	}
	if dir, err = failures.add(); err != nil {
		return "", err
	}
	t.header.Folder = filepath.Base(dir)
	w := newWriter(dir, t.header, tailLimit)
	for _, entry := range append(t.entries, t.converter.end(*summary)) {
		if err == nil {
			err = w.write(entry)
		}
	}
	if err = errors.Join(err, w.close()); err == nil {
		failures.prune(dir, w.total)
	}
	return dir, err
}
