package core

import (
	"errors"

	"github.com/xmpi-go/xmpi/core/internal/rndv"
	"github.com/xmpi-go/xmpi/proto"
)

// ErrRevoked is the error of every operation in a context that has been revoked.
var ErrRevoked = errors.New("xmpi: the communicator is revoked")

// Revoked reports whether Revoke was called for a context.
func (e *Engine) Revoked(context uint64) bool {
	return len(e.matcher.revoked) > 0 && e.matcher.revoked[context&^Internal]
}

// Revoke ends all matching in a context on this rank, with and without Internal: receives fail,
// messages are dropped, and their senders fail if they are waiting and have revoked it too. Transfers
// that were matched finish. Telling the other ranks is the caller's job. It must not be called from a
// handler.
func (e *Engine) Revoke(context uint64) {
	if e.Closed() || e.Revoked(context) {
		return
	}
	s := &e.matcher
	if s.revoked == nil {
		s.revoked = map[uint64]bool{}
	}
	s.revoked[context&^Internal] = true
	e.Interrupt(ErrRevoked, e.Revoked)
	for _, m := range s.unexpected.All() {
		if e.Revoked(m.entry.Key().Context()) {
			s.unexpected.Remove(&m.entry)
			s.discard(m, proto.Poisoned)
		}
	}
	for p := range e.peers.All() {
		for _, send := range p.waitingSends() {
			p.endIfRevoked(send)
		}
	}
	e.Flush()
}

// endIfRevoked ends a send that its receiver has dropped, once the news has reached this rank too.
// Sooner, a collective would go on to fail its other peers, for a reason that it cannot tell them.
func (p *peer) endIfRevoked(send *rndv.Send) {
	if send.Refused() && p.engine.Revoked(send.Owner.(*Request).node.Key().Context()) {
		p.rndv.End(send, ErrRevoked)
	}
}
