package record

import (
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/session"
)

const (
	// frameTime is the least time between two frames of an animation.
	frameTime = 35 * time.Millisecond
	// When the writer falls behind, animations are thinned out once lateFrames wait for it.
	// Other entries are lost only past maxQueued of them, or maxQueuedBytes of pictures.
	lateFrames     = 8
	maxQueued      = 4096
	maxQueuedBytes = 128 << 20
)

// A Recorder is the [session.Watcher] that keeps a whole run. Play waits only for a picture to be
// copied: the rest is done in the background, and left out where that cannot keep up.
type Recorder struct {
	writer *writer
	made   bool // the folder did not exist before
	useful bool // it holds a board; set by drain
	log    *slog.Logger
	done   chan struct{}
	queued atomic.Int64 // bytes of pictures
	failed atomic.Bool

	mu        sync.Mutex
	converter converter
	queue     chan Entry // nil once closed
	lost      int
}

// Start starts a recording that never holds more than limit bytes. With an empty dir it goes into
// the data folder, where it displaces the oldest once it shows a board. If it cannot be written
// later on, that is logged and the run goes on.
func Start(dir string, header Header, limit int64, log *slog.Logger) (r *Recorder, err error) {
	_, missing := os.Stat(dir)
	if dir == "" {
		dir, err = recordings.add()
		header.Folder = filepath.Base(dir)
	} else {
		err = claim(dir)
	}
	if err != nil {
		return nil, err
	}
	r = &Recorder{
		writer: newWriter(dir, header, limit), made: missing != nil, log: log, done: make(chan struct{}),
		converter: newConverter(frameTime), queue: make(chan Entry, maxQueued),
	}
	go r.drain(r.queue)
	return r, nil
}

// Dir returns the recording's folder.
func (r *Recorder) Dir() string { return r.writer.dir }

// Watch implements [session.Watcher].
func (r *Recorder) Watch(event session.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.queue == nil || r.failed.Load() {
		return
	}
	entry, ok, vital := r.converter.note(event)
	if !ok {
		return
	}
	f, queued := entry.Frame, r.queued.Load()
	if len(r.queue) == cap(r.queue) || f != nil && (queued > maxQueuedBytes || !vital && queued >= min(lateFrames*f.bytes(), maxQueuedBytes/2)) {
		if vital {
			r.lost++
		}
		return
	}
	if f != nil {
		f.hold()
		r.queued.Add(f.bytes())
	}
	r.queue <- entry
}

func (r *Recorder) drain(queue <-chan Entry) {
	w := r.writer
	defer close(r.done)
	var err error
	for entry := range queue {
		if err == nil {
			err = r.check(w.write(entry))
		}
		if err == nil && !r.useful && (entry.Frame != nil || entry.Solved != nil || entry.Shown != nil) {
			r.useful = true
			if w.header.Folder != "" {
				recordings.prune(w.dir, w.limit)
			}
		}
		if f := entry.Frame; f != nil {
			r.queued.Add(-f.bytes())
			f.release()
		}
	}
	if closing := w.close(); err == nil {
		_ = r.check(closing) // it is logged
	}
}

func (r *Recorder) check(err error) error {
	if err != nil {
		r.failed.Store(true)
		r.log.Warn("the recording stops here: " + err.Error())
	}
	return err
}

// Close notes how the run ended, unless summary is nil, and waits until all is written. It returns
// the folder, or "" if that held nothing worth keeping.
func (r *Recorder) Close(summary *session.Summary) (dir string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if summary != nil {
		r.queue <- r.converter.end(*summary)
	}
	close(r.queue)
	r.queue = nil
	<-r.done
	if r.lost > 0 {
		r.log.Warn("the recording has gaps, because it could not be written fast enough", "entries", r.lost)
	}
	if !r.useful && (r.writer.header.Folder != "" || summary == nil && r.made) {
		storedIn(r.Dir()).remove()
		return "", nil
	}
	return r.Dir(), nil
}
