//go:build linux || windows

package desktop

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

// A blockable is a system that can turn input down for a while.
type blockable struct {
	driver.Conn
	blocked, down *atomic.Bool
	closed        chan struct{}
}

func (b blockable) Button(down bool) error {
	if b.blocked.Load() {
		return driver.AwayError("blocked")
	}
	b.down.Store(down)
	return nil
}

func (b blockable) Lost() <-chan struct{} { return b.closed }

func (b blockable) Close() { close(b.closed) }

func TestBlockedReleaseIsMadeUpFor(t *testing.T) {
	var blocked, down atomic.Bool
	d, err := open(t.Context(), func() (driver.Conn, error) {
		return blockable{blocked: &blocked, down: &down, closed: make(chan struct{})}, nil
	})
	must(t, err)
	defer d.Close()
	must(t, d.Button(t.Context(), true))
	blocked.Store(true)
	for range 2 {
		if err := d.Button(t.Context(), false); !errors.Is(err, sdk.ErrAway) || err.Error() != "blocked" {
			t.Fatalf("a blocked release gave %v", err)
		}
	}
	blocked.Store(false)
	testrig.Eventually(t, "the release, with no call", func() bool { return !down.Load() })
}
