package rma

import (
	"context"
	"errors"
)

// flushesPerProgress is how often a flush with nothing to wait for still makes progress: its caller
// may be spinning on a neighbour's memory.
const flushesPerProgress = 256

// retiredUpTo holds once so many operations to a rank have retired.
type retiredUpTo struct {
	peer  *peer
	count uint64
}

func (g *retiredUpTo) Done() bool { return g.peer.retired >= g.count }

// await waits until the operations to a rank so far have retired.
func (p *peer) await(ctx context.Context) error {
	if p.retired == p.accepted {
		return nil
	}
	conditions := &p.window.service.conditions
	g := conditions.Get()
	g.peer, g.count = p, p.accepted
	err := p.window.wait(ctx, g)
	conditions.Put(g)
	return err
}

// drain awaits some ranks, and reports the errors of their operations.
func drain(ctx context.Context, peers ...*peer) (failures error) {
	for _, p := range peers {
		if err := p.await(ctx); err != nil {
			return errors.Join(failures, err)
		}
		if p.err != nil {
			failures, p.err = errors.Join(failures, p.err), nil
		}
	}
	return failures
}

// askForConfirmation makes drain wait until the operations so far are in the rank's memory.
func (p *peer) askForConfirmation() {
	if p.unconfirmed || p.waiting.Len() > 0 {
		p.enqueueControl(kindFlush)
	}
}

// Flush waits until the operations to a rank are complete: with remote, in its memory; without, so
// far that their buffers are free.
func (w *Window) Flush(ctx context.Context, rank int, remote bool) error {
	// The addition is also the memory barrier that makes direct stores visible.
	if open := w.directOf(rank); w.flushes.Add(1)%flushesPerProgress != 0 && open != nil && open.Load() != nil {
		return nil
	}
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.failure != nil {
		return w.awaitIdle(ctx)
	}
	p, err := w.locked(rank, "Flush")
	if p == nil {
		return err
	}
	if p.flushed() && p.err == nil {
		return w.engine.Progress()
	}
	if remote {
		p.askForConfirmation()
	}
	return drain(ctx, p)
}

// FlushAll is Flush for every rank.
func (w *Window) FlushAll(ctx context.Context, remote bool) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.failure != nil {
		return w.awaitIdle(ctx)
	}
	if w.freed {
		return ErrFreed
	}
	if w.locks == 0 && !w.lockedAll {
		return epochError("FlushAll needs a lock")
	}
	if w.flushes.Add(1)%flushesPerProgress == 0 {
		if err := w.engine.Progress(); err != nil {
			return err
		}
	}
	for _, p := range w.known {
		if remote {
			p.askForConfirmation()
		}
	}
	return drain(ctx, w.known...)
}

// Sync orders this rank's loads and stores with the operations of others, and makes progress.
func (w *Window) Sync() error {
	w.flushes.Add(1)
	w.engine.Lock()
	defer w.engine.Unlock()
	if err := w.usable(); err != nil {
		return err
	}
	return w.engine.Progress()
}
