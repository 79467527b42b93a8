//go:build linux || windows

package desktop

import (
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

func mustOpen(t testing.TB, options Options) Desktop {
	t.Helper()
	d, err := Open(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(testrig.Patience):
		t.Fatal("the input did not arrive")
	}
	return value
}
