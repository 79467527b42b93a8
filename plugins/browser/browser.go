// Package browser is the display that plays in a tab of Chrome, Chromium or Edge, through the
// DevTools protocol. It takes pixels from the tab and gives it input events, and reads nothing
// of the page but its address and title.
//
// A screen keeps a session alive: one connection to a browser, with the game's tab in it. A tab
// follows its page, and has a stream of frames and a queue of pointer events.
package browser

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
)

// Display returns the part.
func Display() sdk.Display {
	return sdk.Display{
		Name:  "browser",
		About: "a tab of Chrome, Chromium or Edge, which leaves your mouse free",
		New:   func() sdk.Screen { return &screen{Settings: settings{Width: 1280, Height: 900}} },
		Probe: func(context.Context) (string, error) { return findProgram("") },
	}
}

type settings struct {
	URL      string   `yaml:"url" doc:"The game's page. Nothing is clicked on any other site."`
	Headless bool     `yaml:"headless" doc:"Show no window. That is so anyway where there is no desktop."`
	Width    int      `yaml:"width" min:"200" max:"7680" doc:"The width of the page, in pixels."`
	Height   int      `yaml:"height" min:"200" max:"4320" doc:"The height of the page, in pixels."`
	Touch    bool     `yaml:"touch" doc:"Give the page a touch screen, and play with a finger."`
	Lossless bool     `yaml:"lossless" doc:"Take frames as PNG, which is slower than JPEG."`
	Program  string   `yaml:"program" doc:"The browser's name or path, if it is not to be the first that is found."`
	Profile  sdk.Path `yaml:"profile" doc:"The folder that keeps logins and saved games. By default each site has its own."`
	Flags    []string `yaml:"flags" doc:"Further arguments for the browser, each as --name or --name=value."`
	Attach   string   `yaml:"attach" doc:"The debugging port of a browser that runs already, to play in one of its tabs."`
}

// Validate implements [sdk.Validator].
func (s *settings) Validate() error {
	s.URL = strings.TrimSpace(s.URL)
	switch u, err := url.Parse(s.URL); {
	case s.URL == "" && s.Attach == "":
		return &sdk.Error{Key: "url", Message: "is needed", Hint: `give the game's page, as in url: "https://example.com/game"`}
	case s.URL == "":
	case err != nil || u.Scheme != "file" && (u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == ""):
		return &sdk.Error{Key: "url", Message: fmt.Sprintf("%.100q is not the address of a page", s.URL), Hint: "start it with https://, http:// or file:///"}
	}
	for i, flag := range s.Flags {
		if !strings.HasPrefix(flag, "--") {
			return &sdk.Error{Key: fmt.Sprintf("flags[%d]", i), Message: fmt.Sprintf("%.100q is not a flag", flag), Hint: "write --name or --name=value"}
		}
	}
	if s.Attach != "" {
		_, err := debuggingAddress(s.Attach)
		return err
	}
	return nil
}

// debuggingAddress reads a port, or a loopback host with one. The protocol has neither
// passwords nor encryption, so no other host will do.
func debuggingAddress(text string) (string, error) {
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "http://"), "/")
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		port = text
	}
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return "", &sdk.Error{Key: "attach", Message: fmt.Sprintf("%.100q is not a port", text), Hint: "give the number that follows the browser's --remote-debugging-port"}
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return "", &sdk.Error{Key: "attach", Message: fmt.Sprintf("%.100q is not this machine", host), Hint: "forward the port with ssh -L"}
	}
	return net.JoinHostPort(host, port), nil
}

// away returns an [sdk.ErrAway] with a cause.
func away(format string, args ...any) error {
	return fmt.Errorf("%w: %s", sdk.ErrAway, fmt.Sprintf(format, args...))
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
