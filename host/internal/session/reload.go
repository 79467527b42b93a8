package session

import (
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/repeats"
)

// saveTime is how long a file must have stayed the same, so as not to be read in mid-save.
const saveTime = 50 * time.Millisecond

// A reloader notices that the config or its looks file has been saved. It polls, because a
// watch on a file does not survive the ways in which editors replace one.
type reloader struct {
	mu           sync.Mutex
	config, look stamp
}

// A stamp changes whenever a file is saved. It is zero for a file that is missing.
type stamp struct{ modified, size int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

// notice reports whether either file has changed since the last call.
func (r *reloader) notice(cfg *config.Config) (changed, looksChanged bool) {
	config, looks := stampOf(cfg.Name()), stampOf(string(cfg.Looks))
	if config == r.config && looks == r.look || config == (stamp{}) {
		return false, false
	}
	if r.config != (stamp{}) {
		time.Sleep(saveTime)
		if config != stampOf(cfg.Name()) {
			return false, false
		}
	}
	looksChanged = looks != r.look
	r.config, r.look = config, looks
	return true, looksChanged
}

// Reload puts a saved config in force. A broken one is reported, and the old settings stay.
func (s *Session) Reload() {
	if s.options.Reload == nil {
		return
	}
	s.reload.mu.Lock()
	defer s.reload.mu.Unlock()
	changed, looksChanged := s.reload.notice(s.config())
	if !changed {
		return
	}
	if err := s.apply(looksChanged); err != nil && s.ctx.Err() == nil {
		s.options.Log.WarnContext(repeats.Exempt(s.ctx), "the saved config is not used, and the old settings stay: "+err.Error(), "hint", problem.From(err).Hint)
	}
}

func (s *Session) apply(looksChanged bool) error {
	old := s.Loader()
	loader, err := s.options.Reload(s.ctx)
	if err != nil {
		return err
	}
	defer loader.Close()
	if loader.Game.Name != old.Game.Name {
		return loader.Config.Fault(problem.Under("game", problem.New("stop the run, and start it again", "cannot change during a run")))
	}
	if _, err := loader.Check(s.ctx); err != nil {
		return err
	}
	known, err := board.Load(loader.Config)
	if err != nil {
		return err
	}
	buttons, err := board.LoadButtons(loader.Config)
	if err != nil {
		return err
	}
	if h := s.host.Load(); h != nil {
		if err := h.solvers.follow(s.ctx, loader); err != nil {
			return err
		}
	}
	if sc := s.screen.Load(); sc != nil && (looksChanged || !sameCalibration(old.Config, loader.Config)) {
		if err := sc.tracker.Recalibrate(known); err != nil {
			return err
		}
	}
	if sc := s.screen.Load(); sc != nil {
		sc.tracker.SetButtons(buttons)
	}
	s.loader.Store(loader)
	s.reload.look = stampOf(string(loader.Config.Looks))
	s.options.Log.InfoContext(repeats.Exempt(s.ctx), "reloaded "+loader.Config.Name()+laterChanges(old, loader))
	return nil
}

func sameCalibration(a, b *config.Config) bool {
	return reflect.DeepEqual(a.Board, b.Board) && slices.Equal(a.Palette, b.Palette) && a.Looks == b.Looks &&
		reflect.DeepEqual(a.Readouts, b.Readouts) && a.Display.Window.String() == b.Display.Window.String()
}

// laterChanges tells of edits that a running game cannot take.
func laterChanges(old, loader *plugin.Loader) string {
	name := loader.Game.Name
	if old.Config.GameSettings(name).Fingerprint() != loader.Config.GameSettings(name).Fingerprint() {
		return "; in the " + name + " section, only solvers change before the next run"
	}
	return ""
}
