package report

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// maxGames is how many of the newest games are listed, beside those that still have a picture.
	maxGames = 500
	// maxButtons is how many buttons are counted.
	maxButtons = 64
)

// A Run says whose report it is.
type Run struct {
	// Config is the name of the config's file, and Game that of the game.
	Config, Game string
	Seed         uint64
}

// A game is one that has ended.
type game struct {
	session.Game
	At      time.Time
	Picture Thumbnail
}

// An Unknown is a screen with neither a board nor a known button.
type Unknown struct {
	At      time.Time
	Reason  string
	Picture Thumbnail
	// File is the name of the lossless picture beside the page.
	File string
}

// A Report gathers what the page shows. It is safe for concurrent use.
type Report struct {
	run   Run
	began time.Time
	// room bounds the bytes of the endings' pictures.
	room int

	mu       sync.Mutex
	counts   session.Counts
	results  session.Results
	games    []game // oldest first
	profile  profile
	timeline timeline
	clicks   map[string]int
	unknowns []Unknown
	unknown  int // how many there were
	acted    bool
	summary  *session.Summary
}

// New returns the report of a run that begins now. The pictures of its endings take up to room bytes
// before they are encoded into the page.
func New(run Run, room int) *Report {
	now := time.Now()
	return &Report{
		run: run, began: now, room: room, clicks: map[string]int{},
		profile:  profile{since: now, waits: map[string]*wait{}},
		timeline: timeline{width: time.Second, series: map[string]*series{}},
	}
}

// Watch implements [session.Watcher]. It takes no pictures: see [Report.Illustrate] and [Report.SetUnknowns].
func (r *Report) Watch(event session.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	r.profile.note(event, now)
	switch at := now.Sub(r.began); e := event.(type) {
	case session.Awaited:
		r.sample(at, e.Readouts)
	case session.Acted:
		r.acted = true
	case session.Counted:
		r.counts = e.Total
		r.timeline.count(at, e.Moves, e.Misses)
		if score, ok := e.Score["score"]; ok {
			r.timeline.sample(at, "Score, as the display keeps it", sdk.Readout{Value: score})
		}
		if g := r.find(e.Game.Number); g != nil {
			g.Game = e.Game
		}
	case session.GameOver:
		r.results.Add(e.Result)
		r.sample(at, e.Readouts)
		r.games = append(r.games, game{Game: e.Game, At: now})
		r.games = slices.DeleteFunc(r.games, func(g game) bool { return g.Number <= e.Number-maxGames && g.Picture.JPEG == nil })
	case session.Clicked:
		if r.clicks[e.Button] > 0 || len(r.clicks) < maxButtons {
			r.clicks[e.Button]++
		}
	case session.UnknownScreen:
		r.unknown++
	}
}

func (r *Report) sample(at time.Duration, readouts map[string]sdk.Readout) {
	for name, number := range readouts {
		r.timeline.sample(at, name, number)
	}
}

// find returns a game that has ended and is still listed, or nil.
func (r *Report) find(number int) *game {
	if i, ok := slices.BinarySearchFunc(r.games, number, func(g game, n int) int { return cmp.Compare(g.Number, n) }); ok {
		return &r.games[i]
	}
	return nil
}

// Illustrate gives a game the picture of its ending. Where room runs out, the oldest pictures of the
// commonest result make way, so that the one game that was lost in a night of wins stays on show.
func (r *Report) Illustrate(number int, picture Thumbnail) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if g := r.find(number); g != nil {
		g.Picture = picture
	}
	for {
		size, shown, commonest := 0, map[sdk.Result]int{}, sdk.Won
		for _, g := range r.games {
			if g.Picture.JPEG != nil {
				size += len(g.Picture.JPEG)
				shown[g.Result]++
			}
			if shown[g.Result] > shown[commonest] {
				commonest = g.Result
			}
		}
		if size <= r.room && shown[sdk.Won]+shown[sdk.Lost]+shown[sdk.Ended] <= maxGames {
			return
		}
		oldest := slices.IndexFunc(r.games, func(g game) bool { return g.Result == commonest && g.Picture.JPEG != nil })
		r.games[oldest].Picture = Thumbnail{}
	}
}

// SetUnknowns replaces the unknown screens that are shown.
func (r *Report) SetUnknowns(unknowns []Unknown) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unknowns = slices.Clone(unknowns)
}

// End notes how the run has ended.
func (r *Report) End(summary session.Summary) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.summary, r.counts = &summary, summary.Counts
}
