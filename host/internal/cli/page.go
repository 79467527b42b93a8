package cli

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/monitor"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/page"
)

// partingTime is how long open pages have to hear that a run has ended.
const partingTime = 300 * time.Millisecond

// A pageAddress is the value of --monitor. Empty is any free port.
type pageAddress string

const pageOff pageAddress = "off"

func (p *pageAddress) String() string { return string(*p) }
func (p *pageAddress) Type() string   { return "address" }

func (p *pageAddress) Set(text string) error {
	if *p = pageOff; strings.EqualFold(text, string(pageOff)) {
		return nil
	}
	address, err := monitor.ParseAddress(text)
	*p = pageAddress(address)
	return err
}

// servePage serves the monitor page and prints its address, until stop is called.
func (a *app) servePage(ctx context.Context, address pageAddress, handler http.Handler) (stop func(), err error) {
	ln, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(string(address), "127.0.0.1:0"))
	if err != nil {
		return nil, problem.New("choose another port with --monitor", "the monitor page cannot be served: %v", err)
	}
	url, server := page.Serve(ln, handler)
	a.console.Printf("monitor: %s", url)
	return func() {
		parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTime)
		defer cancel()
		if server.Shutdown(parting) != nil {
			server.Close()
		}
	}, nil
}
