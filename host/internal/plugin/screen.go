package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/plugin/remote"
	"github.com/gridpilot/gridpilot/sdk"
)

// closeTime is how long a display plugin may take to clean up, as for a browser to save its profile.
const closeTime = 5 * time.Second

// A screen is a display in a plugin. While that is being restarted, it is [sdk.ErrAway].
type screen struct {
	remote.Screen
	supervisor *Supervisor[*remote.Process]

	mu        sync.Mutex
	started   time.Time
	steerable bool
	watches   map[chan struct{}]string // chords, which each new process is told to watch
}

func (l *Loader) superviseDisplay(ctx context.Context, part remote.Part, seed uint64) (_ display.Screen, err error) {
	s := &screen{watches: map[chan struct{}]string{}}
	s.With = s.call
	s.supervisor, err = Supervise(ctx, func(ctx context.Context) (*remote.Process, error) {
		process, opened, err := l.open(ctx, part, l.Config.Display)
		if err == nil {
			err = start(ctx, process, l.Config.Display, seed)
		}
		if err == nil {
			err = s.adopt(ctx, process, opened)
		}
		return process, err
	}, false, l.log)
	if err != nil {
		return nil, err
	}
	if s.steerable {
		return steerableScreen{s, remote.Steering{Of: &s.Screen}}, nil
	}
	return s, nil
}

type steerableScreen struct {
	*screen
	sdk.Steerable
}

// adopt gives a new process the watches of the last, or kills it.
func (s *screen) adopt(ctx context.Context, process *remote.Process, opened remote.Opened) error {
	s.mu.Lock()
	s.started, s.steerable = time.Now(), opened.Steerable
	watches := maps.Clone(s.watches)
	s.mu.Unlock()
	for pressed, chord := range watches {
		if err := process.WatchKey(ctx, chord, pressed); err != nil {
			process.Kill()
			return err
		}
	}
	return nil
}

// call makes a call on the current process, and reports that to the supervisor if it is down.
func (s *screen) call(do func(*remote.Process) error) error {
	process, err := s.supervisor.Current()
	if err == nil {
		if err = do(process); !errors.Is(err, remote.ErrDown) {
			return err
		}
		s.mu.Lock()
		if time.Since(s.started) > SteadyTime {
			s.supervisor.Worked()
		}
		s.mu.Unlock()
		s.supervisor.Failed(process, err)
	} else if !errors.Is(err, ErrRestarting) {
		return err
	}
	return fmt.Errorf("%w: its plugin is being restarted", sdk.ErrAway)
}

// WatchKey implements [sdk.KeyWatcher]. The watch outlasts a restart.
func (s *screen) WatchKey(ctx context.Context, chord string) (<-chan struct{}, error) {
	pressed := make(chan struct{}, 1)
	if err := s.call(func(p *remote.Process) error { return p.WatchKey(ctx, chord, pressed) }); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watches[pressed] = chord
	return pressed, nil
}

func (s *screen) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), closeTime)
	defer cancel()
	s.supervisor.Close(ctx)
	return nil
}
