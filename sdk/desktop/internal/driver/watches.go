package driver

import (
	"slices"
	"sync"

	"github.com/gridpilot/gridpilot/sdk/chord"
)

// Watches holds the chords that [Conn.WatchKey] was given, by the system's code for their key.
type Watches[Code comparable] struct {
	mu   sync.Mutex
	list []watch[Code]
}

type watch[Code comparable] struct {
	modifiers chord.Modifiers
	code      Code
	pressed   func()
}

// Add watches a key with at least these modifiers.
func (w *Watches[Code]) Add(modifiers chord.Modifiers, code Code, pressed func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.list = append(w.list, watch[Code]{modifiers, code, pressed})
}

// KeyDown calls the watches that match a key, which may have several codes.
func (w *Watches[Code]) KeyDown(held chord.Modifiers, codes ...Code) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, watch := range w.list {
		if slices.Contains(codes, watch.code) && watch.modifiers&^held == 0 {
			watch.pressed()
		}
	}
}
