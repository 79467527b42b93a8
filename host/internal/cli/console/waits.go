package console

import (
	"fmt"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/internal/repeats"
)

// longWait is when a wait gets its line even though others like it have had theirs.
const longWait = 30 * time.Second

// A wait is one pause in play, during which the reason may change many times.
type wait struct {
	reason string
	// causes holds those that it has had.
	causes map[string]bool
	// printed is the cause of its last line, if it has had one.
	printed string
	// timer runs while its cause is another.
	timer *time.Timer
}

// causeOf returns what stays the same while a reason flickers: no details, and no counts.
func causeOf(reason string) string {
	cause, _, _ := strings.Cut(reason, ": ")
	return repeats.Gist(cause)
}

// wait shows why play has paused, or with no reason that it resumes. A cause is told once in each
// wait, and a pipe is spared the short waits that keep recurring. The caller holds mu.
func (p *Play) wait(reason string) {
	w, cause := &p.waiting, causeOf(reason)
	if reason == "" {
		p.object(map[string]any{"event": "waiting", "reason": ""})
		if w.printed != "" {
			p.c.Printf("%s resuming", clock())
		}
		*w = wait{}
		return
	}
	w.reason = reason
	if w.causes == nil {
		w.causes = map[string]bool{}
	}
	if w.causes[cause] {
		return
	}
	w.causes[cause] = true
	p.object(map[string]any{"event": "waiting", "reason": reason})
	if p.c.tty != nil {
		return
	}
	p.waits.Say(cause, p.printWait)
	if w.printed == cause || w.timer != nil {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(longWait, func() {
		p.update(func() {
			if w.timer != timer { // it is of an earlier wait
				return
			}
			w.timer = nil
			if w.printed != causeOf(w.reason) {
				p.printWait(1)
			}
		})
	})
	w.timer = timer
}

func (p *Play) printWait(times int) {
	p.waiting.printed = causeOf(p.waiting.reason)
	p.c.Printf("%s waiting: %s%s", clock(), oneLine(p.waiting.reason), howOften(times))
}

// note prints a line about something that may happen thousands of times in a night.
func (p *Play) note(text string) {
	p.notes.Say(text, func(times int) { p.c.Printf("%s %s%s", clock(), text, howOften(times)) })
}

// howOften ends a line that stands for several.
func howOften(times int) string {
	if times == 1 {
		return ""
	}
	return fmt.Sprintf(" (%d times since the last such line)", times)
}

func clock() string { return time.Now().Format(time.TimeOnly) }
