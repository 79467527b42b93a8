package brain

import (
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

const (
	defaultTurn = 5 * time.Second
	// minMoveTime is the time for a move when there is none.
	minMoveTime = 4 * time.Millisecond
	// movesAhead is the number of moves over which the rest of a match's time is spread.
	movesAhead = 16
	// The engine needs baseMemory, and threadMemory for each thread, beside its table. In MiB.
	baseMemory, threadMemory = 20, 3
	// defaultMemory bounds the table when the manager sets no limit.
	defaultMemory = 512
)

// limits holds the INFO values, which outlast a game.
type limits struct {
	turn, match time.Duration
	// left counts only if timed.
	left                          time.Duration
	timed, untimed                bool
	rule                          int64
	memory, threads, depth, nodes int64
	// yixin says that the manager has sent a command of Yixin-Board's.
	yixin bool
}

// set applies "key value". It ignores what it does not understand, as INFO has no reply.
func (l *limits) set(text string) {
	key, value, _ := strings.Cut(strings.ToLower(text), " ")
	n, err := strconv.ParseInt(value, 10, 64)
	if err != nil {
		return
	}
	const year = 365 * 24 * 3600 * 1000
	duration := time.Duration(min(max(n, 0), year)) * time.Millisecond
	switch key {
	case "timeout_turn":
		l.turn = duration
	case "timeout_match":
		l.match, l.left, l.timed, l.untimed = duration, duration, n > 0, n <= 0
	case "time_left":
		l.left, l.timed = duration, !l.untimed
	case "rule":
		l.rule = n
	case "max_memory":
		l.memory = n
	case "thread_num":
		l.threads = n
	case "max_depth":
		l.depth = n
	case "max_node":
		l.nodes = n
	}
}

func (l *limits) gameRule() (rules.Rule, error) {
	switch l.rule {
	case 0:
		return rules.Freestyle, nil
	case 1:
		return rules.Standard, nil
	case 2:
		if !l.yixin {
			return 0, errors.New("rule 2, the continuous game, is not supported; for renju use 4")
		}
		return rules.Renju, nil
	case 4:
		return rules.Renju, nil
	}
	return 0, fmt.Errorf("rule %d is not supported; use 0 (freestyle), 1 (standard) or 4 (renju)", l.rule)
}

// newGame resets the match clock, but not for Yixin-Board, which sends time_left and then START
// before a move in mid-game.
func (l *limits) newGame() {
	if !l.yixin {
		l.left, l.timed = l.match, l.match > 0
	}
}

// moveTime returns the time for the next move.
func (l *limits) moveTime() time.Duration {
	if l.timed {
		return min(l.turn, l.left/movesAhead)
	}
	return l.turn
}

// apply sets the engine's threads, depth, nodes and table size.
func (l *limits) apply(engine *search.Solver) {
	engine.Threads, engine.Depth, engine.Nodes = int(min(max(l.threads, 1), search.MaxThreads)), int(min(max(l.depth, 0), 1000)), max(l.nodes, 0)
	most := int64(defaultMemory)
	if l.memory > 0 {
		room := l.memory>>20 - baseMemory
		engine.Threads = int(max(1, min(int64(engine.Threads), room/(2*threadMemory))))
		most = min(room-int64(engine.Threads*threadMemory), 1<<14)
	}
	// A table far larger than a move can fill is only slower. A thread fills about 16 MiB a second.
	useful := int64(32) << bits.Len64(uint64(l.turn/(2*time.Second))*uint64(engine.Threads))
	engine.Memory = int(max(1, min(most, useful)))
}
