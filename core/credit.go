package core

import (
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// Each peer may fill an equal share of the memory for unexpected messages. It spends credit on
// every eager message, gets it back once the message is received, and makes offers while it has
// none. An offer needs no credit, so running out cannot deadlock a program that MPI allows.

// messageOverhead is what an unexpected message takes, besides its payload, more than an offer.
const messageOverhead = 64

func (e *Engine) creditShare() int {
	return atMost(e.overrides.Unexpected, defaultUnexpected) / e.id.Size
}

// price returns the credit for an eager message. An active message that is all header is free, so
// that protocols built on such messages never wait for a round trip.
func price(flags proto.RecordFlags, size int) int {
	if size == 0 && flags&proto.Active != 0 {
		return 0
	}
	return pool.Footprint(size) + messageOverhead
}

// repay notes that an eager message of some price takes no memory any more.
func (e *Engine) repay(p *peer, price int) {
	if p.owed += price; p.owed > e.repayFrom {
		e.returnCredit(p)
	}
}

func (e *Engine) returnCredit(p *peer) {
	e.control(p, proto.RecordCredit, 0, 0, uint64(p.owed), 0)
	p.owed = 0
}
