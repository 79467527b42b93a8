package screen

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// This file tells when a game has ended, records it, and gets to the next.

// onObscured handles a tick without a readable board. What covers it often announces a result, so
// it may end the game. The host ends the run if the board stays away.
func (p *player) onObscured(ctx context.Context, state sdk.BoardState) error {
	if state == sdk.Moving || p.game == nil {
		return nil
	}
	p.obscuredTicks++
	if p.obscuredTicks > coverTicks && !p.closed {
		if err := p.inferEnd(ctx); err != nil {
			return err
		}
	}
	// A cover that the board does not explain, such as a resignation, ends the game unrecorded.
	p.closed = p.closed || p.setup.CanRestart && p.obscuredTicks > giveUpTicks
	if !p.closed {
		return nil
	}
	p.stillTicks++
	return p.awaitNewGame(ctx)
}

// inferEnd closes the game if the move that is hidden from us must have won it.
func (p *player) inferEnd(ctx context.Context) error {
	if pos := p.game.position(); p.pending != nil && !p.setup.DryRun && pos.Board.Wins(p.pending.cell, pos.Side) {
		p.game.add(p.pending.cell, sdk.Unknown, us)
		if err := p.host.Count(ctx, sdk.Tally{Moves: 1}); err != nil {
			return err
		}
		return p.closeGame(ctx)
	}
	// A quick opponent's winning reply can hide our last stone along with its own.
	game := *p.game
	game.marks, game.stones = game.marks.Clone(), slices.Clone(game.stones)
	if p.pending != nil && !p.setup.DryRun {
		game.add(p.pending.cell, sdk.Unknown, us)
	}
	c, ok := game.theirWin()
	if !ok {
		return nil
	}
	game.add(c, sdk.Unknown, them)
	p.game = &game
	return p.closeGame(ctx)
}

// leaveGame drops a game whose stones have gone: it was restarted, or moves were taken back.
func (p *player) leaveGame(ctx context.Context) error {
	if wiped := p.reading.Count(markA)+p.reading.Count(markB) <= 1; wiped && !p.closed {
		if err := p.inferEnd(ctx); err != nil {
			return err
		}
	}
	if !p.closed && p.game.played() {
		slog.Warn("stones left the board before the game was over; playing on from what is there", "moves", len(p.game.stones))
	}
	p.game = nil
	return nil
}

// results is what the host calls a game, by the player's half points.
var results = [...]sdk.Result{sdk.Lost, sdk.Ended, sdk.Won}

// closeGame records a game that is over, if we played in it.
func (p *player) closeGame(ctx context.Context) error {
	p.closed, p.stillTicks, p.obscuredTicks = true, 0, 0
	if !p.game.played() {
		return nil
	}
	p.autosave()
	result := rules.Result{Winner: p.game.position().Board.Winner(), By: rules.Decision}
	played := match.Played{Result: result.String(), Side: p.game.side(), Moves: p.game.moves()}
	p.games = append(p.games, played)
	err := errors.Join(
		p.show(ctx, "the game is over"),
		p.host.Say(ctx, report.ResultLine(p.games)),
		p.host.Count(ctx, sdk.Tally{Details: report.NewDetails(p.games, p.save.Folder()), Result: results[played.HalfPoints()]}),
	)
	if err == nil && p.Games > 0 && len(p.games) >= p.Games {
		return outcomeError{sdk.Outcome{End: sdk.Finished, Reason: match.ScoreOf(p.games).String()}}
	}
	return err
}

// awaitNewGame takes the config's restart steps, or else leaves a new game to its buttons or the person.
func (p *player) awaitNewGame(ctx context.Context) error {
	switch {
	case !p.setup.CanRestart || p.setup.DryRun:
		return p.show(ctx, "waiting for a new game")
	case p.restarts > 0 && p.stillTicks < restartTicks:
		return nil
	case p.restarts == maxTries:
		return lostBoard("the restart steps began no new game in %d tries", maxTries)
	}
	err := p.host.Restart(ctx)
	if errors.Is(err, sdk.ErrInterrupted) {
		return nil
	}
	p.restarts, p.stillTicks, p.changes = p.restarts+1, 0, 0
	return err
}
