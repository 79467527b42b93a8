package autosave

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// read fills in Info and Match from the folder.
func (s *Save) read() error {
	data, err := files.ReadText(filepath.Join(s.dir, infoFile), 1<<20)
	if err != nil {
		return err
	}
	s.Info = Info{}
	if err := json.Unmarshal(data, &s.Info); err != nil {
		return err
	}
	if s.Info.Version < 1 || s.Info.Version > version {
		return fmt.Errorf("version %d is not known", s.Info.Version)
	}
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	last := 0
	for _, e := range entries {
		if m := gameName.FindStringSubmatch(e.Name()); m != nil {
			n, _ := strconv.Atoi(m[1])
			last = max(last, n)
		}
	}
	if last == 0 {
		s.Match = match.Match{Spec: s.Info.Spec}
		return nil
	}
	side := s.Info.Spec.Side
	if s.Info.Spec.Mode.Online() {
		side = match.NetworkSide(s.Info.Spec.Mode, last)
	}
	s.Match, s.unscored, err = s.readGame(last, side)
	return err
}

// readGame returns the match as one game's file has it. A file of version 1 holds only the game, and
// is then migrated: the rest comes from match.json, and the player's side from the caller.
func (s *Save) readGame(number int, side rules.Stone) (m match.Match, migrated bool, err error) {
	rec, err := record.Load(filepath.Join(s.dir, gameFile(number)), record.Options{MaxBytes: maxBytes})
	if err != nil {
		return m, false, err
	}
	m, stated, err := match.FromRecord(rec)
	if err != nil {
		return m, false, err
	}
	spec := s.Info.Spec
	if !stated {
		spec.Terms, spec.Side = m.Spec.Terms, side
		m = match.Match{Spec: spec, Game: m.Game, Date: m.Date, Notes: m.Notes, Agreed: s.Info.Agreed == number}
		m.Attended = spec.HasHuman() && (number > 1 || m.Game.Len() > 1) // a solver plays one stone unasked
	}
	m.Number, m.Spec.Mode, m.Spec.Address, m.Spec.Secret = number, spec.Mode, spec.Address, spec.Secret
	return m, !stated, nil
}

// Earlier returns the games before the last one, as far as they are kept.
func (s *Save) Earlier() (games []match.Played) {
	last := s.Match.Number
	for n := max(1, last-MaxGames+1); n < last; n++ {
		side := s.Match.Spec.Side
		if (last-n)%2 == 1 {
			side = side.Other()
		}
		if m, _, err := s.readGame(n, side); err == nil && m.Over() && !m.Opened {
			games = append(games, m.Played())
		}
	}
	return games
}
