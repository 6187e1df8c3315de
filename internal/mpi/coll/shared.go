package coll

import (
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// What several ranks of a host need is written once, to a slot of the memory that they all have mapped. Its
// messages are then only flags: the announcement says that the slot is full, and each reader's answer that it
// is done. So failures and mismatches are met as for any message, and a rank that has no slot to spare sends the
// same messages from its own memory.

const sharedSlots = link.SharedBytes / treeSegment

// slots is a schedule's use of its rank's shared memory. They are taken in turn.
type slots struct {
	forgone bool
	next    int
	uses    [sharedSlots]slotUse
}

type slotUse struct {
	held     bool
	from, to int // the steps that last sent from it
}

// slot is memory to send from. The zero slot is none.
type slot struct {
	Buffer
	use *slotUse
}

// ForgoSharedMemory is for a schedule that is to persist, and would keep that from all others.
func (s *Schedule) ForgoSharedMemory() { s.slots.forgone = true }

// shares reports whether bytes for so many ranks of this host are to pass through a slot.
func (l *stepList) shares(size, readers int) bool {
	p := l.runtime
	if readers < 2 || size < minShared || size > treeSegment || l.slots.forgone || p.Engine.Memory() == nil {
		return false
	}
	if p.sharer == nil {
		p.sharer = l
	}
	return p.sharer == l
}

// hasSlot reports whether the next slot's last sends have been planned.
func (l *stepList) hasSlot() bool { return !l.slots.uses[l.slots.next].held }

// takeSlot waits until the next slot has been read.
func (l *stepList) takeSlot(size int) slot {
	i := l.slots.next
	use := &l.slots.uses[i]
	l.awaitRange(use.from, use.to)
	use.held, l.slots.next = true, (i+1)%sharedSlots
	return slot{datatype.Of(l.runtime.Engine.Memory().Shared()[i*treeSegment:][:size]), use}
}

// releaseSlot follows the sends from a slot, which began at a mark.
func (l *stepList) releaseSlot(s slot, since int) { *s.use = slotUse{from: since, to: l.mark()} }

// sendToOthers sends the same bytes to every other rank of a team, starting after this one.
func (p *planner) sendToOthers(all team, data Buffer) {
	n, readers := all.Size(), 0
	for rank := 0; rank < n && readers < 2 && data.Size >= minShared; rank++ {
		if rank != all.me && p.runtime.isLocal(all.JobRank(rank)) {
			readers++
		}
	}
	var through slot
	if p.shares(data.Size, readers) {
		through = p.takeSlot(data.Size)
		p.copy(through.Buffer, data)
		data = through.Buffer
	}
	start := p.mark()
	for i := 1; i < n; i++ {
		p.sendBlock(all.JobRank(wrap(all.me+i, n)), data)
	}
	if through.use != nil {
		p.releaseSlot(through, start)
	}
}
