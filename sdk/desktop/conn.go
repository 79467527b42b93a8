package desktop

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

const (
	// cancelGrace is how long a call may go on once its context has ended. Without it, every
	// cancellation would cost a healthy connection.
	cancelGrace = 250 * time.Millisecond
	// reconnectDelay is the pause between attempts to reconnect while nobody is calling.
	reconnectDelay = 200 * time.Millisecond
)

// callTimeout is how long the system may take over a call before it counts as frozen. Only on X11
// is there a connection that hanging up on can mend.
var callTimeout = func() time.Duration {
	if runtime.GOOS == "linux" {
		return 5 * time.Second
	}
	return 20 * time.Second
}()

var (
	errClosed = errors.New("the desktop is closed")
	errFrozen = fmt.Errorf("%w: no answer in %v", driver.ErrLost, callTimeout)
)

// desktop keeps a connection alive and lets one caller at a time use it.
type desktop struct {
	connect func() (driver.Conn, error)
	// lifetime ends with Close.
	lifetime context.Context
	cancel   context.CancelFunc

	// lock is a mutex that can be given up on. It guards the fields below.
	lock      chan struct{}
	conn      driver.Conn // nil while there is no connection
	watches   []watch
	mayBeDown bool // the button
}

type watch struct {
	chord   chord.Chord
	pressed chan struct{}
}

func (w watch) start(conn driver.Conn) error {
	return conn.WatchKey(w.chord, func() {
		select {
		case w.pressed <- struct{}{}:
		default:
		}
	})
}

func open(ctx context.Context, connect func() (driver.Conn, error)) (*desktop, error) {
	d := &desktop{connect: connect, lock: make(chan struct{}, 1)}
	if err := d.dial(ctx); err != nil {
		return nil, err
	}
	d.lifetime, d.cancel = context.WithCancel(context.Background())
	go d.keepConnected()
	return d, nil
}

func (d *desktop) Close() error {
	d.cancel()
	d.lock <- struct{}{}
	defer func() { <-d.lock }()
	var err error
	if d.mayBeDown {
		err = d.call(context.Background(), func(conn driver.Conn) error { return conn.Button(false) })
		d.mayBeDown = false
	}
	d.disconnect()
	return err
}

// keepConnected reconnects without waiting for a call, since the stop key has to work even
// while the rest of the host is idle.
func (d *desktop) keepConnected() {
	for d.lifetime.Err() == nil {
		lost, err := query(d.lifetime, d, func(conn driver.Conn) (<-chan struct{}, error) { return conn.Lost(), nil })
		if err == nil {
			select {
			case <-lost:
			case <-d.lifetime.Done():
			}
		}
		select {
		case <-time.After(reconnectDelay):
		case <-d.lifetime.Done():
		}
	}
}

// query is do for a call with a result.
func query[T any](ctx context.Context, d *desktop, f func(driver.Conn) (T, error)) (result T, err error) {
	var answer T // not to be read after an error, when f may still be running
	err = d.do(ctx, func(conn driver.Conn) (err error) {
		answer, err = f(conn)
		return err
	})
	if err == nil {
		result = answer
	}
	return result, err
}

func (d *desktop) do(ctx context.Context, f func(driver.Conn) error) error {
	return d.withLock(ctx, func() error { return d.call(ctx, f) })
}

func (d *desktop) withLock(ctx context.Context, f func() error) error {
	select {
	case d.lock <- struct{}{}:
		defer func() { <-d.lock }()
	case <-ctx.Done():
	case <-d.lifetime.Done():
	case <-time.After(callTimeout):
		return errFrozen
	}
	switch {
	case d.lifetime.Err() != nil:
		return errClosed
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return f()
}

// call runs f on a live connection. The caller has the lock.
func (d *desktop) call(ctx context.Context, f func(driver.Conn) error) error {
	if d.conn != nil {
		select {
		case <-d.conn.Lost():
			d.disconnect()
		default:
		}
	}
	if d.conn == nil {
		if err := d.dial(ctx); err != nil {
			if ctx.Err() != nil || errors.Is(err, sdk.ErrAway) {
				return err
			}
			return fmt.Errorf("%w: %w", driver.ErrLost, err)
		}
	}
	conn := d.conn
	finished, err := d.await(ctx, func() error { return f(conn) }, conn.Close)
	switch {
	case !finished:
		conn.Abort()
		d.conn = nil
	case errors.Is(err, driver.ErrLost):
		d.disconnect()
	}
	return err
}

// dial opens a connection and brings it to where the last one was, except that the button is up:
// a press that a frozen server had queued must not outlast the gesture.
func (d *desktop) dial(ctx context.Context) error {
	var conn driver.Conn
	watches, release := d.watches, d.mayBeDown
	discard := func() {
		if conn != nil {
			conn.Close()
		}
	}
	finished, err := d.await(ctx, func() error {
		opened, err := d.connect()
		if err != nil {
			return err
		}
		conn = opened
		for _, w := range watches {
			err = errors.Join(err, w.start(conn))
		}
		if release {
			err = errors.Join(err, conn.Button(false))
		}
		return err
	}, discard)
	switch {
	case err == nil:
		d.conn, d.mayBeDown = conn, false
	case finished:
		discard()
	}
	return err
}

// await waits for f as long as callTimeout and ctx allow. If it gives up, cleanUp runs
// whenever f does return.
func (d *desktop) await(ctx context.Context, f func() error, cleanUp func()) (finished bool, err error) {
	done := make(chan error, 1)
	go func() { done <- f() }()
	select {
	case err := <-done:
		return true, err
	case <-time.After(callTimeout):
		err = errFrozen
	case <-ctx.Done():
		err = ctx.Err()
	}
	select {
	case err := <-done:
		return true, err
	case <-time.After(cancelGrace):
	}
	go func() {
		<-done //nolint:errcheck // nobody is waiting for its outcome any more
		cleanUp()
	}()
	return false, err
}

func (d *desktop) disconnect() {
	if d.conn != nil {
		d.conn.Close()
		d.conn = nil
	}
}
