package session

import (
	"context"
	"encoding/json"
	"image"
	"maps"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
)

// maxGames is how many games a summary lists. Older ones are only counted.
const maxGames = 10_000

// A Game is one game, or one level, that was played on a screen.
type Game struct {
	// Number counts from 1 in each run.
	Number int `json:"number"`
	// Result is empty while it goes on.
	Result sdk.Result `json:"result"`
	Moves  int        `json:"moves"`
	Misses int        `json:"misses"`
	// Readouts holds the last value that was read of each. It must not be changed.
	Readouts map[string]sdk.Readout `json:"readouts,omitempty"`
	// Took is the time from its first gesture to its end.
	Took time.Duration `json:"-"`
}

// MarshalJSON adds Took as "seconds".
func (g Game) MarshalJSON() ([]byte, error) {
	type plain Game
	return json.Marshal(struct {
		plain
		Seconds float64 `json:"seconds"`
	}{plain(g), seconds(g.Took)})
}

// Results counts games by how they ended.
type Results struct{ Won, Lost, Ended int }

// Add counts one game.
func (r *Results) Add(result sdk.Result) {
	switch result {
	case sdk.Won:
		r.Won++
	case sdk.Lost:
		r.Lost++
	default:
		r.Ended++
	}
}

// Total returns the number of games.
func (r Results) Total() int { return r.Won + r.Lost + r.Ended }

// A gameList holds the games of a run. A gesture begins one, and counts go to it until the next
// begins, even after its end: the move that wins is counted once the next board is there. The zero
// value is empty, and it is safe for concurrent use.
type gameList struct {
	mu      sync.Mutex
	games   []Game // only the last may lack a result
	results Results
	began   time.Time // of the last
	// uncounted is 1 from a gesture to the next count.
	uncounted int
	readouts  map[string]sdk.Readout // of the last board
}

// open returns the game that goes on, or nil. The caller holds mu.
func (l *gameList) open() *Game {
	if n := len(l.games); n > 0 && l.games[n-1].Result == "" {
		return &l.games[n-1]
	}
	return nil
}

// current returns the game that goes on, if one does, and how many of its moves await their count.
func (l *gameList) current() (game Game, uncounted int, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if g := l.open(); g != nil {
		return *g, l.uncounted, true
	}
	return Game{}, 0, false
}

// act notes a gesture that began at a time.
func (l *gameList) act(at time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.uncounted = 1
	if l.open() == nil {
		l.games, l.began = append(l.games, Game{Number: l.results.Total() + 1, Readouts: l.readouts}), at
	}
}

// see notes the readouts that came with a board.
func (l *gameList) see(readouts map[string]sdk.Readout) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.readouts = readouts
	if g := l.open(); g != nil {
		g.Readouts = updated(g.Readouts, readouts)
	}
}

// updated returns the old readouts with the fresh ones over them, and changes neither.
func updated(old, fresh map[string]sdk.Readout) map[string]sdk.Readout {
	if len(fresh) == 0 {
		return old
	}
	all := make(map[string]sdk.Readout, len(fresh))
	maps.Copy(all, old)
	maps.Copy(all, fresh)
	return all
}

// count adds to the last game, and returns it.
func (l *gameList) count(moves, misses int) Game {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.uncounted = 0
	if len(l.games) == 0 {
		return Game{}
	}
	g := &l.games[len(l.games)-1]
	g.Moves += moves
	g.Misses += misses
	return *g
}

// end ends the game that goes on, if one does, and returns it.
func (l *gameList) end(result sdk.Result, readouts map[string]sdk.Readout) (Game, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	g := l.open()
	if g == nil {
		return Game{}, false
	}
	g.Result, g.Readouts, g.Took = result, updated(g.Readouts, readouts), time.Since(l.began)
	l.results.Add(result)
	l.games = l.games[max(0, len(l.games)-maxGames):]
	return *g, true
}

// discard forgets the game that goes on.
func (l *gameList) discard() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open() != nil {
		l.games = l.games[:len(l.games)-1]
	}
}

// list returns the games, never as nil, and the count of their results.
func (l *gameList) list() ([]Game, Results) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]Game{}, l.games...), l.results
}

// endGame ends the present game, if there is one, as its last screen shows. The move that led there
// has yet to be counted, so the event counts it ahead. It calls the tracker.
func (s *Session) endGame(ctx context.Context, result sdk.Result) {
	_, uncounted, _ := s.games.current()
	s.closeGame(ctx, result, uncounted)
}

// cutGame ends the present game with no verdict. One without a move is not worth listing.
func (s *Session) cutGame(ctx context.Context) {
	if game, _, _ := s.games.current(); game.Moves == 0 {
		s.games.discard()
	}
	s.closeGame(ctx, sdk.Ended, 0)
}

// closeGame ends the present game, if there is one, and tells the watchers, with ahead more moves.
func (s *Session) closeGame(ctx context.Context, result sdk.Result, ahead int) {
	if _, _, ok := s.games.current(); !ok {
		return
	}
	var picture *image.RGBA
	var readouts map[string]sdk.Readout
	if sc := s.screen.Load(); ctx.Err() == nil {
		// A screen that fails is the tracker's to report. The game has ended all the same.
		picture, _ = sc.tracker.Snapshot(ctx)
		readouts, _ = sc.tracker.Readouts(ctx)
	}
	if game, ok := s.games.end(result, readouts); ok {
		game.Moves += ahead
		s.emit(GameOver{Game: game, Picture: picture})
	}
}
