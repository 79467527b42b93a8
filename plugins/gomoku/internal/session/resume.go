package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
)

// maxResumable is how many saved matches the page offers.
const maxResumable = 10

// A Resumable is a saved match that a person can take up.
type Resumable struct {
	Name    string     `json:"name"`
	Mode    match.Mode `json:"mode"`
	Address string     `json:"address,omitempty"`
	Number  int        `json:"number"`
	Moves   int        `json:"moves"`
	When    time.Time  `json:"when"`
}

// unfinished reports whether a save has something for a person to come back to: a network match that
// nobody has left, or a local one of theirs in mid-game or past its first game.
func unfinished(save *autosave.Save) bool {
	switch m := save.Match; {
	case m.Number == 0 || save.Info.Closed:
		return false
	case m.Spec.Mode == match.Local:
		return m.Attended && (m.Number > 1 || m.Len() > 0 && !m.Over())
	default:
		return m.Spec.Mode.Online()
	}
}

// listResumable looks for the matches to offer on the page.
func (s *Session) listResumable() {
	s.resumable = nil
	if !s.attended {
		return
	}
	for _, save := range s.cfg.Link.Store.Idle(maxResumable, unfinished) {
		m := save.Match
		s.resumable = append(s.resumable, Resumable{save.Name(), m.Spec.Mode, m.Spec.Address, m.Number, m.Game.Len(), save.Touched})
	}
}

// FindResumable brings the snapshot's list of resumable matches up to date, and returns it. Other
// runs may have taken or released some since it was made.
func (s *Session) FindResumable(ctx context.Context) []Resumable {
	found := make(chan []Resumable, 1)
	if !s.send(ctx, func(context.Context) {
		s.listResumable()
		found <- s.resumable
	}) {
		return nil
	}
	return <-found
}

// Resume takes up the snapshot's [Resumable] of that name, with its own seats and settings.
func (s *Session) Resume(ctx context.Context, name string) error {
	return s.switchMatch(ctx, func(run context.Context) error {
		save := s.cfg.Link.Store.Claim(func(save *autosave.Save) bool { return save.Name() == name && unfinished(save) })
		if save == nil {
			s.listResumable()
			return errors.New("that game is gone, or is open in another run")
		}
		return s.takeUp(run, save)
	})
}

// takeUp makes the match of a claimed save the present one, or else releases the save.
func (s *Session) takeUp(ctx context.Context, save *autosave.Save) error {
	if save.Match.Spec.Mode == match.Local {
		defer save.Touch() // it is now the latest, even with no further move
		return s.startLocal(ctx, referee.Resume(save))
	}
	var remote *peer.Match
	err := s.openSolvers(ctx, save.Match.Spec)
	if err == nil {
		remote, err = peer.Resume(ctx, s.host, save, s.cfg.Link)
	}
	if err != nil {
		save.Release()
		return err
	}
	s.replace(remote)
	return nil
}

// resumeAtStart takes up the match that this run was playing before the plugin was restarted, or the
// local one that the config asks to resume. It reports whether there was one.
func (s *Session) resumeAtStart(ctx context.Context, configured match.Spec) (bool, error) {
	var save *autosave.Save
	if s.setup.Restarts > 0 && len(s.setup.Details) > 0 {
		var before report.Details
		if err := json.Unmarshal(s.setup.Details, &before); err != nil {
			return false, fmt.Errorf("reading the summary so far: %w", err)
		}
		save = s.cfg.Link.Store.Claim(func(save *autosave.Save) bool {
			return save.Name() == filepath.Base(before.Autosave) && save.Match.Number > 0 && !save.Info.Closed
		})
		s.reporter.restore(before.Games, save != nil)
	}
	if save == nil && configured.Mode == match.Local && s.cfg.ResumeLocal {
		save = s.cfg.Link.Store.Claim(s.resumesByConfig)
	}
	if save == nil {
		return false, nil
	}
	s.fromPage = save.Match.Spec.Mode != configured.Mode
	if err := s.takeUp(ctx, save); err != nil {
		return false, fmt.Errorf("resuming the match in %s: %w", save.Folder(), err)
	}
	return true, nil
}

// resumesByConfig reports whether a save is a local match that this run could go on with: a person's
// for a person, and one of solvers alone otherwise.
func (s *Session) resumesByConfig(save *autosave.Save) bool {
	m, limit := save.Match, s.gameLimit()
	if m.Number == 0 || m.Spec.Mode != match.Local || m.Spec.HasHuman() != s.attended || s.attended && !m.Attended {
		return false
	}
	return !m.Over() || limit == 0 || m.Number < limit
}
