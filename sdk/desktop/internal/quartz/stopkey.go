//go:build darwin

package quartz

import (
	"runtime"
	"sync"

	"github.com/ebitengine/purego"

	"github.com/gridpilot/gridpilot/sdk/chord"
)

// listeners holds the connections that watch a key.
var listeners sync.Map

func (s *system) WatchKey(c chord.Chord, pressed func()) error {
	code, _, err := resolve(c.Key, typed)
	if err != nil {
		return err
	}
	s.watches.Add(c.Modifiers, code, pressed)
	listeners.Store(s, nil)
	return startListening()
}

func (s *system) CheckKey(c chord.Chord) (advice string, err error) {
	return checkKey(c.Key, api.IsSecureEventInputEnabled())
}

// startListening runs once, since callbacks are never freed.
var startListening = sync.OnceValue(func() error {
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // a run loop belongs to its thread
		var tap ref
		onEvent := purego.NewCallback(func(_ uintptr, kind uint32, event ref, _ uintptr) ref {
			if kind == keyDown {
				notify(event)
			} else { // the only other news is that macOS has turned the tap off
				api.CGEventTapEnable(tap, true)
			}
			return event
		})
		tap = api.CGEventTapCreate(sessionTap, 0, listenOnly, 1<<keyDown, onEvent, 0)
		if tap == 0 {
			started <- notPermitted("Input Monitoring", "hear the stop key")
			return
		}
		api.CFRunLoopAddSource(api.CFRunLoopGetCurrent(), api.CFMachPortCreateRunLoopSource(0, tap, 0), constant("kCFRunLoopDefaultMode"))
		started <- nil
		api.CFRunLoopRun()
	}()
	return <-started
})

func notify(event ref) {
	var held chord.Modifiers
	for modifier, flag := range modifierFlags {
		if api.CGEventGetFlags(event)&flag != 0 {
			held |= modifier
		}
	}
	for s := range listeners.Range {
		s.(*system).watches.KeyDown(held, keyCode(api.CGEventGetIntegerValueField(event, keyCodeField)))
	}
}
