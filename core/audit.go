package core

import (
	"fmt"
	"slices"
)

// Audit describes all that some engines, by rank, still hold for operations. When every operation
// has ended and no frame is on its way, that is nothing. No engine may be running.
func Audit(engines map[int]*Engine) (leaks []string) {
	for rank, e := range engines {
		count := func(n int, what string) {
			if n != 0 {
				leaks = append(leaks, fmt.Sprintf("rank %d: %d %s", rank, n, what))
			}
		}
		auditEngine(e, count)
		for p := range e.peers.All() {
			count := func(n int, what string) { count(n, fmt.Sprintf("%s rank %d", what, p.rank)) }
			count(len(p.early), "early messages from")
			if p.rndv != nil {
				p.rndv.Audit(count)
			}
			count(p.keptPayloads, "payloads from")
			count(p.debt, "bytes of credit owed to")
			missing := p.share() - p.credit
			if other := engines[p.rank]; other != nil && other.peers.Get(rank) != nil {
				missing += other.peers.Get(rank).lent() - other.peers.Get(rank).pendingCredit
			}
			count(missing, "bytes of credit lost at")
		}
	}
	slices.Sort(leaks)
	return leaks
}

func auditEngine(e *Engine, count func(int, string)) {
	count(len(e.matcher.posted.All()), "posted receives")
	// A failed rank's messages stay receivable, and it may have sent some on a communicator that only
	// it lived to make.
	fromFailed := func(m *Message) bool { return e.Failure(m.Status().Source) != nil }
	count(len(slices.DeleteFunc(e.matcher.unexpected.All(), fromFailed)), "unexpected messages")
	count(len(e.handlers.held), "contexts with messages but no handler")
	count(e.eager.arriving, "eager messages that are not whole")
	count(e.requests.ready.Len(), "continuations")
	e.transport.Audit(count)
	e.rndv.Audit(count)
	if e.device != nil {
		e.device.audit(count)
	}
}
