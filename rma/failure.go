package rma

import (
	"context"
	"slices"

	"github.com/xmpi-go/xmpi/core"
)

// The failure of one rank breaks a window for all. Nothing less would keep them from hanging: a
// lock does not know who holds it, and a rank that turns to recovery leaves its epochs unfinished.
// A broken window starts and serves nothing, and every call returns the Failure.

func (w *Window) onFailure(f *core.Failure) {
	if w.failure != nil || !w.group.Has(f.Rank) {
		return
	}
	w.failure = f
	for _, p := range w.known {
		p.abandon()
	}
}

// neighborDying brings the news to code that holds the engine's lock while it waits in the segment.
func (w *Window) neighborDying() bool {
	return slices.ContainsFunc(w.mapped, func(p *part) bool { return w.engine.Dying(w.group.JobRank(p.rank)) })
}

// abandon fails the operations to a rank. Each retires when its transfers have ended.
func (p *peer) abandon() {
	p.closeDirect()
	if p.exchange != nil {
		p.exchange.Finish()
	}
	for p.awaitingReply.Len() > 0 {
		o := p.awaitingReply.Pop()
		o.fail(p.window.failure)
		o.pending--
	}
	p.advance()
	p.responder.dropInbound()
	p.lock.timer.Stop()
	p.lock.state = unlocked
}

// ignore is the handler of a window that is gone. The engine releases the senders of what it drops.
func ignore(*core.Active) {}

func (w *Window) usable() error {
	if w.freed {
		return ErrFreed
	}
	return w.failure
}

// awaitIdle returns the failure of a broken window once no transfer uses a buffer or its memory.
// That depends on the other ranks' engines, but not on what their programs do.
func (w *Window) awaitIdle(ctx context.Context) error {
	err := w.engine.Wait(ctx, core.ConditionFunc(func() bool {
		return w.sending+w.receiving == 0 && !slices.ContainsFunc(w.known, func(p *peer) bool { return p.issued.Len() > 0 })
	}))
	if err != nil {
		return err
	}
	return w.usable()
}
