package monitor

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/config"
)

type fakeRun struct {
	paused atomic.Bool
	holds  atomic.Int64
}

func (r *fakeRun) Pause()       { r.paused.Store(true) }
func (r *fakeRun) Resume()      { r.paused.Store(false) }
func (r *fakeRun) Paused() bool { return r.paused.Load() }

func (r *fakeRun) Hold() func() {
	r.holds.Add(1)
	return func() { r.holds.Add(-1) }
}

func TestARunWaitsOnlyForSomebody(t *testing.T) {
	const almost = idleTime - time.Second
	for name, c := range map[string]struct {
		then         func(*lease)
		paused, held bool
	}{
		"open":                {func(*lease) { time.Sleep(almost) }, true, true},
		"in use":              {func(l *lease) { time.Sleep(almost); l.edited(true); time.Sleep(almost) }, true, true},
		"forgotten":           {func(*lease) { time.Sleep(idleTime) }, false, false},
		"closed":              {func(l *lease) { l.edited(true); l.addPages(-1); time.Sleep(absentTime) }, false, false},
		"reloaded":            {func(l *lease) { l.addPages(-1); time.Sleep(time.Second); l.addPages(1); time.Sleep(almost) }, true, true},
		"one of two closed":   {func(l *lease) { l.addPages(1); l.pause(); l.addPages(-1); time.Sleep(almost) }, true, true},
		"back after a lapse":  {func(l *lease) { time.Sleep(2 * idleTime); l.edited(true) }, false, true},
		"paused by button":    {func(l *lease) { l.steer(l.run.Pause, false); l.pause(); time.Sleep(idleTime) }, true, false},
		"resumed":             {func(l *lease) { l.steer(l.run.Resume, false) }, false, false},
		"resumed unsaved":     {func(l *lease) { l.steer(l.run.Resume, true) }, false, true},
		"resumed, then saved": {func(l *lease) { l.steer(l.run.Resume, true); l.edited(false) }, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				run := &fakeRun{}
				l := &lease{run: run, lapsed: func() {}}
				l.addPages(1)
				l.pause()
				c.then(l)
				synctest.Wait()
				if paused, held := l.status(); paused != c.paused || held != c.held || held != (run.holds.Load() != 0) {
					t.Errorf("paused is %v and held %v, with %d holds; want %v and %v", paused, held, run.holds.Load(), c.paused, c.held)
				}
			})
		})
	}
}

func TestAnUnsavedDraftOutlastsItsRun(t *testing.T) {
	for name, then := range map[string]func(*Monitor){
		"saved":     func(m *Monitor) { m.update(func() { m.now.draft = &draftView{} }) },
		"stopped":   func(m *Monitor) { m.update(func() { m.now.stopped = true }) },
		"forgotten": func(*Monitor) { time.Sleep(idleTime) },
	} {
		synctest.Test(t, func(t *testing.T) {
			m := New()
			m.file.Load = func() (*config.Config, error) { return &config.Config{}, nil }
			m.now.draft, m.lease.run, m.lease.lapsed = &draftView{Unsaved: true}, &fakeRun{}, func() { m.update(func() {}) }
			m.lease.addPages(1)
			m.lease.edited(true)
			var over atomic.Bool
			go func() {
				m.AwaitSave(t.Context())
				over.Store(true)
			}()
			synctest.Wait()
			early := over.Load()
			then(m)
			synctest.Wait()
			if early || !over.Load() {
				t.Errorf("%s: the wait is over before that: %v, and after: %v", name, early, over.Load())
			}
		})
	}
}
