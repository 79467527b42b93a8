package arena

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// details is the arena's share of the run's summary. A restarted plugin goes on from it.
type details struct {
	// Games lists the latest games. The file has them all.
	Games []match.Played `json:"games"`
	Arena standing       `json:"arena"`
}

// A standing is the contest's result so far, from the player's side. A forfeited game counts only
// in the loser's Forfeits.
type standing struct {
	match.Score
	// Pairs counts the openings from which the player got 0, ½, 1, 1½ and 2 points.
	Pairs    [5]int      `json:"pairs"`
	Share    float64     `json:"score"`
	Elo      int         `json:"elo"`
	EloLow   int         `json:"elo_low"`
	EloHigh  int         `json:"elo_high"`
	SPRT     *sprtState  `json:"sprt,omitempty"`
	Player   solverStats `json:"player"`
	Opponent solverStats `json:"opponent"`
	File     string      `json:"file"`
}

// solverStats counts one solver's moves, times and forfeits. The times are measured by the arena.
type solverStats struct {
	Name      string  `json:"name"`
	Moves     int     `json:"moves"`
	TotalMS   float64 `json:"total_ms"`
	LongestMS float64 `json:"longest_ms"`
	Overruns  int     `json:"overruns"`
	Forfeits  int     `json:"forfeits"`
}

func (u *solverStats) addMove(took, allowed time.Duration) {
	ms := float64(took.Microseconds()) / 1000
	u.Moves, u.TotalMS, u.LongestMS = u.Moves+1, u.TotalMS+ms, max(u.LongestMS, ms)
	if took > allowed {
		u.Overruns++
	}
}

func (u *solverStats) add(more solverStats) {
	u.LongestMS = max(u.LongestMS, more.LongestMS)
	u.Moves += more.Moves
	u.TotalMS += more.TotalMS
	u.Overruns += more.Overruns
	u.Forfeits += more.Forfeits
}

func (s *standing) scored() int { return s.Won + s.Lost + s.Drawn }
func (s *standing) played() int { return s.scored() + s.Player.Forfeits + s.Opponent.Forfeits }

// add counts a game. Games must be added in the order of their numbers.
func (d *details) add(result gameResult, test *SPRT) {
	s, game := &d.Arena, result.Played()
	s.Player.add(result.stats[0])
	s.Opponent.add(result.stats[1])
	if game.By != rules.Forfeit {
		s.Add(game)
		if result.number%2 == 1 {
			if first := d.Games[len(d.Games)-1]; first.By != rules.Forfeit {
				s.Pairs[first.HalfPoints()+game.HalfPoints()]++
			}
		}
		e := estimateOf(s.Pairs)
		s.Share = (float64(s.Won) + float64(s.Drawn)/2) / float64(s.scored())
		low, high := e.interval(s.Share)
		s.Elo, s.EloLow, s.EloHigh = elo(s.Share), elo(low), elo(high)
		if test != nil {
			s.SPRT = test.evaluate(e)
		}
	}
	d.Games = report.Latest(append(d.Games, game))
}

// status is the standing in one line.
func (s *standing) status() string {
	text := fmt.Sprintf("%s against %s: %v", s.Player.Name, s.Opponent.Name, s.Score)
	if s.scored() > 0 {
		text += fmt.Sprintf("; %.1f%%, Elo %+d (%+d to %+d)", 100*s.Share, s.Elo, s.EloLow, s.EloHigh)
	}
	if s.SPRT != nil {
		text += fmt.Sprintf("; LLR %.2f of ±%.2f", s.SPRT.LLR, s.SPRT.Bound)
	}
	return text
}

func (s *standing) formatResults() string {
	var text strings.Builder
	fmt.Fprintln(&text, s.status())
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tsolver\tmoves\tms a move\tlongest\toverruns\tforfeits")
	for i, u := range []solverStats{s.Player, s.Opponent} {
		fmt.Fprintf(table, "%s\t%s\t%d\t%.1f\t%.1f\t%d\t%d\n",
			match.Role(i), u.Name, u.Moves, u.TotalMS/float64(max(1, u.Moves)), u.LongestMS, u.Overruns, u.Forfeits)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return text.String() + "the games are in " + s.File
}
