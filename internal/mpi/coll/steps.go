package coll

import (
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// stepList is one rank's part of one collective, as sends, receives, waits and local steps, with the
// memory that they need.
type stepList struct {
	*Comm
	steps         []step
	reduction     Reduction
	scratchMemory [][]byte
	inUse         int // how much of scratchMemory the steps to come must leave alone
	slots         slots
	lists         []Buffer
	stagedResults []stagedResult
	awaitedTo     int // all transfers before this step are awaited
	transfers     int // and none comes from this one on
}

type stepKind uint8

const (
	sending stepKind = iota
	receiving
	awaiting
	combining
	moving
)

// step is one instruction. All messages of a schedule have one tag, so those between two ranks
// match in the order of their steps.
type step struct {
	kind    stepKind
	busy    bool          // its transfer has started, and has not been awaited
	mode    core.Mode     // of a send
	peer    int32         // in the job
	x, y    int           // the steps that are awaited, or the arguments of move
	request *core.Request // while it is busy, or for good in a reusable schedule
	move    func(*step) error

	data, a, b Buffer // what is transferred or written, and what that is made from
}

// List returns room for n buffers, which lasts as long as the schedule.
func (l *stepList) List(n int) []Buffer {
	first := len(l.lists)
	l.lists = slices.Grow(l.lists, n)[:first+n]
	return l.lists[first:]
}

// add appends a step. What lies past the end of steps is zero.
func (l *stepList) add(kind stepKind) *step {
	n := len(l.steps)
	if n == cap(l.steps) {
		l.steps = slices.Grow(l.steps, 1)
	}
	l.steps = l.steps[:n+1]
	added := &l.steps[n]
	added.kind = kind
	return added
}

// mark returns the number of the next step.
func (l *stepList) mark() int { return len(l.steps) }

func (l *stepList) send(to int, data Buffer) { l.transfer(sending, to, data) }

// sendPaced is send for bytes that leave only when their receiver asks for them.
func (l *stepList) sendPaced(to int, data Buffer) {
	l.send(to, data)
	l.steps[l.mark()-1].mode = core.Synchronous
}

func (l *stepList) recv(from int, into Buffer) { l.transfer(receiving, from, into) }

func (l *stepList) transfer(kind stepKind, peer int, data Buffer) {
	added := l.add(kind)
	added.peer, added.data, l.transfers = int32(peer), data, l.mark()
}

// awaitRange waits for the transfers among steps from to to-1. The end of a schedule waits for all.
func (l *stepList) awaitRange(from, to int) {
	if from <= l.awaitedTo {
		from, l.awaitedTo = l.awaitedTo, max(l.awaitedTo, to)
	}
	to = min(to, l.transfers)
	if from < to {
		added := l.add(awaiting)
		added.x, added.y = from, to
	}
}

// await waits for the transfers since a mark.
func (l *stepList) await(since int) { l.awaitRange(since, l.mark()) }

// sendrecv sends to a rank, receives from it, and waits for both. The send comes first so that posting
// the receive overlaps its flight.
func (l *stepList) sendrecv(peer int, data, into Buffer) {
	start := l.mark()
	l.send(peer, data)
	l.recv(peer, into)
	l.await(start)
}

// recvAndWait receives and waits.
func (l *stepList) recvAndWait(from int, into Buffer) {
	l.recv(from, into)
	l.await(l.mark() - 1)
}

// rearrange adds a local step that writes dst from src.
func (l *stepList) rearrange(move func(*step) error, dst, src Buffer, x, y int) {
	added := l.add(moving)
	added.move, added.data, added.a, added.x, added.y = move, dst, src, x, y
}

func (l *stepList) copy(dst, src Buffer) {
	if src.Size > 0 && !same(dst, src) {
		l.rearrange(copyWhole, dst, src, 0, 0)
	}
}

func copyWhole(s *step) error { return datatype.Copy(s.data, s.a) }

// stagedResult is scratch memory that takes the place of a result until the schedule's end.
type stagedResult struct{ result, stage Buffer }

// readable returns where to put a result that later steps read.
func (l *stepList) readable(result Buffer) Buffer {
	if !result.WriteOnly() {
		return result
	}
	stage := l.scratch(result.Size)
	l.stagedResults = append(l.stagedResults, stagedResult{result, stage})
	return stage
}

// same reports whether two buffers are known to start with the same bytes of memory.
func same(a, b Buffer) bool { return a.Base == b.Base && a.Layout == nil && b.Layout == nil }

// commit ends the planning.
func (l *stepList) commit() {
	l.await(0)
	for _, in := range l.stagedResults {
		l.copy(in.result, in.stage)
	}
	l.stagedResults = nil
}
