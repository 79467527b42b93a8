// Package pbrain makes any engine that speaks the Gomocup protocol a gridpilot solver.
// Package brain is the other end: gridpilot's own engine behind that protocol.
package pbrain

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// Part is the "pbrain" solver.
var Part = sdk.Solver{
	Game:  "gomoku",
	Name:  "pbrain",
	About: "any engine that speaks the Gomocup protocol",
	New:   func() sdk.Engine { return New() },
}

const (
	// startTimeout is for an engine to load, and to set up a board.
	startTimeout = 10 * time.Second
	// aboutTimeout is shorter, as some engines never answer ABOUT.
	aboutTimeout = 2 * time.Second
	// probeInterval is how often ABOUT is repeated to an engine that may have dropped it.
	probeInterval = 20 * time.Millisecond
)

// A Solver runs one outside engine.
type Solver struct {
	Engine   sdk.Path         `yaml:"engine" doc:"the engine's program, which runs in its own folder"`
	Args     []string         `yaml:"engine_args" doc:"its command-line arguments"`
	Info     map[string]int64 `yaml:"info" doc:"further INFO values to send, such as thread_num or max_memory"`
	Reserve  time.Duration    `yaml:"reserve" min:"0s" max:"1m" doc:"added to the time that the engine is told, for one that keeps some back"`
	Patience time.Duration    `yaml:"patience" min:"10ms" max:"1m" doc:"how long past its time the engine may stay silent before it counts as hung"`

	process      *process
	answersAbout bool
	// known is the board as the engine has it after its last move, which it made as side.
	known rules.Board
	side  rules.Stone
}

// New returns a solver that still needs its Engine set.
func New() *Solver { return &Solver{Patience: time.Second} }

var infoKey = regexp.MustCompile(`^\w+$`)

// Validate checks that there is a program to run.
func (s *Solver) Validate() error {
	if s.Engine == "" {
		return &sdk.Error{Key: "engine", Message: "no engine is named", Hint: "give the path of a Gomocup program, as in engine: ./pbrain-rapfi"}
	}
	if _, err := exec.LookPath(string(s.Engine)); err != nil {
		return &sdk.Error{
			Key: "engine", Message: fmt.Sprintf("cannot run %s: %v", s.Engine, errors.Unwrap(err)),
			Hint: "the path is relative to the config file, and must be an executable file",
		}
	}
	for key := range s.Info {
		if !infoKey.MatchString(key) || strings.EqualFold(key, "rule") {
			return &sdk.Error{Key: "info", Message: fmt.Sprintf("%q cannot be sent as an INFO key", key), Hint: "a key is one word; the rule comes from the game"}
		}
	}
	return nil
}

// Start starts the engine and lets it load, so that this is not on its clock.
func (s *Solver) Start(ctx context.Context, _ uint64) error {
	p, err := startProcess(string(s.Engine), s.Args)
	if err != nil {
		return s.fail(err)
	}
	s.process, s.side = p, rules.None
	p.send("ABOUT")
	_, err = p.await(ctx, aboutTimeout, "ABOUT", aboutReply)
	if _, crashed := errors.AsType[*exitError](err); crashed || ctx.Err() != nil {
		return s.fail(err)
	}
	s.answersAbout = err == nil
	return nil
}

// Close ends the engine.
func (s *Solver) Close() error {
	if s.process != nil {
		s.process.end()
		s.process = nil
	}
	return nil
}

// fail kills the engine, whose state is no longer known, and returns err with the engine's name.
func (s *Solver) fail(err error) error {
	if s.process != nil {
		s.process.kill()
		s.process = nil
	}
	return fmt.Errorf("engine %s: %w", filepath.Base(string(s.Engine)), err)
}

const point = `(-?\d{1,9})\s*,\s*(-?\d{1,9})`

var (
	aboutReply = regexp.MustCompile(`(?i)^UNKNOWN|\w+\s*=\s*"`)
	okReply    = regexp.MustCompile(`(?i)^OK$`)
	moveReply  = regexp.MustCompile(`(?i)^(SUGGEST\s+)?` + point + `$`)
	swap2Reply = regexp.MustCompile(`(?i)^(SWAP|UNKNOWN.*|(?:` + point + `\s*)+)$`)
	anyPoint   = regexp.MustCompile(point)
)

// Solve asks the engine for its move. After a fault, the next call starts the engine anew.
func (s *Solver) Solve(ctx context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
	position, err := rules.FromSDK(pos)
	if err != nil || position.Over() {
		return nil, err
	}
	if s.process == nil {
		if err := s.Start(ctx, 0); err != nil {
			return nil, err
		}
	}
	if swap2.Asked(pos, &position) {
		switch stones, err := s.askSwap2(ctx, &position, budget.Time+s.Reserve); {
		case errors.Is(err, errNoSwap2):
			slog.Warn("the engine has no SWAP2BOARD, so it opens with ordinary moves and takes white", "engine", s.Engine)
		case err != nil:
			return nil, s.fail(err)
		default:
			return []sdk.Move{swap2.Answer(&position, stones)}, nil
		}
	}
	move, err := s.ask(ctx, &position, budget.Time+s.Reserve)
	if err != nil {
		return nil, s.fail(err)
	}
	s.known, s.side = position.Board, position.Side
	s.known.Set(move, position.Side)
	return []sdk.Move{{Cells: []sdk.Cell{move}}}, nil
}

// ask sends the position, as TURN where it can, and returns the engine's move if that is legal.
func (s *Solver) ask(ctx context.Context, pos *rules.Position, limit time.Duration) (sdk.Cell, error) {
	if err := s.awaitReady(ctx); err != nil {
		return sdk.Cell{}, err
	}
	var request []string
	if reply, ok := s.singleNewStone(pos); ok {
		request = []string{"TURN " + reply.String()}
	} else {
		// Not every engine clears its board for BOARD, but all do for START.
		if err := s.newGame(ctx, &pos.Board); err != nil {
			return sdk.Cell{}, err
		}
		request = boardRequest(pos)
	}
	s.sendTimed(limit, request)
	match, err := s.process.await(ctx, limit+s.Patience, request[0], moveReply)
	if err == nil && match[1] != "" { // the engine makes a suggested move only when it is told to
		s.process.send("PLAY " + pointsIn(match[0])[0].String())
		match, err = s.process.await(ctx, s.Patience, "PLAY", moveReply)
	}
	if err != nil {
		return sdk.Cell{}, err
	}
	move := pointsIn(match[0])[0]
	if err := pos.Board.Check(move, pos.Side); err != nil {
		return sdk.Cell{}, fmt.Errorf("it played the illegal move %v: %w", move, err)
	}
	return move, nil
}

var errNoSwap2 = errors.New("it does not know SWAP2BOARD")

// askSwap2 returns the stones that the engine adds in its turn of a Swap2 opening.
func (s *Solver) askSwap2(ctx context.Context, pos *rules.Position, limit time.Duration) ([]sdk.Cell, error) {
	if err := s.awaitReady(ctx); err != nil {
		return nil, err
	}
	if err := s.newGame(ctx, &pos.Board); err != nil {
		return nil, err
	}
	request := []string{"SWAP2BOARD"}
	for _, c := range byTurns(pos) {
		request = append(request, c.String())
	}
	s.sendTimed(limit, append(request, "DONE"))
	s.known, s.side = rules.Board{}, pos.Side // the next move needs a whole board
	match, err := s.process.await(ctx, limit+s.Patience, request[0], swap2Reply)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(strings.ToUpper(match[0]), "UNKNOWN") {
		return nil, errNoSwap2
	}
	stones := pointsIn(match[0])
	return stones, swap2.Check(pos, stones)
}

func (s *Solver) sendTimed(limit time.Duration, request []string) {
	s.process.send(append([]string{fmt.Sprint("INFO timeout_turn ", limit.Milliseconds()), "INFO time_left 2147483647"}, request...)...)
}

func pointsIn(reply string) (cells []sdk.Cell) {
	for _, m := range anyPoint.FindAllStringSubmatch(reply, -1) {
		x, _ := strconv.Atoi(m[1]) // the pattern lets only numbers through
		y, _ := strconv.Atoi(m[2])
		cells = append(cells, sdk.Cell{X: x, Y: y})
	}
	return cells
}

// awaitReady repeats ABOUT until an engine that has just moved answers. Some engines drop the
// input that arrives right after a move, and ABOUT can safely be lost or repeated.
func (s *Solver) awaitReady(ctx context.Context) error {
	if !s.answersAbout || s.side == rules.None {
		return nil
	}
	for start := time.Now(); ; {
		s.process.send("ABOUT")
		_, err := s.process.await(ctx, probeInterval, "ABOUT", aboutReply)
		if !errors.Is(err, errSilent) {
			return err
		}
		if time.Since(start) > s.Patience {
			return nil // the request itself will show whether it hangs
		}
	}
}

// singleNewStone returns the opponent's stone, if that is all by which pos differs from the
// engine's board.
func (s *Solver) singleNewStone(pos *rules.Position) (sdk.Cell, bool) {
	if pos.Side != s.side {
		return sdk.Cell{}, false
	}
	for c, stone := range pos.Board.All() {
		if stone == s.side.Other() && s.known.Contains(c) && s.known.At(c) == rules.None {
			after := s.known
			after.Set(c, stone)
			return c, after == pos.Board
		}
	}
	return sdk.Cell{}, false
}

var ruleNumbers = map[rules.Rule]int{rules.Freestyle: 0, rules.Standard: 1, rules.Renju: 4}

func (s *Solver) newGame(ctx context.Context, b *rules.Board) error {
	start := fmt.Sprint("START ", b.Cols())
	if b.Cols() != b.Rows() {
		start = fmt.Sprintf("RECTSTART %d,%d", b.Cols(), b.Rows())
	}
	s.process.send(start)
	if _, err := s.process.await(ctx, startTimeout, start, okReply); err != nil {
		return err
	}
	s.process.send(fmt.Sprint("INFO rule ", ruleNumbers[b.Rule()]), "INFO timeout_match 0")
	for _, key := range slices.Sorted(maps.Keys(s.Info)) {
		s.process.send(fmt.Sprint("INFO ", key, " ", s.Info[key]))
	}
	return nil
}

func boardRequest(pos *rules.Position) []string {
	stones := byTurns(pos)
	if len(stones) == 0 {
		return []string{"BEGIN"}
	}
	lines := []string{"BOARD"}
	for _, c := range stones {
		owner := ",2"
		if pos.Board.At(c) == pos.Side {
			owner = ",1"
		}
		lines = append(lines, c.String()+owner)
	}
	return append(lines, "DONE")
}

// byTurns lists the stones by turns, ending with the opponent's, because many engines take them as
// moves whatever their owner is said to be.
func byTurns(pos *rules.Position) (cells []sdk.Cell) {
	stones := map[rules.Stone][]sdk.Cell{}
	for c, stone := range pos.Board.All() {
		stones[stone] = append(stones[stone], c)
	}
	own, theirs := stones[pos.Side], stones[pos.Side.Other()]
	byAge := func(a, b sdk.Cell) int { return slices.Index(pos.History, a) - slices.Index(pos.History, b) }
	slices.SortStableFunc(own, byAge)
	slices.SortStableFunc(theirs, byAge)
	for back := max(len(own), len(theirs)); back > 0; back-- {
		for _, side := range [][]sdk.Cell{own, theirs} {
			if back <= len(side) {
				cells = append(cells, side[len(side)-back])
			}
		}
	}
	return cells
}
