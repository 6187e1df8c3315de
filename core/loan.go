package core

import (
	"github.com/xmpi-go/xmpi/internal/link/slots"
	"github.com/xmpi-go/xmpi/proto"
)

// In a large job an equal share of credit is too small to use, and most peers never send. So a rank
// lends more to its busiest senders. It lends a recalled loan again only once that is repaid, which
// its holder can do only when its unexpected messages fit its share. Nothing waits for either.

const (
	// loanFraction makes a loan as large as a share in a job of so many ranks. Smaller jobs need none.
	loanFraction = 64
	// maxLoans covers the 26 neighbours of a cell in three dimensions.
	maxLoans = 32
)

// borrower is a peer that has asked this rank for a loan.
type borrower struct {
	slot     slots.User
	recalled bool
}

// askForLoan goes before the RTS of a message that lacks only credit to be eager.
func (p *peer) askForLoan(cost int) {
	if l := &p.engine.limits; l.loan > 0 && cost <= l.credit+l.loan {
		p.wire.Reserve(proto.ControlSize).Control(proto.RecordLoan, 0, proto.LoanAsk, uint64(cost), 0)
	}
}

// receiveLoan reports false if the record is malformed.
func (p *peer) receiveLoan(r *proto.Record) bool {
	switch {
	case r.Value > maxMessage:
		return false
	case r.Seq == proto.LoanAsk:
		p.lend(int(r.Value))
	case r.Seq == proto.LoanRecall && p.debt == 0:
		p.debt = int(r.Value)
		p.repay()
	case r.Seq == proto.LoanRepaid && p.borrower != nil && p.borrower.recalled:
		p.endLoan()
	default:
		return false
	}
	return true
}

// lend gives the peer a loan, if it has none and one is to be had.
func (p *peer) lend(wanted int) {
	e := p.engine
	if e.limits.loan == 0 {
		return
	}
	if p.borrower == nil {
		p.borrower = &borrower{slot: slots.User{Evict: p.recall}}
	}
	slot := &p.borrower.slot
	e.loans.Count(slot, wanted)
	if !slot.Holds() && e.loans.Claim(slot) {
		p.returnAbove = e.limits.loan / 8 // in sums that the slots count in full
		p.wire.Control(proto.RecordCredit, 0, 0, uint64(e.limits.loan), 0)
	}
}

func (p *peer) recall() {
	l := &p.engine.limits
	p.borrower.recalled, p.returnAbove = true, returnAbove(p.share())
	p.returnCredit(0)
	p.wire.Control(proto.RecordLoan, 0, proto.LoanRecall, uint64(l.loan), 0)
}

// repay pays off a recalled loan with what credit there is.
func (p *peer) repay() {
	paid := min(p.credit, p.debt)
	p.credit, p.debt = p.credit-paid, p.debt-paid
	if p.debt == 0 {
		p.wire.Control(proto.RecordLoan, 0, proto.LoanRepaid, 0, 0)
	}
}

func (p *peer) endLoan() {
	p.borrower.recalled = false
	p.engine.loans.Release(&p.borrower.slot)
}

// writeOffLoan ends that of a peer that has failed, once none of its messages takes memory.
func (p *peer) writeOffLoan() {
	if p.borrower != nil && p.keptPayloads == 0 && p.engine.Failure(p.rank) != nil {
		p.endLoan()
	}
}

// lent returns the credit that the peer has on top of its share.
func (p *peer) lent() int {
	if p.borrower == nil || !p.borrower.slot.Holds() {
		return 0
	}
	return p.engine.limits.loan
}
