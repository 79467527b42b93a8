package child

import "time"

// A Backoff paces the restarts of a program. The zero value is ready.
type Backoff struct{ failures int }

// Fail counts a failure, and returns the pause before the next start: none after the first,
// then from 100 ms, doubling up to 10 s.
func (b *Backoff) Fail() time.Duration {
	b.failures++
	if b.failures == 1 {
		return 0
	}
	return min(10*time.Second, 100*time.Millisecond<<min(b.failures-2, 7))
}

// Failures returns the number of failures in a row.
func (b *Backoff) Failures() int { return b.failures }

// Reset notes that the program has done useful work.
func (b *Backoff) Reset() { b.failures = 0 }
