package plugins

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc"
)

type method[Request, Reply any] func(context.Context, Request, ...grpc.CallOption) (Reply, error)

// within makes a call, and takes the process for hung if it lasts longer than limit.
func within[Request, Reply any](ctx context.Context, p *Process, limit time.Duration, call method[Request, Reply], req Request) (Reply, error) {
	defer Overdue(limit, func() { p.Hung(fmt.Sprintf("it gave no answer within %v", limit)) })()
	reply, err := call(ctx, req)
	return reply, p.explain(err)
}

// brief makes a call that should not take long at all.
func brief[Request, Reply any](ctx context.Context, p *Process, call method[Request, Reply], req Request) (Reply, error) {
	return within(ctx, p, callTime, call, req)
}

// Overdue calls f once limit has passed, unless the returned function is called first. A host
// that wakes from a suspension past the limit leaves a moment for the answer to arrive.
func Overdue(limit time.Duration, f func()) (stop func()) {
	const lastMoment = 200 * time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	timer := time.AfterFunc(limit-lastMoment, func() {
		select {
		case <-ctx.Done():
		case <-time.After(lastMoment):
			f()
		}
	})
	return func() {
		timer.Stop()
		cancel()
	}
}
