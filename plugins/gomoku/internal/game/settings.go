package game

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/arena"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// ownSolver is the name that stands for the config's own "solver:" in a seat.
const ownSolver = "solver"

// A Game is the "gomoku" section of a config, and the game that it opens.
type Game struct {
	Mode     string             `yaml:"mode" enum:"local,server,client,screen,arena,review" doc:"where the opponent is; review goes through the game of load or moves"`
	Player   *sdk.SolverSection `yaml:"player" doc:"who plays here: human, solver (the config's own), or a solver section; by default human, but solver on the screen and in an arena"`
	Opponent sdk.SolverSection  `yaml:"opponent" doc:"the other seat of a local game or an arena, written as player is"`
	Rule     string             `yaml:"rule" enum:"freestyle,standard,renju" doc:"freestyle: five or more win; standard: exactly five; renju: black has forbidden points"`
	Size     int                `yaml:"size" min:"5" max:"26" doc:"points along a side; a client takes the server's, and screen mode the board's"`
	Side     string             `yaml:"side" enum:"black,white" doc:"the player's side in the first local or screen game; black moves first"`
	Opening  string             `yaml:"opening" enum:"none,swap2" doc:"swap2: one side places three stones, and the other chooses a colour or adds two"`
	Clock    string             `yaml:"clock" doc:"each side's time for a game, and what it gains with each move, such as 5m+3s"`
	Games    *int               `yaml:"games" min:"0" doc:"games to play, 0 for no limit; by default 1, or no limit where a person plays"`

	Load   sdk.Path `yaml:"load" doc:"an SGF, .psq or move-string file that the first local game starts from"`
	Moves  string   `yaml:"moves" doc:"moves that the first local game starts from, such as h8i9"`
	Resume *bool    `yaml:"resume" doc:"take up an interrupted game; by default over the network only"`
	Page   int      `yaml:"page_port" min:"0" max:"65535" doc:"the loopback port of the page; 0 takes a free one"`

	Address string        `yaml:"address" doc:"where the server listens, or the client connects"`
	Secret  string        `yaml:"secret" doc:"a word that a client must know to get the seat"`
	Grace   time.Duration `yaml:"grace" min:"100ms" doc:"how long the other end may stay away"`
	Timeout time.Duration `yaml:"timeout" min:"20ms" max:"1h" doc:"the silence after which a client takes its link for dead"`

	Arena arena.Settings `yaml:"arena" doc:"the settings of mode: arena"`

	terms  match.Terms
	side   rules.Stone
	loaded *match.Match
}

// New returns the game with its default settings.
func New() *Game {
	return &Game{
		Mode: string(match.Local), Opponent: sdk.UseSolver(ownSolver),
		Rule: rules.Freestyle.String(), Size: 15, Opening: "none",
		Address: "127.0.0.1:" + peer.DefaultPort, Grace: 2 * time.Minute, Timeout: 10 * time.Second,
	}
}

// maxSecret keeps a HELLO within one line of the protocol, however the secret is escaped.
const maxSecret = 200

// Validate checks what the tags cannot, and reads the record.
func (g *Game) Validate() error {
	if err := errors.Join(g.terms.Rule.UnmarshalText([]byte(g.Rule)), g.side.UnmarshalText([]byte(g.Side))); err != nil {
		return err
	}
	if err := g.terms.Clock.UnmarshalText([]byte(g.Clock)); err != nil {
		return &sdk.Error{Key: "clock", Message: err.Error()}
	}
	g.terms.Size, g.terms.Swap2 = g.Size, strings.EqualFold(g.Opening, swap2.Name)
	address, err := peer.ParseAddress(g.Address)
	switch mode := g.mode(); {
	case err != nil:
		return &sdk.Error{Key: "address", Message: err.Error()}
	case mode == match.Client && strings.HasSuffix(address, ":0"):
		return &sdk.Error{Key: "address", Message: "a client cannot connect to port 0", Hint: "use the address that the server printed"}
	case len(g.Secret) > maxSecret:
		return &sdk.Error{Key: "secret", Message: fmt.Sprintf("it is longer than %d bytes", maxSecret)}
	case g.Side != "" && mode.Online():
		return &sdk.Error{Key: "side", Message: "over the network the server has black first, and then the sides alternate", Hint: "remove this key"}
	}
	if err := cmp.Or(g.checkSeats(), g.checkTerms(), g.readRecord()); err != nil || g.mode() != match.Arena {
		return err
	}
	return g.Arena.Check(g.contest())
}

func (g *Game) mode() match.Mode { return match.Mode(g.Mode) }

// checkTerms refuses an opening or a clock where it could not be kept to.
func (g *Game) checkTerms() error {
	const ownRules = "another program's board has its own "
	switch {
	case g.mode() == match.Screen && g.terms.Swap2:
		return &sdk.Error{Key: "opening", Message: ownRules + "opening", Hint: "remove this key"}
	case g.mode() == match.Screen && g.terms.Clock.Timed():
		return &sdk.Error{Key: "clock", Message: ownRules + "clock", Hint: "remove this key"}
	case g.terms.Swap2 && (g.Load != "" || g.Moves != "" || g.mode() == match.Arena && g.Arena.Openings != ""):
		return &sdk.Error{Key: "opening", Message: "a game cannot begin with both Swap2 and given moves", Hint: "remove one of them"}
	}
	return nil
}

// hasPage reports whether the mode serves the page, on which a person can play.
func (g *Game) hasPage() bool { return g.mode() == match.Local || g.mode().Online() }

func (g *Game) player() sdk.SolverSection {
	switch {
	case g.Player != nil:
		return *g.Player
	case g.hasPage():
		return sdk.UseSolver(match.Human)
	}
	return sdk.UseSolver(ownSolver)
}

func (g *Game) checkSeats() error {
	var key string
	switch {
	case g.mode() == match.Review:
		return nil
	case !g.hasPage() && g.player().Name() == match.Human:
		key = "player"
	case g.mode() == match.Arena && g.Opponent.Name() == match.Human:
		key = "opponent"
	default:
		return nil
	}
	return &sdk.Error{Key: key, Message: "only a solver can play in mode " + g.Mode, Hint: "write solver, or a solver's name"}
}

func (g *Game) contest() arena.Contest {
	return arena.Contest{Terms: g.terms, Games: *cmp.Or(g.Games, new(1)), Player: hostSection(g.player()), Opponent: hostSection(g.Opponent)}
}

func (g *Game) readRecord() error {
	var (
		key  = "load"
		rec  record.Record
		err  error
		opts = record.Options{Rule: g.terms.Rule, Size: g.Size}
	)
	switch {
	case g.Load != "" && g.Moves != "":
		return &sdk.Error{Key: "moves", Message: "the game cannot start from both load and moves", Hint: "remove one of them"}
	case g.Load != "":
		rec, err = record.Load(string(g.Load), opts)
	case g.Moves != "":
		key = "moves"
		rec, _, err = record.Parse([]byte(g.Moves), opts)
	case g.mode() == match.Review:
		return &sdk.Error{Key: "mode", Message: "there is no game to review", Hint: "name its file as load, or give its moves"}
	default:
		return nil
	}
	g.loaded = new(match.Match)
	if err == nil {
		*g.loaded, _, err = match.FromRecord(rec)
	}
	switch {
	case g.mode() != match.Local && g.mode() != match.Review:
		return &sdk.Error{Key: key, Message: "only a local game can start from a record", Hint: "set mode: local, or remove this key"}
	case errors.Is(err, rules.ErrOver), errors.Is(err, rules.ErrForbidden), errors.Is(err, rules.ErrOffBoard):
		return &sdk.Error{Key: key, Message: err.Error(), Hint: "gomoku.rule and gomoku.size hold for a record that does not state its own"}
	case errors.Is(err, fs.ErrNotExist):
		return &sdk.Error{Key: key, Message: err.Error(), Hint: "the path counts from the folder of the config"}
	case err != nil:
		return &sdk.Error{Key: key, Message: err.Error()}
	}
	return nil
}

// Plan names the display and the solvers that the mode needs.
func (g *Game) Plan() sdk.Plan {
	plan := sdk.Plan{Screen: g.mode() == match.Screen}
	for _, section := range []sdk.SolverSection{g.player(), g.Opponent} {
		if name := section.Name(); name != match.Human && name != ownSolver {
			plan.Solvers = append(plan.Solvers, section)
		}
	}
	return plan
}

// hostSection returns the section to open for a solver's seat.
func hostSection(seat sdk.SolverSection) sdk.SolverSection {
	if seat.Name() == ownSolver {
		return sdk.SolverSection{}
	}
	return seat
}
