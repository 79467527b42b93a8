package virtual

import (
	"context"
	"fmt"
	"time"
)

const (
	pollTime = 50 * time.Millisecond
	// windowTime is how long a game may take to open a window, and handoverTime how long once its
	// program has ended well, as a launcher does.
	windowTime   = 50 * time.Second
	handoverTime = 10 * time.Second
)

// A game is the launched program on its server.
type game struct {
	*process
	server *server
	stop   context.CancelFunc
}

// launch starts the game, and waits until it has opened a window.
func launch(ctx context.Context, on *server, command []string) (*game, error) {
	path, err := findGame(command[0])
	if err != nil {
		return nil, err
	}
	_, before := on.manager.count()
	life, stop := context.WithCancel(on.ctx)
	p, err := start(life, nil, path, command[1:]...)
	if err != nil {
		stop()
		return nil, err
	}
	g := &game{process: p, server: on, stop: stop}
	for began, ran := time.Now(), time.Now(); err == nil; {
		switch _, opened := on.manager.count(); {
		case opened > before:
			return g, nil
		case time.Since(began) > windowTime:
			err = fmt.Errorf("%s has opened no window in %v", p.name(), windowTime)
		case !sleep(ctx, pollTime):
			err = ctx.Err()
		case !p.ended():
			ran = time.Now()
		case !p.cmd.ProcessState.Success() || time.Since(ran) > handoverTime:
			err = fmt.Errorf("before it opened a window, %w", p.ending())
		}
	}
	g.close()
	return nil, err
}

// wait returns the cause once the game's program and its windows are gone, or its server is.
func (g *game) wait(ctx context.Context) error {
	for sleep(ctx, pollTime) {
		if g.server.ctx.Err() != nil {
			return context.Cause(g.server.ctx)
		}
		if shown, _ := g.server.manager.count(); shown == 0 && g.ended() {
			return fmt.Errorf("%s has quit (%v)", g.name(), g.cmd.ProcessState)
		}
	}
	return ctx.Err()
}

func (g *game) close() {
	g.stop()
	<-g.done
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
