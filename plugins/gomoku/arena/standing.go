package arena

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxListedMoves keeps the summary within the size of one message to the host.
const maxListedMoves = 200_000

// details is the arena's share of the run's summary. A restarted plugin goes on from it.
type details struct {
	// Games lists the latest games. The file has them all.
	Games []listedGame `json:"games"`
	Arena standing     `json:"arena"`
}

type listedGame struct {
	Result string       `json:"result"`
	Side   rules.Stone  `json:"side"`
	By     rules.Ending `json:"by"`
	Moves  []sdk.Cell   `json:"moves"`
}

// A standing counts from the player's side. Games that ended in a forfeit are in none of its
// figures but the loser's Forfeits.
type standing struct {
	Won   int `json:"won"`
	Lost  int `json:"lost"`
	Drawn int `json:"drawn"`
	// Pairs counts the openings from which the player got 0, ½, 1, 1½ and 2 points.
	Pairs    [5]int     `json:"pairs"`
	Score    float64    `json:"score"`
	Elo      int        `json:"elo"`
	EloLow   int        `json:"elo_low"`
	EloHigh  int        `json:"elo_high"`
	SPRT     *testState `json:"sprt,omitempty"`
	Player   usage      `json:"player"`
	Opponent usage      `json:"opponent"`
	File     string     `json:"file"`
}

// usage is how one solver has behaved, by the arena's clock.
type usage struct {
	Name      string  `json:"name"`
	Moves     int     `json:"moves"`
	TotalMS   float64 `json:"total_ms"`
	LongestMS float64 `json:"longest_ms"`
	Overruns  int     `json:"overruns"`
	Forfeits  int     `json:"forfeits"`
}

func (u *usage) addMove(took, allowed time.Duration) {
	ms := float64(took.Microseconds()) / 1000
	u.Moves, u.TotalMS, u.LongestMS = u.Moves+1, u.TotalMS+ms, max(u.LongestMS, ms)
	if took > allowed {
		u.Overruns++
	}
}

func (u *usage) add(more usage) {
	u.Name, u.LongestMS = more.Name, max(u.LongestMS, more.LongestMS)
	u.Moves += more.Moves
	u.TotalMS += more.TotalMS
	u.Overruns += more.Overruns
	u.Forfeits += more.Forfeits
}

func (s *standing) scored() int { return s.Won + s.Lost + s.Drawn }
func (s *standing) played() int { return s.scored() + s.Player.Forfeits + s.Opponent.Forfeits }

// halfPoints returns the player's points from a game, doubled, and whether the game counts.
func (g listedGame) halfPoints() (int, bool) {
	switch g.Result {
	case g.Side.String():
		return 2, g.By != rules.Forfeit
	case g.Side.Other().String():
		return 0, g.By != rules.Forfeit
	}
	return 1, true
}

// add takes in the next game, in the order of their numbers.
func (d *details) add(b bout, test *SPRT) {
	s, result := &d.Arena, b.game.Result()
	game := listedGame{Result: result.String(), Side: b.side, By: result.By, Moves: b.game.Moves()}
	s.Player.add(b.usage[0])
	s.Opponent.add(b.usage[1])
	if halves, counts := game.halfPoints(); counts {
		*[]*int{&s.Lost, &s.Drawn, &s.Won}[halves]++
		if b.number%2 == 1 {
			if first, counts := d.Games[len(d.Games)-1].halfPoints(); counts {
				s.Pairs[first+halves]++
			}
		}
		e := estimateOf(s.Pairs)
		s.Score = (float64(s.Won) + float64(s.Drawn)/2) / float64(s.scored())
		low, high := e.interval(s.Score)
		s.Elo, s.EloLow, s.EloHigh = elo(s.Score), elo(low), elo(high)
		if test != nil {
			s.SPRT = test.judge(e)
		}
	}

	d.Games = append(d.Games, game)
	first := len(d.Games)
	for moves := 0; first > 0 && moves < maxListedMoves; first-- {
		moves += len(d.Games[first-1].Moves) + 8 // the rest of an entry is about eight moves long
	}
	d.Games = d.Games[first:]
}

// status is the standing in one line.
func (s *standing) status() string {
	text := fmt.Sprintf("%s against %s: won %d, lost %d, drew %d", s.Player.Name, s.Opponent.Name, s.Won, s.Lost, s.Drawn)
	if s.scored() > 0 {
		text += fmt.Sprintf("; %.1f%%, Elo %+d (%+d to %+d)", 100*s.Score, s.Elo, s.EloLow, s.EloHigh)
	}
	if s.SPRT != nil {
		text += fmt.Sprintf("; LLR %.2f of ±%.2f", s.SPRT.LLR, s.SPRT.Bound)
	}
	return text
}

func (s *standing) table() string {
	var text strings.Builder
	fmt.Fprintln(&text, s.status())
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tsolver\tmoves\tms a move\tlongest\toverruns\tforfeits")
	for i, u := range []usage{s.Player, s.Opponent} {
		fmt.Fprintf(table, "%s\t%s\t%d\t%.1f\t%.1f\t%d\t%d\n",
			roles[i], u.Name, u.Moves, u.TotalMS/float64(max(1, u.Moves)), u.LongestMS, u.Overruns, u.Forfeits)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return text.String() + "the games are in " + s.File
}
