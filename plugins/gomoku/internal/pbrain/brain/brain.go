// Package brain puts the search engine behind the Gomocup protocol, with Yixin's extensions.
package brain

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// reportAfter keeps the many quick iterations of a search out of the manager's log.
const reportAfter = 300 * time.Millisecond

// A server answers the commands of one manager.
type server struct {
	engine      *search.Solver
	lines       <-chan line
	out         io.Writer
	limits      limits
	board       board
	repliedAt   time.Time
	hasSearched bool
}

// Serve answers the commands in r on w, until END or the end of r. It returns only an error
// in writing.
func Serve(engine *search.Solver, r io.Reader, w io.Writer) error {
	s := &server{engine: engine, lines: readLines(r), out: w, limits: limits{turn: defaultTurn}}
	for l := range s.lines {
		reply, err := s.answer(l)
		if err != nil {
			reply = "ERROR " + err.Error()
		}
		if reply == "" {
			continue
		}
		if _, err := fmt.Fprintln(w, reply); err != nil {
			return err
		}
		s.repliedAt = time.Now()
	}
	return nil
}

// answer carries out a command, and returns its reply, which is empty if it has none.
func (s *server) answer(l line) (string, error) {
	s.limits.yixin = s.limits.yixin || strings.HasPrefix(l.word, "YX")
	switch l.word {
	case "INFO":
		s.limits.set(l.rest)
		return "", nil
	case "ABOUT":
		return fmt.Sprintf(`name="gridpilot", version=%q`, version()), nil
	case "START":
		// Yixin-Board gives the width and the height, and then each point with its row first.
		width, height, isYixin := strings.Cut(l.rest, " ")
		s.limits.yixin = s.limits.yixin || isYixin
		return "OK", s.start(cmp.Or(height, width) + "," + width)
	case "RECTSTART":
		return "OK", s.start(l.rest)
	case "RESTART":
		if s.board.cols == 0 {
			return "", errNoGame
		}
		return "OK", s.start(fmt.Sprint(s.board.cols, ",", s.board.rows))
	case "TAKEBACK":
		return "OK", s.takeBack(l.rest)
	case "BEGIN":
		return s.move(l)
	case "TURN":
		return s.turn(l)
	case "BOARD", "YXBOARD":
		done, err := s.readBoard()
		if err != nil || done.word == "" || l.word == "YXBOARD" {
			return "", err
		}
		return s.move(done)
	case "SWAP2BOARD":
		return s.swap2Board()
	case "YXSHOWFORBID":
		return s.forbidden()
	case "YXSHOWINFO":
		return fmt.Sprint("MESSAGE INFO MAX_THREAD_NUM ", min(runtime.NumCPU(), search.MaxThreads)), nil
	case "YXQUERYDATABASEALL": // sent at every move; there is no database to answer from
		for l := range s.lines {
			if l.word == "DONE" {
				break
			}
		}
		return "", nil
	case "YXHASHCLEAR", "YXBLOCKRESET", "YXBLOCKPATHRESET": // START clears the table, and nothing is blocked
		return "", nil
	}
	return fmt.Sprintf("UNKNOWN command %+.40q", l.word), nil
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version[1:]
	}
	return "devel"
}

// numbers reads n integers with commas between them.
func numbers(text string, n int) ([]int, bool) {
	var all []int
	for field := range strings.SplitSeq(text, ",") {
		number, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil {
			return nil, false
		}
		all = append(all, number)
	}
	return all, len(all) == n
}

func (s *server) start(size string) error {
	s.board = board{}
	sides, ok := numbers(size, 2)
	if !ok || slices.Min(sides) < rules.MinSize || slices.Max(sides) > rules.MaxSize {
		return fmt.Errorf("unsupported size; each side is a number from %d to %d", rules.MinSize, rules.MaxSize)
	}
	s.board = board{cols: sides[0], rows: sides[1]}
	s.limits.newGame()
	s.engine.Memory = 1
	if s.hasSearched {
		s.limits.apply(s.engine) // before that, the limits on memory may be yet to come
	}
	s.engine.Reset()
	return nil
}

func parseCell(text string) (sdk.Cell, error) {
	xy, ok := numbers(text, 2)
	if !ok {
		return sdk.Cell{}, fmt.Errorf("want x,y, not %+.40q", text)
	}
	return sdk.Cell{X: xy[0], Y: xy[1]}, nil
}

func (s *server) turn(l line) (string, error) {
	c, err := parseCell(l.rest)
	if err == nil {
		err = s.board.add(stone{cell: c})
	}
	if err != nil {
		return "", err
	}
	return s.move(l)
}

func (s *server) takeBack(text string) error {
	c, err := parseCell(text)
	if err != nil {
		return err
	}
	return s.board.remove(c)
}

// readBoard reads the stones of BOARD, as readStones does.
func (s *server) readBoard() (done line, err error) {
	return s.readStones(func(l line) (stone, error) {
		xyf, ok := numbers(l.word+l.rest, 3)
		if !ok || xyf[2] != 1 && xyf[2] != 2 {
			return stone{}, fmt.Errorf("want x,y,1 or x,y,2 or DONE, not %+.40q", l.word+l.rest)
		}
		return stone{sdk.Cell{X: xyf[0], Y: xyf[1]}, xyf[2] == 1}, nil
	})
}

// readStones reads a new board up to DONE, and returns that line, or none if the input ends first.
// After a bad line the board is as it was.
func (s *server) readStones(parse func(line) (stone, error)) (done line, err error) {
	before := s.board.stones
	s.board.stones = nil
	for l := range s.lines {
		if l.word == "DONE" {
			done = l
			break
		}
		if err != nil {
			continue
		}
		var st stone
		if st, err = parse(l); err == nil {
			err = s.board.add(st)
		}
	}
	if err != nil {
		s.board.stones = before
	}
	return done, err
}

// position returns the board under the manager's rule, with the engine to move as own.
func (s *server) position(own rules.Stone) (*rules.Position, error) {
	if s.board.cols == 0 {
		return nil, errNoGame
	}
	rule, err := s.limits.gameRule()
	if err != nil {
		return nil, err
	}
	return s.board.position(rule, own)
}

func (s *server) forbidden() (string, error) {
	pos, err := s.position(s.board.sideByOrder())
	if err != nil {
		return "", err
	}
	var points strings.Builder
	for c := range pos.Board.All() {
		if pos.Board.Foul(c) != rules.NoFoul {
			fmt.Fprintf(&points, "%02d%02d", c.X, c.Y)
		}
	}
	return "FORBID " + points.String() + ".", nil
}

// beginSearch sets the engine's limits, and returns its budget, which counts from the request's
// arrival. The caller calls spent after the search, to take its time off the clock.
func (s *server) beginSearch(request line) (_ sdk.Budget, spent func()) {
	start := request.arrived
	if s.repliedAt.After(start) {
		start = s.repliedAt // a script sends its lines ahead
	}
	s.limits.apply(s.engine)
	s.hasSearched = true
	budget := sdk.Budget{Time: max(minMoveTime, s.limits.moveTime()-time.Since(start)), Seed: uint64(start.UnixNano())}
	return budget, func() { s.limits.left -= time.Since(start) }
}

// move searches and returns the reply.
func (s *server) move(request line) (string, error) {
	pos, err := s.position(s.board.sideToMove())
	if err != nil {
		return "", err
	}
	budget, spent := s.beginSearch(request)
	defer spent()
	found := s.engine.Analyse(request.ctx, pos, budget, func(a search.Analysis) {
		if a.Time > reportAfter {
			fmt.Fprintln(s.out, s.describe(a)) // if this fails, so will the reply
		}
	})
	if len(found.Choices) == 0 {
		return "", rules.ErrOver
	}
	s.board.stones = append(s.board.stones, stone{found.Choices[0].Cell, true})
	return s.describe(found) + "\n" + found.Choices[0].Cell.String(), nil
}

func (s *server) describe(a search.Analysis) string {
	best := a.Choices[0]
	value := fmt.Sprint("score ", best.Score)
	if best.WinIn > 0 {
		value = fmt.Sprint("win in ", best.WinIn)
	} else if best.WinIn < 0 {
		value = fmt.Sprint("loss in ", -best.WinIn)
	}
	line := make([]string, len(a.Line))
	for i, c := range a.Line {
		line[i] = rules.PointName(c, s.board.rows)
		if s.limits.yixin {
			line[i] = rules.PointName(sdk.Cell{X: c.Y, Y: c.X}, s.board.cols)
		}
	}
	return fmt.Sprintf("MESSAGE depth %d | %s | %d nodes | %d ms | %s", best.Depth, value, a.Nodes, a.Time.Milliseconds(), strings.Join(line, " "))
}
