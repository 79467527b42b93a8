package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

// A Finding is the outcome of one check by [Diagnose].
type Finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	// Hint says how to mend a failure.
	Hint string `json:"hint,omitempty"`
}

// Diagnose tries all that a run needs of the desktop. It clicks and types nothing. stopKey is
// the chord that stops a run, or empty for none.
func Diagnose(ctx context.Context, stopKey string) []Finding {
	d, err := open(ctx, Options{}.connect)
	if err != nil {
		return []Finding{finding("desktop", "", err)}
	}
	defer d.Close()
	var findings []Finding
	for _, check := range []struct {
		name string
		run  func(context.Context) (string, error)
	}{
		{"desktop", d.checkSystem}, {"monitors", d.checkMonitors}, {"capture", d.checkCapture},
		{"pointer", d.checkPointer}, {"windows", d.checkWindows},
		{"stop key", func(ctx context.Context) (string, error) { return d.checkStopKey(ctx, stopKey) }},
	} {
		detail, err := check.run(ctx)
		findings = append(findings, finding(check.name, detail, err))
	}
	return findings
}

func finding(name, detail string, err error) Finding {
	if err == nil {
		return Finding{Name: name, OK: true, Detail: detail}
	}
	f := Finding{Name: name, Detail: err.Error()}
	if worded, ok := errors.AsType[*sdk.Error](err); ok {
		f.Hint = worded.Hint
	}
	return f
}

func (d *desktop) checkSystem(ctx context.Context) (string, error) {
	return query(ctx, d, func(conn driver.Conn) (string, error) { return conn.Describe(), nil })
}

func (d *desktop) checkMonitors(ctx context.Context) (string, error) {
	monitors, err := d.Monitors(ctx)
	var each []string
	for _, m := range monitors {
		each = append(each, describeRect(m))
	}
	return strings.Join(each, "; "), err
}

func (d *desktop) checkCapture(ctx context.Context) (string, error) {
	monitors, err := d.Monitors(ctx)
	if err != nil {
		return "", err
	}
	picture := image.NewRGBA(monitors[0])
	var took time.Duration
	for range 2 { // the first sets things up
		start := time.Now()
		if err := d.CaptureInto(ctx, picture); err != nil {
			return "", err
		}
		took = time.Since(start)
	}
	return fmt.Sprintf("the primary monitor takes %.1f ms", took.Seconds()*1000), nil
}

// checkPointer moves the pointer to where it is, which is enough for a system to refuse.
func (d *desktop) checkPointer(ctx context.Context) (string, error) {
	at, err := d.Pointer(ctx)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("at %d,%d, and can be moved", at.X, at.Y), d.MoveTo(ctx, at)
}

func (d *desktop) checkWindows(ctx context.Context) (string, error) {
	windows, err := d.Windows(ctx)
	titled := 0
	for _, w := range windows {
		if w.Title != "" {
			titled++
		}
	}
	return fmt.Sprintf("%d with a title", titled), err
}

func (d *desktop) checkStopKey(ctx context.Context, text string) (string, error) {
	if text == "" {
		return "turned off", nil
	}
	c, err := chord.Parse(text)
	if err != nil {
		return "", err
	}
	return query(ctx, d, func(conn driver.Conn) (advice string, err error) {
		err = conn.WatchKey(c, func() {})
		if checker, ok := conn.(driver.KeyChecker); ok && err == nil {
			advice, err = checker.CheckKey(c)
		}
		return c.String() + " can be heard " + cmp.Or(advice, "in any window"), err
	})
}
