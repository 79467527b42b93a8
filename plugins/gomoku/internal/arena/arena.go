package arena

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxForfeits in a row end the run, since a solver that cannot play tells nothing.
const maxForfeits = 6

// A run is one contest in progress.
type run struct {
	Contest
	*Settings
	host     sdk.Host
	details  details
	throttle report.Throttle
	forfeits int
}

// Run plays the contest, saving the games as they end, and says the result even when ctx ends.
func (s *Settings) Run(ctx context.Context, host sdk.Host, c Contest) (sdk.Outcome, error) {
	setup, err := host.Setup(ctx)
	if err != nil {
		return sdk.Outcome{}, err
	}
	openings, err := s.openings(c, setup.Seed)
	if err != nil {
		return sdk.Outcome{}, err
	}
	r := &run{Contest: c, Settings: s, host: host}
	if err := r.resume(setup.Details); err != nil {
		return sdk.Outcome{}, err
	}
	if r.details.Arena.played() == 0 {
		if err := host.Count(ctx, sdk.Tally{Details: report.NewDetails(nil, "")}); err != nil {
			return sdk.Outcome{}, err
		}
	}
	outcome, err := r.play(ctx, openings, setup.Seed)
	if r.details.Arena.played() == 0 {
		_ = os.Remove(r.details.Arena.File) // it is empty, and does no harm if it stays
		return outcome, err
	}
	return outcome, errors.Join(err, host.Say(context.WithoutCancel(ctx), r.details.Arena.formatResults()))
}

// resume goes on from the details and the file of a crashed plugin, or else creates a new file.
func (r *run) resume(earlier json.RawMessage) error {
	s := &r.details.Arena
	if json.Unmarshal(earlier, &r.details) != nil || s.File == "" {
		path, err := createFile(string(r.Save))
		if err != nil {
			return &sdk.Error{Key: "arena.save", Message: "cannot save the games: " + err.Error()}
		}
		r.details = details{Arena: standing{File: path}}
		return nil
	}
	saved, err := recoverGames(s.File)
	if err != nil {
		return err
	}
	if len(saved) < s.played() {
		return fmt.Errorf("%s holds %d of the %d games played so far", s.File, len(saved), s.played())
	}
	r.details.Games = nil
	for number, game := range saved {
		if number < s.played() {
			r.details.Games = append(r.details.Games, game.Played())
		} else { // the crash came between saving and counting it
			r.details.add(recovered(number, game), r.SPRT)
		}
	}
	r.details.Games = report.Latest(r.details.Games)
	return nil
}

// play plays the games that are left, until all are played, the sequential test decides or ctx
// ends.
func (r *run) play(ctx context.Context, openings []*rules.Game, seed uint64) (sdk.Outcome, error) {
	pairs := make([]solverPair, min(max(r.Parallel, 1), r.Games))
	for i := range pairs {
		pairs[i].terms, pairs[i].drawAfter = r.Terms, r.DrawAfter
		defer pairs[i].close()
		if err := pairs[i].open(ctx, r.host, r.Contest); err != nil {
			return sdk.Outcome{}, err
		}
	}
	s := &r.details.Arena
	s.Player.Name, s.Opponent.Name = nameOf(pairs[0].solvers[0].Info()), nameOf(pairs[0].solvers[1].Info())
	if err := r.host.Show(ctx, sdk.View{Status: s.status(), Done: s.played(), Total: r.Games}); err != nil {
		return sdk.Outcome{}, err
	}

	var playing sync.WaitGroup
	defer playing.Wait()
	defer r.flush(ctx) // before the solvers close, which may be slow
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Games are counted in the order of their numbers, so that quick ones do not sway the
	// sequential test and the result does not depend on how many are played at a time.
	results := make([]chan gameResult, r.Games)
	for i := range results {
		results[i] = make(chan gameResult, 1)
	}
	var next atomic.Int64
	next.Store(int64(s.played()))
	for i := range pairs {
		playing.Go(func() {
			for n := int(next.Add(1) - 1); n < r.Games; n = int(next.Add(1) - 1) {
				result, err := pairs[i].play(ctx, n, openings[n/2%len(openings)], seed)
				if err != nil {
					return
				}
				results[n] <- result
			}
		})
	}
	for s.played() < r.Games {
		select {
		case <-ctx.Done():
			return sdk.Outcome{}, ctx.Err()
		case result := <-results[s.played()]:
			if err := r.recordGame(ctx, result); err != nil {
				return sdk.Outcome{}, err
			}
		}
		if s.SPRT != nil && s.SPRT.Accepted != "" {
			return sdk.Outcome{Reason: "the sequential test accepts " + s.SPRT.Accepted}, nil
		}
	}
	return sdk.Outcome{Reason: "all games are played"}, nil
}

// recordGame appends a game to the file, and then counts it and reports it to the host.
func (r *run) recordGame(ctx context.Context, result gameResult) error {
	s := &r.details.Arena
	rec := result.Record()
	rec.Black += fmt.Sprintf(" (%v)", result.RoleOf(rules.Black))
	rec.White += fmt.Sprintf(" (%v)", result.RoleOf(rules.White))
	if err := appendGame(s.File, rec); err != nil {
		return fmt.Errorf("saving the games: %w", err)
	}
	r.details.add(result, r.SPRT)
	sent := r.details
	if n := len(sent.Games); !r.throttle.Allow(n) {
		sent.Games = sent.Games[n-1:]
	}
	if err := r.host.Count(ctx, sdk.Tally{Moves: result.stats[0].Moves + result.stats[1].Moves, Details: sent}); err != nil {
		return err
	}
	if err := r.noteForfeit(ctx, result.fault); err != nil {
		return err
	}
	return r.host.Show(ctx, sdk.View{Status: s.status(), Done: s.played(), Total: r.Games})
}

// noteForfeit tells the user of a game's fault, which may be nil, and fails at maxForfeits in a row.
func (r *run) noteForfeit(ctx context.Context, fault error) error {
	if fault == nil {
		r.forfeits = 0
		return nil
	}
	r.forfeits++
	if r.forfeits == maxForfeits {
		return fmt.Errorf("%d games in a row were forfeited; %w", maxForfeits, fault)
	}
	return r.host.Say(ctx, fault.Error())
}

// flush sends the details with the whole list of games.
func (r *run) flush(ctx context.Context) {
	if len(r.details.Games) > 0 {
		_ = r.host.Count(ctx, sdk.Tally{Details: r.details}) // at a limit it takes the details, and returns an error
	}
}
