package core

import (
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// Each peer may fill an equal share of the memory for unexpected messages, and in a large job a loan
// on top. It spends credit on every eager message, gets it back once the message is received, and uses
// rendezvous while it has none. An RTS needs no credit, so running out cannot deadlock a program that
// MPI allows.

// messageOverhead is what an unexpected message takes, besides its payload, more than an RTS.
const messageOverhead = 64

// creditCost returns the credit for an eager message. An active message that is all header is free, so
// that protocols built on such messages never wait for a round trip.
func creditCost(flags proto.RecordFlags, size int) int {
	if size == 0 && flags&proto.Active != 0 {
		return 0
	}
	return pool.Footprint(size) + messageOverhead
}

// share returns the credit that the peer starts with, which both ends work out alike. A rank of another world gets
// as much as in the larger of the two, and at most a loan's worth: more worlds may come.
func (p *peer) share() int {
	e := p.engine
	if p.rank < e.id.Size {
		return e.limits.credit
	}
	return e.limits.unexpected / max(e.id.Size, e.id.WorldOf(p.rank).Size, loanFraction)
}

// returnCredit notes that an eager message of some cost takes no memory any more. The sender hears of
// it in sums.
func (p *peer) returnCredit(cost int) {
	p.pendingCredit += cost
	if p.pendingCredit > p.returnAbove {
		p.sendCredit()
	}
}

func (p *peer) sendCredit() {
	if b := p.borrower; b != nil && b.slot.Holds() {
		p.engine.loans.Count(&b.slot, p.pendingCredit)
	}
	p.wire.Control(proto.RecordCredit, 0, 0, uint64(p.pendingCredit), 0)
	p.pendingCredit = 0
}

func (p *peer) receiveCredit(credit int) {
	p.credit += credit
	if p.debt > 0 {
		p.repay()
	}
}
