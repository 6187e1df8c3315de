package rma

import "context"

// maxAllToAllFence is the most ranks among which each sends each a kindFence. That takes one exchange,
// since it follows its origin's operations. More ranks flush, and then pass a barrier.
const maxAllToAllFence = 8

// fenceArrived holds once a rank's message for the current fence has been served.
type fenceArrived struct {
	window   *Window
	received uint32 // the number of its last
}

func (g *fenceArrived) Done() bool { return g.received == g.window.fences+1 || g.window.failure != nil }

// Fence ends one epoch of all ranks and begins the next. If ctx ends first, call it again.
func (w *Window) Fence(ctx context.Context, asserts Assert) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.failure != nil {
		return w.awaitIdle(ctx)
	}
	if err := w.checkSync(asserts, NoStore|NoPut|NoPrecede|NoSucceed, "Fence"); err != nil {
		return err
	}
	switch {
	case w.locks > 0 || w.lockedAll:
		return epochError("a fence cannot come inside a lock")
	case w.started || w.posted:
		return epochError("a fence cannot come between Start and Complete, or Post and Wait")
	case w.fencePending && asserts&NoPrecede != 0:
		return epochError("a fence that asserts NoPrecede has operations before it")
	}
	// Ranks that load and store each other's memory have only the fence to hold them back.
	if asserts&NoPrecede == 0 || w.oneHost {
		w.fencing = true
		if err := w.barrier(ctx, w.oneHost); err != nil {
			return err
		}
	}
	w.fencing, w.fencePending, w.fenced = false, false, asserts&NoSucceed == 0
	return w.finishFence()
}

// barrier returns when every rank has entered it, this rank's operations have retired and those
// of others have landed here. With confirmed, this rank's have landed too.
func (w *Window) barrier(ctx context.Context, confirmed bool) error {
	ranks := w.ranks
	if confirmed || ranks > maxAllToAllFence {
		for _, p := range w.known {
			p.askForConfirmation()
		}
		if err := w.awaitRetired(ctx); err != nil {
			return err
		}
	}
	if ranks > maxAllToAllFence {
		for step := 1; step < ranks; step *= 2 {
			w.peer((w.rank + step) % ranks).sendFence()
			if err := w.wait(ctx, &w.peer((w.rank+ranks-step)%ranks).responder.fenced); err != nil {
				return err
			}
		}
	} else if err := w.exchangeFences(ctx); err != nil {
		return err
	}
	if err := w.awaitRetired(ctx); err != nil {
		return err
	}
	return w.wait(ctx, (*sent)(w))
}

func (w *Window) exchangeFences(ctx context.Context) error {
	ranks := w.ranks
	for step := 1; step < ranks; step++ {
		w.peer((w.rank + step) % ranks).sendFence()
	}
	if self := w.peers[w.rank]; self != nil {
		self.askForConfirmation()
	}
	for step := 1; step < ranks; step++ {
		if err := w.wait(ctx, &w.peer((w.rank+step)%ranks).responder.fenced); err != nil {
			return err
		}
	}
	return nil
}

func (p *peer) sendFence() {
	if next := p.window.fences + 1; p.fenceSent != next {
		p.fenceSent = next
		p.enqueueControl(kindFence)
	}
}

// awaitRetired waits until all operations have retired, and leaves their errors where they are.
func (w *Window) awaitRetired(ctx context.Context) error {
	for _, p := range w.known {
		if err := p.await(ctx); err != nil {
			return err
		}
	}
	return nil
}

// finishFence lets in the operations of the next epoch, and reports the errors of the last.
func (w *Window) finishFence() (err error) {
	w.fences++
	w.own.control.fences.Store(w.fences)
	for _, p := range w.known {
		// Whatever comes next waits at the target for the end of this fence, so nothing overtakes.
		p.unconfirmed, p.staged = false, 0
		p.unpin()
		if p.err != nil {
			err, p.err = p.err, nil
		}
		p.responder.admitDeferred()
		p.responder.serveEarlyRequest()
	}
	w.engine.Flush()
	return err
}
