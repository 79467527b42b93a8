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
	if err := g.awaitWindow(ctx, before); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

// awaitWindow waits until the server has had more windows than before.
func (g *game) awaitWindow(ctx context.Context, before int) error {
	began, lastAlive := time.Now(), time.Now()
	for poll := time.Tick(pollTime); ; <-poll {
		switch _, opened := g.server.manager.count(); {
		case opened > before:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Since(began) > windowTime:
			return fmt.Errorf("%s has opened no window in %v", g.name(), windowTime)
		case !g.ended():
			lastAlive = time.Now()
		case !g.cmd.ProcessState.Success() || time.Since(lastAlive) > handoverTime:
			return fmt.Errorf("before it opened a window, %w", g.exitWithOutput())
		}
	}
}

// wait returns the cause once the game's program and its windows are gone, or its server is.
func (g *game) wait(ctx context.Context) error {
	for poll := time.Tick(pollTime); ; <-poll {
		switch shown, _ := g.server.manager.count(); {
		case ctx.Err() != nil:
			return ctx.Err()
		case g.server.ctx.Err() != nil:
			return context.Cause(g.server.ctx)
		case shown == 0 && g.ended():
			return g.exit()
		}
	}
}

func (g *game) close() {
	g.stop()
	<-g.done
}
