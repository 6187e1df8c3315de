package core

import (
	"errors"
	"fmt"

	"github.com/xmpi-go/xmpi/internal/link"
)

// Worlds changes an engine as other worlds come and go. The engine starts with the ranks of its own, numbers the
// others from Size on, as link.Identity says, and may get further links to reach them. The caller holds the lock.
type Worlds struct{ engine *Engine }

// WorldsOf returns an engine's.
func WorldsOf(e *Engine) Worlds { return Worlds{e} }

// Extension is what an engine gets to reach other worlds. Its Dialer and Memory replace none but nil, or a Memory
// that the new one includes.
type Extension struct {
	Links  []link.Link
	Dialer link.Dialer
	Memory link.Memory
}

// Extend takes over the links of an extension, even if it fails. They must reach no rank that is connected already.
func (w Worlds) Extend(x Extension) error {
	e := w.engine
	if e.Closed() {
		err := ErrClosed
		for _, l := range x.Links {
			err = errors.Join(err, l.Close())
		}
		if x.Dialer != nil {
			err = errors.Join(err, x.Dialer.Close())
		}
		return err
	}
	e.transport.AddLinks(x.Links)
	if x.Dialer != nil {
		e.dialer = x.Dialer
	}
	if x.Memory != nil {
		e.memory = x.Memory
	}
	rails, capacity := e.transport.Network()
	e.rndv.Extend(e.dialer, e.memory, rails, capacity)
	e.loop.Watch(w.descriptors())
	return nil
}

// RemoveLink closes a link of an extension, all of whose ranks have failed or are forgotten.
func (w Worlds) RemoveLink(l link.Link) error {
	e := w.engine
	if e.Closed() {
		return nil
	}
	e.transport.RemoveLink(l)
	e.loop.Watch(w.descriptors())
	return l.Close()
}

func (w Worlds) descriptors() []int {
	e := w.engine
	descriptors := e.transport.Descriptors()
	if e.dialer != nil {
		descriptors = append(descriptors, e.dialer.Descriptors()...)
	}
	return descriptors
}

// SetOversubscribed changes how the engine waits, as other worlds come to its host and go.
func (w Worlds) SetOversubscribed(oversubscribed bool) {
	w.engine.loop.SetOversubscribed(oversubscribed)
}

// Forget is for a rank of another world that has finalized. It has all that it wanted, so what it has not
// acknowledged counts as sent. Its messages can still be received. It must not be called from a handler.
func (w Worlds) Forget(rank int) {
	e := w.engine
	if e.Closed() || e.Failure(rank) != nil {
		return
	}
	e.loop.CatchUp()
	p := e.peers.Get(rank)
	e.peers.Remove(rank)
	e.transport.Drop(rank, nil)
	if p != nil {
		p.abandon(w.whyGone(rank))
		if p.borrower != nil {
			p.endLoan()
		}
		if e.matcher.forgotten == nil {
			e.matcher.forgotten = map[int]*peer{}
		}
		e.matcher.forgotten[rank] = p
	}
	e.Flush()
}

// whyGone is for a rank that was a peer.
func (w Worlds) whyGone(rank int) error {
	if f := w.engine.Failure(rank); f != nil {
		return f
	}
	return fmt.Errorf("%w: %d has finalized", ErrUnreachable, rank)
}
