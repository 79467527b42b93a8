// Package vitals logs what a process holds, so that a leak in a long run can be seen from outside.
package vitals

import (
	"context"
	"log/slog"
	"os"
	"runtime/metrics"
	"time"
)

const every = 15 * time.Second

// Report adds a line to the debug log four times a minute, until ctx ends.
func Report(ctx context.Context, log *slog.Logger) {
	samples := []metrics.Sample{{Name: "/sched/goroutines:goroutines"}, {Name: "/gc/heap/live:bytes"}}
	for tick := time.Tick(every); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			metrics.Read(samples)
			log.DebugContext(ctx, "vitals", "goroutines", samples[0].Value.Uint64(), "heap_kib", samples[1].Value.Uint64()>>10, "pid", os.Getpid())
		}
	}
}
