package core

import (
	"errors"

	"github.com/xmpi-go/xmpi/proto"
)

// ErrRevoked is the error of every operation in a context that has been revoked.
var ErrRevoked = errors.New("xmpi: the communicator is revoked")

// Revoked reports whether Revoke was called for a context.
func (e *Engine) Revoked(context uint64) bool {
	return len(e.revoked) > 0 && e.revoked[context&^Internal]
}

// Revoke ends all matching in a context on this rank, with and without Internal: receives fail,
// messages are dropped, and their senders fail if they are waiting and have revoked it too. Transfers
// that were matched finish. Telling the other ranks is the caller's job. It must not be called from a
// handler.
func (e *Engine) Revoke(context uint64) {
	if e.closed || e.Revoked(context) {
		return
	}
	if e.revoked == nil {
		e.revoked = map[uint64]bool{}
	}
	e.revoked[context&^Internal] = true
	e.Interrupt(ErrRevoked, e.Revoked)
	for _, m := range e.unexpected.All() {
		if e.Revoked(m.entry.Key().Context()) {
			e.unexpected.Remove(&m.entry)
			e.discard(m, proto.Spoiled)
		}
	}
	for _, p := range e.peers {
		if p != nil {
			for _, op := range p.offers.sorted() {
				e.endIfRevoked(op)
			}
		}
	}
	e.Flush()
}

// endIfRevoked ends a send that its receiver has dropped, once the news has reached this rank too.
// Sooner, a collective would go on to fail its other peers, for a reason that it cannot tell them.
func (e *Engine) endIfRevoked(op *outbound) {
	if op.revoked && e.Revoked(op.Context) {
		op.request.fail(ErrRevoked)
		e.answered(op)
	}
}
