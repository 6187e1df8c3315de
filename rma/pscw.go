package rma

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
)

// Posts and completions are counted for each rank. So one that comes early, or from a rank outside
// the current group, is simply there when its epoch begins.

// members returns the peers of some ranks.
func (w *Window) members(ranks []int) ([]*peer, error) {
	peers := make([]*peer, len(ranks))
	for i, rank := range ranks {
		if uint(rank) >= uint(w.ranks) {
			return nil, w.badRank(rank)
		}
		peers[i] = w.peer(rank)
	}
	if len(slices.Compact(slices.Sorted(slices.Values(ranks)))) < len(ranks) {
		return nil, fmt.Errorf("%w: a group names a rank twice", core.ErrRank)
	}
	return peers, nil
}

// leaveFences lets another kind of epoch follow a fence, if no operation has.
func (w *Window) leaveFences(call string) error {
	if w.fencePending || w.fencing {
		return epochError(call + " cannot come while operations wait for a fence")
	}
	w.fenced = false
	return nil
}

// Post exposes this rank's part to a group of origins, until Wait.
func (w *Window) Post(origins []int, asserts Assert) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if err := w.checkSync(asserts, NoCheck|NoStore|NoPut, "Post"); err != nil {
		return err
	}
	if w.posted {
		return epochError("a second Post needs a Wait before it")
	}
	peers, err := w.members(origins)
	if err == nil {
		err = w.leaveFences("Post")
	}
	if err != nil {
		return err
	}
	w.posted, w.origins = true, peers
	if asserts&NoCheck == 0 {
		for _, p := range peers {
			post := onesided.Header{Op: onesided.Op{Kind: kindPost}}
			w.engine.SendActive(nil, p.jobRank, w.context, post.Put(w.service.header[:]), core.Buffer{})
		}
		w.engine.Flush()
	}
	return nil
}

// Start opens access to a group of targets, until Complete. It does not block;
// operations wait for their target's Post.
func (w *Window) Start(targets []int, asserts Assert) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if err := w.checkSync(asserts, NoCheck, "Start"); err != nil {
		return err
	}
	switch {
	case w.started:
		return epochError("a second Start needs a Complete before it")
	case w.locks > 0 || w.lockedAll:
		return epochError("Start cannot come inside a lock")
	}
	peers, err := w.members(targets)
	if err == nil {
		err = w.leaveFences("Start")
	}
	if err != nil {
		return err
	}
	w.started, w.targets = true, peers
	for _, p := range peers {
		p.started = true
		if asserts&NoCheck == 0 {
			p.enqueueControl(kindPost)
		}
	}
	return nil
}

// Complete ends the access epoch, and waits until the buffers of its operations are free. If ctx
// ends first, the epoch has ended all the same and the operations go on.
func (w *Window) Complete(ctx context.Context) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.failure != nil {
		return w.awaitIdle(ctx)
	}
	if w.freed {
		return ErrFreed
	}
	if !w.started {
		return epochError("Complete needs a Start before it")
	}
	targets := w.targets
	w.started, w.targets = false, nil
	for _, p := range targets {
		p.started = false
		p.enqueueControl(kindComplete)
	}
	w.engine.Flush()
	return drain(ctx, targets...)
}

// completed holds once every origin of the exposure epoch has completed.
type completed Window

func (w *completed) Done() bool {
	return w.failure != nil || w.sending == 0 && !slices.ContainsFunc(w.origins, func(p *peer) bool { return p.responder.completes == 0 })
}

// Wait ends the exposure epoch once the operations of all its origins have landed. If ctx ends
// first, the epoch stays open.
func (w *Window) Wait(ctx context.Context) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.failure != nil {
		return w.awaitIdle(ctx)
	}
	if err := w.checkPosted("Wait"); err != nil {
		return err
	}
	if err := w.wait(ctx, (*completed)(w)); err != nil {
		return err
	}
	w.endExposure()
	return nil
}

// Test is Wait without the wait. It reports whether the epoch has ended.
func (w *Window) Test() (bool, error) {
	w.engine.Lock()
	defer w.engine.Unlock()
	if err := w.checkPosted("Test"); err != nil {
		return false, err
	}
	if err := cmp.Or(w.engine.Progress(), w.usable()); err != nil || !(*completed)(w).Done() {
		return false, err
	}
	w.endExposure()
	return true, nil
}

func (w *Window) checkPosted(call string) error {
	if err := w.usable(); err != nil {
		return err
	}
	if !w.posted {
		return epochError(call + " needs a Post before it")
	}
	return nil
}

func (w *Window) endExposure() {
	for _, p := range w.origins {
		p.responder.completes--
	}
	w.posted, w.origins = false, nil
}
