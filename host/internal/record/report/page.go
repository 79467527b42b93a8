package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
)

// firstEndings is how many pictures are on show before the rest is unfolded.
const firstEndings = 12

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"css": func() template.CSS { return template.CSS(pageCSS) }, "grouped": grouped, "length": length, "readout": readout,
		"clock": func(t time.Time) string { return t.Format(time.TimeOnly) },
		"date":  func(t time.Time) string { return t.Format("Mon 2 Jan 2006, 15:04") },
	}).Parse(pageHTML))
})

// A page is what the template shows.
type page struct {
	Run
	Mark       Mark
	Began, Now time.Time
	Took       time.Duration
	// Summary is nil while the run goes on.
	Summary *session.Summary
	Counts  session.Counts
	Results session.Results
	// Waiting is why play has paused, if it has.
	Waiting string

	Charts []chart
	// Ticks label the start, the middle and the end of the charts.
	Ticks  []string
	Shares []share
	Clicks map[string]int

	// Games are newest first. Those with a picture are also in Latest, or else in Earlier.
	Games, Latest, Earlier []game
	// Readouts names those that any game has.
	Readouts []string
	Unknowns []Unknown
	Unknown  int
}

// A share is a part of the run's time.
type share struct {
	// Class is its colour.
	Class, Name string
	// Times, unless zero, is how often it came about.
	Times   int
	Took    time.Duration
	Percent float64
}

// Render returns the page as of now, with a [Mark] for the folder of that name. It holds up the
// report's events only to copy what it shows.
func (r *Report) Render(folder string) ([]byte, error) {
	var html bytes.Buffer
	err := pageTemplate().Execute(&html, r.page(folder))
	return html.Bytes(), err
}

func (r *Report) page(folder string) page {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	r.profile.advance(now)
	p := page{
		Run: r.run, Mark: Mark{Folder: folder, Played: r.acted},
		Began: r.began, Now: now, Took: now.Sub(r.began), Summary: r.summary, Counts: r.counts, Results: r.results,
		Clicks: maps.Clone(r.clicks), Unknowns: r.unknowns, Unknown: r.unknown,
	}
	if w := r.profile.waiting; w != nil {
		p.Waiting = w.Reason
	}
	p.Charts, p.Ticks, p.Shares = r.timeline.charts(p.Took), ticks(r.began, p.Took), r.shares(p.Took)

	readouts := map[string]sdk.Readout{}
	for _, g := range slices.Backward(r.games) {
		p.Games = append(p.Games, g)
		maps.Copy(readouts, g.Readouts)
		switch {
		case g.Picture.JPEG == nil:
		case len(p.Latest) < firstEndings:
			p.Latest = append(p.Latest, g)
		default:
			p.Earlier = append(p.Earlier, g)
		}
	}
	p.Readouts = slices.Sorted(maps.Keys(readouts))
	return p
}

// shares returns where the time went: to play first, and then what was lost. What took next to none is left out.
func (r *Report) shares(total time.Duration) []share {
	p := &r.profile
	all := []share{
		{Class: "playing", Name: "The game's animations", Took: p.took(animation)},
		{Class: "playing", Name: "Thinking", Took: p.took(thinking)},
		{Class: "playing", Name: "Moving the pointer", Took: p.took(pointing)},
		{Class: "idle", Name: "Watching a still board", Took: p.took(still)},
		{Class: "idle", Name: "Pop-ups and other screens", Took: p.took(between)},
		{Class: "idle", Name: "Starting, and finding the board", Took: p.took(finding)},
		{Class: "idle", Name: "Paused by you", Took: p.took(paused)},
		{Class: "missing", Name: "Misses", Took: p.took(missing), Times: r.counts.Misses},
	}
	for _, w := range p.longestWaits() {
		all = append(all, share{Class: "waiting", Name: "Waiting: " + w.Reason, Took: w.Took, Times: w.Times})
	}
	for i := range all {
		all[i].Percent = 100 * float64(all[i].Took) / float64(max(total, 1))
	}
	return slices.DeleteFunc(all, func(s share) bool { return s.Took < 50*time.Millisecond })
}

func ticks(began time.Time, took time.Duration) []string {
	layout := time.TimeOnly
	if took > 24*time.Hour {
		layout = "Mon 15:04"
	} else if took > 20*time.Minute {
		layout = "15:04"
	}
	return []string{began.Format(layout), began.Add(took / 2).Format(layout), began.Add(took).Format(layout)}
}

// length words a time in its two largest units.
func length(d time.Duration) string {
	switch seconds, minutes := d.Round(time.Second), d.Round(time.Minute); {
	case d < 10*time.Second:
		return fmt.Sprintf("%.1f\u00a0s", d.Seconds())
	case seconds < time.Minute:
		return fmt.Sprintf("%d\u00a0s", seconds/time.Second)
	case seconds < time.Hour:
		return fmt.Sprintf("%d\u00a0min %d\u00a0s", seconds/time.Minute, seconds%time.Minute/time.Second)
	default:
		return fmt.Sprintf("%d\u00a0h %d\u00a0min", minutes/time.Hour, minutes%time.Hour/time.Minute)
	}
}

// grouped writes a number with commas between its thousands.
func grouped(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func readout(r sdk.Readout) string {
	if r.Total == 0 {
		return grouped(r.Value)
	}
	return grouped(r.Value) + "/" + grouped(r.Total)
}

// Readout words one of the game's numbers, if it has it.
func (g game) Readout(name string) string {
	if number, ok := g.Readouts[name]; ok {
		return readout(number)
	}
	return ""
}
