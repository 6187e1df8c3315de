package rma

import (
	"context"
	"fmt"

	"github.com/xmpi-go/xmpi/internal/mpi/coll"
)

// Lock begins an epoch of access to one rank, and returns once the lock is held. If ctx ends first
// there is no epoch.
func (w *Window) Lock(ctx context.Context, rank int, exclusive bool, asserts Assert) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.failure != nil {
		return w.awaitIdle(ctx)
	}
	if err := w.checkSync(asserts, NoCheck, "Lock"); err != nil || rank == coll.NullRank {
		return err
	}
	if uint(rank) >= uint(w.ranks) {
		return w.badRank(rank)
	}
	p := w.peer(rank)
	switch {
	case w.lockedAll:
		return epochError("Lock cannot come inside LockAll")
	case p.locked:
		return epochError(fmt.Sprintf("rank %d is locked already", rank))
	}
	if err := w.beginPassive("Lock"); err != nil {
		return err
	}
	role := reader
	if exclusive {
		role = writer
	}
	w.locks, p.locked = w.locks+1, true
	err := p.takeLock(ctx, role, asserts)
	if err != nil {
		w.locks, p.locked = w.locks-1, false
	}
	return err
}

func (w *Window) beginPassive(call string) error {
	if w.started {
		return epochError(call + " cannot come between Start and Complete")
	}
	return w.leaveFences(call)
}

func (p *peer) takeLock(ctx context.Context, role uint64, asserts Assert) error {
	w := p.window
	if err := w.wait(ctx, &p.lock); err != nil { // for an earlier one that was given up
		return err
	}
	if asserts&NoCheck != 0 {
		p.lock.state = unchecked
		return nil
	}
	p.lock.acquire(role)
	var err error
	if role == writer && w.global != nil {
		err = w.global.lockWriter(ctx)
		p.lock.global = err == nil
	}
	if err == nil {
		err = w.wait(ctx, &p.lock)
	}
	if err != nil {
		p.lock.abandon()
		w.engine.Flush()
		return err
	}
	if p.lock.state != holding {
		p.lock.leaveGlobal()
		return drain(ctx, p)
	}
	return nil
}

// locked returns the peer of a rank that a call needs a lock on; nil for NullRank.
func (w *Window) locked(rank int, call string) (*peer, error) {
	switch {
	case w.freed:
		return nil, ErrFreed
	case rank == coll.NullRank:
		return nil, nil
	case uint(rank) >= uint(w.ranks):
		return nil, w.badRank(rank)
	case !w.peer(rank).lock.held():
		return nil, epochError(fmt.Sprintf("%s needs a lock on rank %d", call, rank))
	}
	return w.peer(rank), nil
}

// Unlock ends the epoch once its operations are in the rank's memory. If ctx ends first, the epoch
// has ended all the same and the operations go on.
func (w *Window) Unlock(ctx context.Context, rank int) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.failure != nil {
		return w.awaitIdle(ctx)
	}
	p, err := w.locked(rank, "Unlock")
	if p == nil {
		return err
	}
	if w.lockedAll {
		return epochError("LockAll ends with UnlockAll")
	}
	w.locks, p.locked = w.locks-1, false
	if p.lock.global {
		defer w.engine.Flush() // the step that leaves it
	}
	p.unpin()
	p.lock.release()
	return drain(ctx, p)
}

// LockAll takes a shared lock on every rank.
func (w *Window) LockAll(ctx context.Context, asserts Assert) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.failure != nil {
		return w.awaitIdle(ctx)
	}
	if err := w.checkSync(asserts, NoCheck, "LockAll"); err != nil {
		return err
	}
	if w.lockedAll || w.locks > 0 {
		return epochError("LockAll cannot come inside a lock")
	}
	if err := w.beginPassive("LockAll"); err != nil {
		return err
	}
	w.lockedAll = true
	err := w.takeAll(ctx, asserts)
	if err != nil {
		w.releaseAll()
		w.engine.Flush()
	}
	return err
}

func (w *Window) takeAll(ctx context.Context, asserts Assert) (err error) {
	switch {
	case asserts&NoCheck != 0:
		w.holdsAll = true
	case w.global != nil:
		err = w.global.lockAll(ctx)
		w.holdsAll, w.holdsGlobal = err == nil, err == nil
	default:
		// By order of rank, since two such calls could otherwise wait for each other behind writers.
		for rank := 0; rank < w.ranks && err == nil; rank++ {
			err = w.peer(rank).takeLock(ctx, reader, 0)
		}
	}
	return err
}

// UnlockAll is Unlock for LockAll.
func (w *Window) UnlockAll(ctx context.Context) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.failure != nil {
		return w.awaitIdle(ctx)
	}
	switch {
	case w.freed:
		return ErrFreed
	case !w.lockedAll:
		return epochError("UnlockAll needs a LockAll before it")
	}
	w.releaseAll()
	defer w.engine.Flush() // the step that leaves the global lock
	return drain(ctx, w.known...)
}

func (w *Window) releaseAll() {
	for _, p := range w.known {
		if p.lock.held() {
			p.unpin()
			p.lock.release()
		}
	}
	if w.holdsGlobal {
		w.global.unlockAll()
	}
	w.lockedAll, w.holdsAll, w.holdsGlobal = false, false, false
}
