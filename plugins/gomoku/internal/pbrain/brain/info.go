package brain

import (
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
	// fastest is the time for a move when there is none.
	fastest = 4 * time.Millisecond
	// movesAhead is the number of moves over which the rest of a match's time is spread.
	movesAhead = 16
	// The engine needs baseMemory, and threadMemory for each thread, beside its table. In MiB.
	baseMemory, threadMemory = 20, 2
	// defaultMemory bounds the table when the manager sets no limit.
	defaultMemory = 512
)

// info holds the INFO values, which outlast a game.
type info struct {
	turn, match time.Duration
	// left counts only if timed.
	left                          time.Duration
	timed, untimed                bool
	rule                          int64
	memory, threads, depth, nodes int64
}

// set takes in "key value". What it does not understand it ignores, as INFO has no reply.
func (i *info) set(text string) {
	key, value, _ := strings.Cut(strings.ToLower(text), " ")
	n, err := strconv.ParseInt(value, 10, 64)
	if err != nil {
		return
	}
	const year = 365 * 24 * 3600 * 1000
	duration := time.Duration(min(max(n, 0), year)) * time.Millisecond
	switch key {
	case "timeout_turn":
		i.turn = duration
	case "timeout_match":
		i.match, i.left, i.timed, i.untimed = duration, duration, n > 0, n <= 0
	case "time_left":
		i.left, i.timed = duration, !i.untimed
	case "rule":
		i.rule = n
	case "max_memory":
		i.memory = n
	case "thread_num":
		i.threads = n
	case "max_depth":
		i.depth = n
	case "max_node":
		i.nodes = n
	}
}

func (i *info) gameRule() (rules.Rule, error) {
	switch i.rule {
	case 0:
		return rules.Freestyle, nil
	case 1:
		return rules.Standard, nil
	case 2, 4: // Yixin-Board says 2
		return rules.Renju, nil
	}
	return 0, fmt.Errorf("rule %d is not supported; use 0 (freestyle), 1 (standard) or 4 (renju)", i.rule)
}

// newGame winds the clock up again.
func (i *info) newGame() { i.left, i.timed = i.match, i.match > 0 }

// moveTime returns the time for the next move.
func (i *info) moveTime() time.Duration {
	if i.timed {
		return min(i.turn, i.left/movesAhead)
	}
	return i.turn
}

// apply hands the limits to the engine.
func (i *info) apply(engine *search.Solver) {
	engine.Threads, engine.Depth, engine.Nodes = int(min(max(i.threads, 1), search.MaxThreads)), int(min(max(i.depth, 0), 1000)), max(i.nodes, 0)
	most := int64(defaultMemory)
	if i.memory > 0 {
		room := i.memory>>20 - baseMemory
		engine.Threads = int(max(1, min(int64(engine.Threads), room/(2*threadMemory))))
		most = min(room-int64(engine.Threads*threadMemory), 1<<14)
	}
	// A table far larger than a move can fill is only slower. A thread fills about 16 MiB a second.
	useful := int64(32) << bits.Len64(uint64(i.turn/(2*time.Second))*uint64(engine.Threads))
	engine.Memory = int(max(1, min(most, useful)))
}
