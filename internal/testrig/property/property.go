// Package property runs property tests on a fixed seed, so that a run fails only for a change.
// To try other cases, give a package's tests -rapid.seed and -rapid.checks.
package property

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// fixSeed replaces rapid's default, which is a new seed for each run.
var fixSeed = sync.OnceValue(func() error {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		return seed.Value.Set("1")
	}
	return nil
})

// Check is [rapid.Check].
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if err := fixSeed(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, holds)
}
