package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A reporter sends the session's changes to the host, each of them once.
type reporter struct {
	host sdk.Host
	// games lists the finished games of the run. Those of the present match begin at earlier.
	games   []match.Played
	earlier int
	// past says how many of the earlier games each match gave, so that one which is resumed is not
	// listed twice.
	past []pastMatch
	// recovering says that the games came from before a restart of the plugin, and end with some of
	// the present match's.
	recovering bool
	// unsentMoves counts the moves made here that the host has not heard of.
	unsentMoves int

	// unsent says that the host's list of games is out of date, as the throttle has held it back.
	unsent   bool
	throttle report.Throttle

	// The rest is what the host has been told of the present match.
	started, joined       bool
	folder, status, lacks string
	shown                 *rules.Game
}

type pastMatch struct {
	folder string
	games  int
}

// restore takes over the games that were listed before the plugin was restarted.
func (r *reporter) restore(games []match.Played, sameMatch bool) {
	r.games, r.recovering = games, sameMatch
}

func (r *reporter) newMatch() {
	r.past = append(r.past, pastMatch{r.folder, len(r.games) - r.earlier})
	r.earlier, r.started, r.joined, r.lacks = len(r.games), false, false, ""
}

// dropListed takes the games of a match that is taken up again off the earlier ones.
func (r *reporter) dropListed(state match.State) {
	if r.recovering {
		n := min(len(r.games), len(state.Finished))
		for !slices.EqualFunc(r.games[len(r.games)-n:], state.Finished[:n], func(a, b match.Played) bool { return slices.Equal(a.Moves, b.Moves) }) {
			n--
		}
		r.past, r.recovering = []pastMatch{{"", len(r.games) - n}, {state.Folder, n}}, false
	}
	first := 0
	for i, past := range r.past {
		if past.folder == state.Folder && past.folder != "" {
			r.games, r.earlier = slices.Delete(r.games, first, first+past.games), r.earlier-past.games
			r.past[i].games = 0
		}
		first += r.past[i].games
	}
}

// update shows, says and counts what has changed since the last call. Its error may be the host's
// report of a limit.
func (r *reporter) update(ctx context.Context, state match.State) error {
	resumed := !r.started || state.Folder != r.folder
	if resumed {
		r.dropListed(state)
	}
	var messages []string
	known := len(r.games)
	if resumed || known != r.earlier+len(state.Finished) {
		r.games, r.unsent = append(r.games[:r.earlier], state.Finished...), true
	}
	justEnded := r.started && len(r.games) > known && state.Over()
	if !r.started {
		messages = startMessages(state)
	}
	if !r.joined && state.Link != nil && state.Link.Phase == match.Up {
		r.joined, messages = true, append(messages, "connected: "+describePlayers(state))
	}
	if state.Link != nil && state.Link.Lacks != r.lacks {
		r.lacks = state.Link.Lacks
		if r.lacks != "" {
			messages = append(messages, "turned a player away: their program lacks "+r.lacks)
		}
	}
	var errs []error
	if len(messages) > 0 {
		errs = append(errs, r.host.Say(ctx, strings.Join(messages, "\n")))
	}
	if status := status(state); status != r.status || state.Game != r.shown {
		r.status, r.shown = status, state.Game
		errs = append(errs, r.host.Show(ctx, report.View(state.Game.Position(), status)))
	}
	tally := sdk.Tally{Moves: r.unsentMoves}
	if resumed || r.unsent && r.throttle.Allow(len(r.games)) {
		tally.Details, r.unsent = report.NewDetails(r.games, state.Folder), false
	}
	r.started, r.folder, r.unsentMoves = true, state.Folder, 0
	if tally.Moves > 0 || tally.Details != nil {
		errs = append(errs, r.host.Count(ctx, tally))
	}
	if justEnded {
		errs = append(errs, r.host.Say(ctx, report.ResultLine(r.games)))
	}
	return errors.Join(errs...)
}

// retry returns a channel that fires when update should be called again although nothing has
// changed. It is nil if the host is up to date.
func (r *reporter) retry() <-chan time.Time {
	if !r.unsent {
		return nil
	}
	return time.After(report.ListInterval)
}

// flush sends the list of games that the throttle has held back, if any.
func (r *reporter) flush(ctx context.Context) {
	if r.unsent {
		_ = r.host.Count(ctx, sdk.Tally{Details: report.NewDetails(r.games, r.folder)}) // at a limit it takes the details, and returns an error
	}
}

// startMessages returns the lines that announce a match.
func startMessages(state match.State) []string {
	var messages []string
	switch spec := state.Spec; spec.Mode {
	case match.Local:
		messages = append(messages, describePlayers(state))
	case match.Server:
		messages = append(messages, fmt.Sprintf("%v; the other player connects to %s", spec.Terms, strings.Join(state.Link.Addresses, " or ")))
	case match.Client:
		messages = append(messages, "connecting to "+spec.Address)
	}
	if state.Number > 1 || state.Game.Len() > 0 && state.Link == nil || state.Link != nil && state.Link.Phase == match.Down {
		messages = append(messages, fmt.Sprintf("going on with game %d after move %d", state.Number, state.Game.Len()))
	}
	return messages
}

func describePlayers(state match.State) string {
	first, second := state.Spec.Seat(state.RoleOf(rules.Black)), state.Spec.Seat(state.RoleOf(rules.White))
	if state.Turn().Opening() {
		return fmt.Sprintf("%v; %v opens, and %v chooses", state.Spec.Terms, first, second)
	}
	return fmt.Sprintf("%v; black: %v, white: %v", state.Spec.Terms, first, second)
}

func status(state match.State) string {
	if link := state.Link; link != nil {
		switch link.Phase {
		case match.Waiting:
			return "waiting for the other player"
		case match.Down:
			return "the link is down; waiting until " + link.Deadline.Format("15:04:05")
		}
	}
	game, turn := state.Game, state.Turn()
	switch result, seat := game.Result(), state.Spec.Seat(turn.Role); {
	case !result.Over() && turn.Choices != nil:
		return fmt.Sprintf("%v to choose a colour", seat)
	case !result.Over():
		return fmt.Sprintf("move %d: %v (%v) to play", game.Len()+1, game.Side(), seat)
	case result.Winner == rules.None:
		return "a draw"
	default:
		return fmt.Sprintf("%v wins by %s", result.Winner, result.By)
	}
}
