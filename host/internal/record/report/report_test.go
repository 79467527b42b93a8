package report

import (
	"bytes"
	"fmt"
	"image"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
)

// A player tells a report of play, on the clock of package synctest.
type player struct {
	*Report
	counts session.Counts
	game   session.Game
}

// spend tells of an event, and lets time pass.
func (p *player) spend(event session.Event, d time.Duration) {
	p.Watch(event)
	time.Sleep(d)
}

func saw(state sdk.BoardState) session.Saw { return session.Saw{Frame: board.Frame{State: state}} }

// turn takes a second: 0.1 s to think, 0.2 s to point, and 0.7 s of animation, or of a still board for a miss.
func (p *player) turn(missed bool) {
	score := map[string]sdk.Readout{"score": {Value: p.game.Moves * (100 + p.game.Number%50)}}
	p.spend(session.Awaited{Board: sdk.Board{Readouts: score}}, 300*time.Millisecond)
	p.Watch(session.Acted{Took: 200 * time.Millisecond})
	counted, state := session.Counted{Moves: 1}, sdk.Moving
	if missed {
		counted, state = session.Counted{Misses: 1}, sdk.AtRest
	}
	p.spend(saw(state), 700*time.Millisecond)
	p.counts.Moves += counted.Moves
	p.counts.Misses += counted.Misses
	p.game.Moves += counted.Moves
	p.game.Readouts = score
	counted.Total = p.counts
	p.Watch(counted)
}

// play plays a game of ten moves, whose picture takes 10 KB.
func (p *player) play(result sdk.Result) {
	p.game = session.Game{Number: p.game.Number + 1, Result: result, Took: 10 * time.Second}
	for range 10 {
		p.turn(false)
	}
	p.Watch(session.GameOver{Game: p.game})
	p.Illustrate(p.game.Number, Thumbnail{JPEG: make([]byte, 10_000), Size: image.Pt(400, 300)})
}

func render(t *testing.T, r *Report) string {
	t.Helper()
	page, err := r.Render("folder")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestEveryMomentIsBookedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &player{Report: New(Run{}, 1e6)}
		time.Sleep(2 * time.Second)
		p.turn(true)
		p.play(sdk.Won)
		for range 2 {
			p.spend(saw(sdk.Unreadable), 3*time.Second)
			for cells := range 5 {
				p.spend(session.Waiting{Reason: fmt.Sprint(cells, " cells are odd")}, time.Second)
				p.spend(session.Waiting{Reason: "it is dimmed"}, 2*time.Second)
			}
			p.Watch(session.Waiting{})
		}
		p.spend(session.Held{Paused: true}, time.Minute)
		p.Watch(session.Held{})

		var got []string
		for _, s := range p.page("").Shares {
			got = append(got, fmt.Sprint(s.Name, " ", s.Took, " ", s.Times))
		}
		want := "The game's animations 7s 0;Thinking 1s 0;Moving the pointer 2s 0;Pop-ups and other screens 6s 0;" +
			"Starting, and finding the board 2s 0;Paused by you 1m0s 0;Misses 1s 1;Waiting: it is dimmed 20s 2;Waiting: 0 cells are odd 10s 2"
		if strings.Join(got, ";") != want {
			t.Errorf("got %q", got)
		}
	})
}

func heap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestANightTakesNoMoreRoomThanAnEvening(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const room = 500_000
		p := &player{Report: New(Run{}, room)}
		play := func(games int) (pageSize int, memory uint64) {
			for i := range games {
				p.play(sdk.Won)
				p.spend(session.Waiting{Reason: strings.Repeat("o", i%100+1)}, time.Second)
				p.Watch(session.Waiting{})
				p.Watch(session.Clicked{Button: fmt.Sprint(p.game.Number)})
			}
			return len(render(t, p.Report)), heap()
		}
		p.play(sdk.Lost)
		evening, before := play(1000)
		night, after := play(4000)
		if night > evening*21/20 || night > 2*room || after > before+100_000 {
			t.Errorf("the page grew from %d to %d bytes, and the heap from %d to %d", evening, night, before, after)
		}
		page := render(t, p.Report)
		for _, want := range []string{`id="won" class="won">5,000<`, `id="moves">50,010<`, "Game 1 lost", "Game 5001 won", "highest 1,341", "Waiting: other reasons"} {
			if !strings.Contains(page, want) {
				t.Errorf("the page lacks %s", want)
			}
		}
	})
}

func TestTheLastMoveOfAGameIsCountedAfterItsEnd(t *testing.T) {
	r := New(Run{}, 0)
	r.Watch(session.GameOver{Game: session.Game{Number: 1, Result: sdk.Won, Moves: 3}})
	r.Watch(session.Counted{Misses: 1, Game: session.Game{Number: 1, Result: sdk.Won, Moves: 2, Misses: 1}})
	if games := r.page("").Games; len(games) != 1 || games[0].Moves != 2 || games[0].Misses != 1 {
		t.Errorf("got %+v", games)
	}
}

func TestTextStaysText(t *testing.T) {
	const text = `"><script>`
	r := New(Run{Config: text, Game: text}, 1e6)
	r.Watch(session.Waiting{Reason: text})
	r.Watch(session.Clicked{Button: text})
	r.Watch(session.UnknownScreen{})
	r.SetUnknowns([]Unknown{{Reason: text, File: text}})
	r.Watch(session.GameOver{Game: session.Game{Number: 1, Result: sdk.Won, Readouts: map[string]sdk.Readout{text: {}}}})
	r.Illustrate(1, Shrink(image.NewRGBA(image.Rect(-5, 0, 2000, 1))))
	running := render(t, r)
	r.End(session.Summary{Reason: text})
	if page := running + render(t, r); strings.Contains(page, "<script") || strings.Contains(page, "ZgotmplZ") || strings.Contains(page, "NaN") {
		t.Error(page)
	}
}

func TestAPageHasItsMark(t *testing.T) {
	r := New(Run{Config: strings.Repeat("long", 200)}, 0)
	r.Watch(session.Acted{})
	if got := ReadMark(strings.NewReader(render(t, r))); got != (Mark{"folder", true}) {
		t.Errorf("got %+v", got)
	}
	const version1 = `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="gridpilot-report" content="1 2026-03-01-221530-81736 false">`
	if got := ReadMark(bytes.NewBufferString(version1)); got != (Mark{Folder: "2026-03-01-221530-81736"}) {
		t.Errorf("got %+v", got)
	}
}
