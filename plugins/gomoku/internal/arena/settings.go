// Package arena plays two solvers against each other, and says which is stronger and how surely.
package arena

import (
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/sdk"
)

// MaxGames is the most games in one contest.
const MaxGames = 10_000

// Settings is the config's "gomoku.arena" section. The zero value is the defaults.
type Settings struct {
	Openings  sdk.Path `yaml:"openings" doc:"file of openings, one a line, each played with both colours; by default they are random"`
	Parallel  int      `yaml:"parallel" min:"0" max:"256" doc:"games at a time; by default one"`
	DrawAfter int      `yaml:"draw_after" min:"0" doc:"stones after which a game counts as drawn; by default a full board"`
	SPRT      *SPRT    `yaml:"sprt" doc:"end as soon as a sequential test decides between two Elo differences"`
	Save      sdk.Path `yaml:"save" doc:"folder for the games, as one SGF file a run; by default gomoku/arena in the data folder"`
}

// SPRT describes a sequential probability ratio test.
type SPRT struct {
	Elo0  float64 `yaml:"elo0" min:"-1000" max:"1000" doc:"the player's lead if it is no better"`
	Elo1  float64 `yaml:"elo1" min:"-1000" max:"1000" doc:"the player's lead if it is better"`
	Error float64 `yaml:"error" min:"0" max:"0.4" doc:"chance of the wrong verdict, either way; by default 0.05"`
}

// A Contest is what the arena takes from the rest of the game's settings.
type Contest struct {
	match.Terms
	Games int
	// Results are told from the side of Player.
	Player, Opponent sdk.SolverSection
}

// Check reads the openings and looks for settings that cannot work together. An [*sdk.Error]
// has a key counted from the "gomoku" section.
func (s *Settings) Check(c Contest) error {
	if c.Games < 1 || c.Games > MaxGames {
		return &sdk.Error{Key: "games", Message: "an arena plays from 1 to 10000 games"}
	}
	if s.SPRT != nil && s.SPRT.Elo1 <= s.SPRT.Elo0 {
		return &sdk.Error{Key: "arena.sprt", Message: "elo1 must be above elo0", Hint: "for example, sprt: {elo0: 0, elo1: 20}"}
	}
	_, err := s.openings(c, 0)
	return err
}
