// Package repeats keeps a long run from saying one thing over and over.
package repeats

import (
	"maps"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// After a thing is said, it is held back for firstQuiet. While it goes on recurring, each quiet
	// time is growth times as long, up to lastQuiet.
	firstQuiet = 5 * time.Minute
	growth     = 3
	lastQuiet  = 2 * time.Hour
	// maxKeys is how many things a filter keeps track of.
	maxKeys = 256
)

var number = regexp.MustCompile(`-?\d+`)

// Gist returns a text without its numbers, so that those that differ only in a count or a place are equal.
func Gist(text string) string { return number.ReplaceAllLiteralString(text, "#") }

// A Filter lets a thing be said at first, and then ever more rarely. The zero value is ready, and it
// is safe for concurrent use.
type Filter struct {
	mu     sync.Mutex
	things map[string]*thing
	// sources numbers the loggers of its handlers.
	sources atomic.Int64
}

type thing struct {
	said  time.Time
	quiet time.Duration
	// held counts the times since it was said, and say is that of the last.
	held int
	say  func(times int)
}

// Say calls say, unless something with the same key was said a short while ago. times is the number
// of occasions that the call stands for: this one, and those that were held back.
func (f *Filter) Say(key string, say func(times int)) {
	if times := f.admit(key, say); times > 0 {
		say(times)
	}
}

func (f *Filter) admit(key string, say func(int)) (times int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	t := f.things[key]
	if t == nil {
		f.makeRoom()
		f.things[key] = &thing{said: time.Now(), quiet: firstQuiet}
		return 1
	}
	t.held++
	if time.Since(t.said) < t.quiet {
		t.say = say
		return 0
	}
	times, quiet := t.held, firstQuiet
	if times > 1 {
		quiet = min(growth*t.quiet, lastQuiet)
	}
	*t = thing{said: time.Now(), quiet: quiet}
	return times
}

// makeRoom forgets the thing that was said longest ago, if the filter is full.
func (f *Filter) makeRoom() {
	if f.things == nil {
		f.things = map[string]*thing{}
	}
	if len(f.things) == maxKeys {
		delete(f.things, slices.MinFunc(slices.Collect(maps.Keys(f.things)), f.byAge))
	}
}

func (f *Filter) byAge(a, b string) int { return f.things[a].said.Compare(f.things[b].said) }

// Flush says each thing that has been held back, and forgets them all.
func (f *Filter) Flush() {
	f.mu.Lock()
	things, keys := f.things, slices.SortedFunc(maps.Keys(f.things), f.byAge)
	f.things = nil
	f.mu.Unlock()
	for _, key := range keys {
		if t := things[key]; t.held > 0 {
			t.say(t.held)
		}
	}
}
