package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/input"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A screen is the display that a game is played on, with what sees it and what works it.
type screen struct {
	display.Screen
	tracker *board.Tracker
	pointer *input.Pointer
	guard   *input.Guard // nil in a dry run
	gate    *gate
}

func (sc *screen) await(ctx context.Context, wait sdk.Wait) (sdk.Board, error) {
	return sc.tracker.Await(ctx, wait, func(ctx context.Context) (reason string) {
		if sc.gate.isSteered() {
			return "the screen is being steered from the monitor page"
		} else if sc.guard == nil {
			return ""
		}
		return sc.guard.Busy(ctx)
	})
}

// openScreen opens the config's display, and watches it for the person's wish to stop.
func (s *Session) openScreen() (err error) {
	known, err := board.Load(s.config())
	if err != nil {
		return err
	}
	buttons, err := board.LoadButtons(s.config())
	if err != nil {
		return err
	}
	sc := &screen{gate: &s.gate}
	if sc.Screen, err = s.Loader().OpenDisplay(s.ctx, s.seed); err != nil {
		return err
	}
	if display.IsStill(sc.Screen) && !s.options.DryRun {
		s.options.DryRun = true
		s.emit(Said{"A picture cannot be clicked on, so this is a dry run."})
	}
	sc.tracker, err = board.NewTracker(sc.Screen, known, board.Options{
		Looks: s.Loader().Game.Looks, Config: s.config, Log: s.options.Log,
		OnFrame:   func(frame board.Frame) { s.emit(Saw{frame}) },
		OnWait:    func(reason string) { s.emit(Waiting{reason}) },
		OnNovelty: func(novelty policy.Novelty) { s.emit(Offered{novelty}) },
		OnUnknown: s.noteUnknown,
		Click:     s.click,
	})
	if err == nil {
		err = s.watchStopKey(sc.Screen)
	}
	if err != nil {
		sc.Close()
		return err
	}
	sc.tracker.SetButtons(buttons)
	sc.pointer = input.NewPointer(sc.Screen, s.config)
	if !s.options.DryRun {
		sc.guard = input.NewGuard(sc.Screen, sc.tracker, sc.pointer)
		sc.pointer.Release()
	}
	s.background.Go(func() {
		if err := sc.pointer.Watch(s.ctx); errors.Is(err, input.ErrCorner) {
			s.stop(&ending{end: sdk.Stopped, reason: err.Error(), urgent: true})
		}
	})
	s.screen.Store(sc)
	if display.IsSteerable(sc.Screen) {
		s.emit(Said{"To see the whole screen, log in or pick a level, use Screen on the monitor page."})
	}
	return nil
}

// watchStopKey ends the run at the config's stop key, if the screen can hear keys.
func (s *Session) watchStopKey(screen sdk.Screen) error {
	watcher, canHear := screen.(sdk.KeyWatcher)
	stop := s.config().Stop
	if !canHear || stop.Key == "" {
		return nil
	}
	pressed, err := watcher.WatchKey(s.ctx, string(stop.Key))
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	} else if err != nil {
		return s.config().Fault(problem.Under("stop.key", err))
	}
	how := fmt.Sprintf("To stop, press %s", stop.Key)
	if stop.Corner {
		how += " or move the pointer into a corner of the screen"
	}
	s.emit(Said{how + "."})
	s.background.Go(func() {
		select {
		case <-pressed:
			s.stop(&ending{end: sdk.Stopped, reason: fmt.Sprintf("the stop key, %s, was pressed", stop.Key), urgent: true})
		case <-s.ctx.Done():
		}
	})
	return nil
}

// onScreen makes a call that needs the screen. The call ends with the run, whatever the plugin
// does, and ends the run if the board is lost.
func (s *Session) onScreen(ctx context.Context, call func(context.Context, *screen) error) error {
	sc := s.screen.Load()
	if sc == nil {
		return problem.New("this is a fault of the plugin", "the game uses the screen, but its Plan says that it does not")
	}
	joint, cancel := context.WithCancel(s.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	err := call(joint, sc)
	if errors.Is(err, board.ErrLost) {
		s.stop(failure(err))
	}
	return err
}

// Screen returns the screen and its tracker, or nils unless one is open.
func (s *Session) Screen() (sdk.Screen, *board.Tracker) {
	if sc := s.screen.Load(); sc != nil && !s.closed.Load() {
		return sc.Screen, sc.tracker
	}
	return nil, nil
}

// Suspend calls stop, which may stop the process for a time, with the pointer's button up.
func (s *Session) Suspend(stop func()) {
	if sc := s.screen.Load(); sc != nil {
		sc.pointer.Suspend(stop)
	} else {
		stop()
	}
}

// noteScore asks the display for its score, and returns the last that it gave.
func (s *Session) noteScore(ctx context.Context) map[string]int {
	var score map[string]int
	screen, _ := s.Screen()
	if keeper, ok := screen.(sdk.Scorekeeper); ok {
		score, _ = keeper.Score(ctx) // the tracker reports a failing screen
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(score) > 0 {
		s.score = score
	}
	return s.score
}
