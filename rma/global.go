package rma

import (
	"cmp"
	"context"
	"time"

	"github.com/xmpi-go/xmpi/core"
)

// maxLockEach is the most ranks whose locks LockAll takes one by one. A larger window has a global lock,
// as in foMPI, at rank 0. LockAll takes only that, and an exclusive Lock takes it beside its part's.
const maxLockEach = 8

// The global lock is one word of three counts. Any number of LockAlls may hold it, or any number of
// writers, but not both: each adds itself, and holds the lock once it sees none of the other kind.
//
//   - A writer stays counted while it waits, which keeps out later LockAlls, so it does not starve.
//   - A LockAll that meets writers counts itself as waiting instead, and later writers stand back for it.
//     They do so only for a while: a writer that holds the lock may be waiting for one that stands back.
const (
	oneLockAll uint64 = 1 << (iota * countBits)
	oneWriter
	oneWaiting

	countBits = 21
)

// minPatience is how long a writer stands back at first.
const minPatience = time.Millisecond

// globalLock is this rank's use of the window's global lock.
type globalLock struct {
	window *Window
	word   uint64 // after the last step that was answered
	err    error  // of that step

	// A writer that has stood back in vain does not do so again for as long, and then for twice as long. So
	// it loses at most half its time, and a LockAll gets its turn however long the writers' epochs are.
	patience, insistUntil time.Duration
	writers               int // of this rank, that hold the lock

	flushes int    // that UnlockAll has begun
	leaving uint64 // what to take out of the word once they have ended
}

func (g *globalLock) counts(one uint64) bool { return g.word/one%(1<<countBits) != 0 }

// add starts a step. A rank's steps apply in order, so an answer includes all that it has added before.
func (g *globalLock) add(n uint64) {
	o := g.window.service.operations.Get()
	o.Kind, o.Offset, o.passive, o.words = kindLock, globalLockOffset, true, [2]uint64{n}
	g.window.peer(0).enqueue(o)
}

// move changes what a locker has in the word, and waits for the answer.
func (g *globalLock) move(ctx context.Context, share *uint64, to uint64) error {
	g.add(to - *share)
	*share = to
	if err := g.window.peer(0).await(ctx); err != nil {
		return err
	}
	return cmp.Or(g.window.usable(), g.err)
}

// poll reads the word until a condition holds.
func (g *globalLock) poll(ctx context.Context, until func() bool) error {
	if until() {
		return nil
	}
	w, since, due := g.window, g.window.engine.Now(), false
	timer := &core.Timer{Fire: func() { due = true }}
	defer timer.Stop()
	for !until() {
		due = false
		w.engine.SetTimer(timer, nextLook(since, w.engine.Now()))
		if err := w.wait(ctx, core.ConditionFunc(func() bool { return due })); err != nil {
			return err
		}
		if err := g.move(ctx, new(uint64), 0); err != nil {
			return err
		}
	}
	return nil
}

// lockAll takes the lock for LockAll.
func (g *globalLock) lockAll(ctx context.Context) error {
	var share uint64
	err := g.move(ctx, &share, oneLockAll)
	for err == nil && g.counts(oneWriter) {
		if err = g.move(ctx, &share, oneWaiting); err == nil {
			err = g.poll(ctx, func() bool { return !g.counts(oneWriter) })
		}
		if err == nil {
			err = g.move(ctx, &share, oneLockAll)
		}
	}
	if err != nil {
		g.leave(share)
	}
	return err
}

// unlockAll releases the lock of LockAll once all operations so far are in their targets' memory.
func (g *globalLock) unlockAll() {
	g.leaving += oneLockAll
	g.flushes++
	for _, p := range g.window.known {
		if !p.flushed() {
			o := g.window.service.operations.Get()
			o.Kind, o.unlocksAll = kindFlush, true
			g.flushes++
			p.enqueue(o)
		}
	}
	g.flushed()
}

func (g *globalLock) flushed() {
	g.flushes--
	if g.flushes == 0 {
		share := g.leaving
		g.leaving = 0
		g.leave(share)
	}
}

// lockWriter takes the lock for an exclusive Lock.
func (g *globalLock) lockWriter(ctx context.Context) error {
	var share uint64
	err := g.move(ctx, &share, oneWriter)
	switch {
	case err != nil:
	case !g.counts(oneWaiting):
		g.patience = 0
	case g.writers == 0 && g.window.engine.Now() >= g.insistUntil:
		err = g.standBack(ctx, &share)
	}
	if err == nil {
		err = g.poll(ctx, func() bool { return !g.counts(oneLockAll) })
	}
	if err != nil {
		g.leave(share)
		return err
	}
	g.writers++
	return nil
}

// standBack gives the LockAlls that are waiting their turn.
func (g *globalLock) standBack(ctx context.Context, share *uint64) error {
	e, patience := g.window.engine, max(g.patience, minPatience)
	end := e.Now() + patience
	err := g.move(ctx, share, 0)
	if err == nil {
		err = g.poll(ctx, func() bool { return !g.counts(oneWaiting) || e.Now() >= end })
	}
	if err != nil {
		return err
	}
	g.patience = 0
	if g.counts(oneWaiting) {
		g.patience, g.insistUntil = 2*patience, end+patience
	}
	return g.move(ctx, share, oneWriter)
}

func (g *globalLock) unlockWriter() {
	g.writers--
	g.leave(oneWriter)
}

// leave takes a locker's share out of the word. Nobody waits for the answer.
func (g *globalLock) leave(share uint64) {
	if share != 0 && g.window.failure == nil {
		g.add(-share)
	}
}
