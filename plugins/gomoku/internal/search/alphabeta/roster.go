package alphabeta

import (
	"sync/atomic"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

// This file divides the work. All threads walk the same tree, and one that comes to a move which
// another is searching puts it off, in the hope of finding its result in the table by then.

// A roster holds the hashes of the positions that threads are searching. One whose slot is
// taken goes unlisted, and at worst is searched twice.
type roster [1 << 12]atomic.Uint64

func (r *roster) slot(hash uint64) *atomic.Uint64 { return &r[hash%uint64(len(r))] }

// A turn is a move with its place in the order, from 1, and its gap.
type turn struct {
	point board.Point
	place int
	gap   float32
}

// A backlog holds the moves of one position that were put off. Those before next are taken up.
type backlog struct {
	turns       [16]turn
	next, count int
}

func (l *backlog) clear() { l.next, l.count = 0, 0 }

func (l *backlog) take() (t turn, ok bool) {
	if l.next == l.count {
		return turn{}, false
	}
	l.next++
	return l.turns[l.next-1], true
}

// goesToOne reports whether a move should go to one thread alone. A first move does not: the
// rest depend on its result, so the threads divide its subtree instead.
func (w *worker) goesToOne(n node, t turn) bool {
	return w.Threads > 1 && t.place > 1 && n.depth >= shareDepth
}

// putOff adds a move to the backlog if another thread is searching it, and reports whether it did.
func (w *worker) putOff(n node, t turn) bool {
	l := &w.stack[n.ply].backlog
	if !w.goesToOne(n, t) || l.count == len(l.turns) {
		return false
	}
	if hash := w.board.HashAfter(t.point); w.roster.slot(hash).Load() != hash {
		return false
	}
	l.turns[l.count] = t
	l.count++
	return true
}

// tryListed is try, with the move on the roster meanwhile.
func (w *worker) tryListed(n node, t turn) int {
	if w.goesToOne(n, t) {
		hash := w.board.HashAfter(t.point)
		if slot := w.roster.slot(hash); slot.CompareAndSwap(0, hash) {
			defer slot.Store(0)
		}
	}
	return w.try(n, t)
}
