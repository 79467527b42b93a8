package console

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/internal/repeats"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// redrawEvery is how often the panel is drawn, at most.
	redrawEvery = 50 * time.Millisecond
	// maxStatuses bounds those that are kept from being printed again.
	maxStatuses = 64
)

// A Play is the [session.Watcher] that shows a run. A terminal gets a panel that is redrawn; a
// pipe gets a line for each move; JSON gets an object for each.
type Play struct {
	c            *Console
	waits, notes repeats.Filter

	mu      sync.Mutex
	view    sdk.View
	counted session.Counted
	waiting wait
	bar     *progressbar.ProgressBar
	// Since its last move, a pipe has had the gists of these statuses, and there have been so many misses.
	statuses map[string]bool
	misses   int
	redraw   *time.Timer // set while the panel is out of date
	ended    bool
}

// Play starts showing a run.
func (c *Console) Play() *Play { return &Play{c: c, statuses: map[string]bool{}} }

// Watch implements [session.Watcher].
func (p *Play) Watch(event session.Event) {
	switch e := event.(type) {
	case session.Said:
		p.c.Printf("%s", e.Text)
		p.object(map[string]any{"event": "message", "text": e.Text})
	case session.Offered:
		p.c.Printf("A new kind of piece (%s) is on the board, and is learnt for this run. To keep it, use the monitor page or run \"gridpilot calibrate\" again.", e.Name)
	case session.Waiting:
		p.update(func() { p.wait(e.Reason) })
	case session.GameOver:
		p.c.Printf("%s %s", clock(), gameLine(e.Game))
		p.object(map[string]any{"event": "game", "game": e.Game})
	case session.Clicked:
		if e.Means == "" { // any other ends a game, which gets a line
			p.note("clicked " + oneLine(e.Button))
		}
		p.object(map[string]any{"event": "button", "button": e.Button, "means": e.Means})
	case session.UnknownScreen:
		p.object(map[string]any{"event": "unknown-screen", "reason": e.Reason})
	case session.Shown:
		p.update(func() { p.show(e.View) })
	case session.Counted:
		p.update(func() { p.count(e) })
	}
}

func (p *Play) object(v map[string]any) {
	if p.c.json {
		_ = p.c.Object(v) // it holds only text, numbers and cells
	}
}

func (p *Play) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return
	}
	change()
	if p.c.tty != nil && p.redraw == nil {
		p.redraw = time.AfterFunc(redrawEvery, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.redraw = nil
			if !p.ended {
				p.drawPanel()
			}
		})
	}
}

func (p *Play) show(view sdk.View) {
	old := p.view
	p.view = view
	if view.Total > 0 && (view.Total != old.Total || view.Done < old.Done) {
		p.bar = progressbar.NewOptions(view.Total, progressbar.OptionSetWriter(io.Discard), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(30), progressbar.OptionSetRenderBlankState(true))
	}
	if view.Total > 0 {
		_ = p.bar.Set(min(view.Done, view.Total)) // it draws into its own buffer
	}
	switch gist := repeats.Gist(view.Status); {
	case p.c.tty != nil:
	case view.Total > 0:
		if view.Total != old.Total || 10*view.Done/view.Total != 10*old.Done/view.Total {
			p.c.Printf("%d/%d %s", view.Done, view.Total, oneLine(view.Status))
		}
	case len(view.Moves) == 0 && view.Status != "" && !p.statuses[gist] && !p.c.json: // a move gets its line when it is counted
		p.c.Printf("%s", oneLine(view.Status))
		if len(p.statuses) == maxStatuses {
			clear(p.statuses)
		}
		p.statuses[gist] = true
	}
}

func (p *Play) count(e session.Counted) {
	p.counted = e
	if p.c.tty != nil || p.view.Total > 0 {
		return
	}
	event := map[string]any{"event": "move", "moves": e.Total.Moves, "misses": e.Total.Misses}
	line := fmt.Sprintf("move %d", e.Total.Moves)
	if e.Moves == 0 {
		event["event"], line = "miss", fmt.Sprintf("miss %d", e.Total.Misses)
	}
	if cells := p.chosen(); len(cells) > 0 {
		event["cells"] = cells
		line += ": " + strings.Trim(fmt.Sprint(cells), "[]")
	}
	if len(e.Score) > 0 {
		event["display"] = e.Score
		line += "  (" + figures(e.Score) + ")"
	}
	p.object(event)
	if e.Moves == 0 {
		p.misses += e.Misses
		if p.misses > e.Misses { // the next move's line tells of the rest
			return
		}
	} else {
		if p.misses > 1 {
			line += fmt.Sprintf(", after %d misses", p.misses)
		}
		p.misses = 0
		maps.DeleteFunc(p.statuses, func(gist string, _ bool) bool { return gist != repeats.Gist(p.view.Status) })
	}
	if !p.c.json {
		p.c.Printf("%s", line)
	}
}

func (p *Play) chosen() []sdk.Cell {
	if len(p.view.Moves) == 0 {
		return nil
	}
	return p.view.Moves[0].Cells
}

// figures words a display's score, with "score" itself first.
func figures(score map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(score)) {
		part := fmt.Sprintf("%s %d", oneLine(name), score[name])
		if name == "score" {
			parts = slices.Insert(parts, 0, part)
		} else {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}

// gameLine words the end of a game.
func gameLine(g session.Game) string {
	line := fmt.Sprintf("game %d %s: %s, %s in %v", g.Number, g.Result, counted(g.Moves, "move", "moves"), counted(g.Misses, "miss", "misses"), g.Took.Round(100*time.Millisecond))
	var numbers []string
	for _, name := range slices.Sorted(maps.Keys(g.Readouts)) {
		numbers = append(numbers, fmt.Sprintf("%s %v", oneLine(name), g.Readouts[name]))
	}
	if numbers != nil {
		line += "; " + strings.Join(numbers, ", ")
	}
	return line
}

func (p *Play) drawPanel() {
	totals := fmt.Sprintf("moves %d, misses %d", p.counted.Total.Moves, p.counted.Total.Misses)
	if len(p.counted.Score) > 0 {
		totals = figures(p.counted.Score) + "; " + totals
	}
	text := []string{oneLine(p.view.Status), totals}
	if p.waiting.reason != "" {
		text[0] = "waiting: " + oneLine(p.waiting.reason)
	}
	if p.view.Total > 0 {
		text[1] = oneLine(p.bar.String())
	}
	panel := append(p.c.boardLines(p.view, p.chosen()), text...)
	if _, height, err := term.GetSize(int(p.c.tty.Fd())); err == nil && height > 0 && len(panel) >= height {
		panel = text
	}
	p.c.mu.Lock()
	defer p.c.mu.Unlock()
	p.c.draw(panel)
}

// End leaves the last board on show, and prints the summary.
func (p *Play) End(summary session.Summary) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended = true
	if p.c.json {
		return p.c.Object(summary)
	}
	p.c.mu.Lock()
	p.c.draw(nil)
	p.c.mu.Unlock()
	if p.view.Grid.Rows > 0 {
		p.c.Board(p.view.Grid, p.view.Layers, p.view.Kinds)
	}
	end := fmt.Sprintf("%s ended (%s)", summary.Game, summary.End)
	if summary.Reason != "" && summary.Err == nil { // a failure gets its own error line
		end += ": " + oneLine(summary.Reason)
	}
	line := fmt.Sprintf("%s, %s in %v", counted(summary.Moves, "move", "moves"), counted(summary.Misses, "miss", "misses"), summary.Took.Round(100*time.Millisecond))
	if len(summary.Score) > 0 {
		line += "; " + figures(summary.Score)
	}
	if summary.StandIns > 0 {
		line += "; " + counted(summary.StandIns, "answer", "answers") + " from the standby solver"
	}
	if summary.Restarts > 0 {
		line += "; " + counted(summary.Restarts, "restart", "restarts") + " of the plugin"
	}
	if r := summary.Results; r.Total() > 0 && summary.Details["games"] == nil {
		end += fmt.Sprintf("\n%s: %d won, %d lost, %d ended", counted(r.Total(), "game", "games"), r.Won, r.Lost, r.Ended)
	}
	p.c.Printf("%s\n%s; seed %d", end, line, summary.Seed)
	if summary.Report != "" {
		p.c.Printf("report: %s", summary.Report)
	}
	return nil
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
