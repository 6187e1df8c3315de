package rma

import (
	"cmp"
	"context"
	"time"

	"github.com/xmpi-go/xmpi/core"
)

// maxLockEach is the most ranks whose locks LockAll takes one by one. A larger window has a global lock,
// as in foMPI, at rank 0. LockAll takes only that, by the lease if it can, and an exclusive Lock takes it
// beside its part's.
const maxLockEach = 8

// The global lock is one word of three counts and a flag. Any number of LockAlls may hold it, or any number of
// writers, but not both: each adds itself, and holds the lock once it sees none of the other kind.
//
//   - A writer stays counted while it waits, which keeps out later LockAlls, so it does not starve.
//   - A LockAll that meets writers sets the flag, and later writers stand back. It does so only half the time,
//     since a writer that holds the lock may be waiting for one that stands back; and for twice as long each
//     time, so that it gets its turn however long their epochs are.
//   - One LockAll at a time has the flag: the one that finds itself the only one waiting.
const (
	oneLockAll uint64 = 1 << (iota * countBits)
	oneWriter
	oneWaiting
	standBack

	countBits = 21
)

// minPatience is how long writers stand back at first.
const minPatience = time.Millisecond

// lockWord is the global lock at rank 0, and the state of the lease at any other.
type lockWord uint64

func (w lockWord) count(one uint64) uint64 { return uint64(w) / one % (1 << countBits) }

func (w lockWord) counts(one uint64) bool { return w.count(one) != 0 }

// addToLockWord starts a step. A rank's steps apply in order, so an answer includes all that it has added before.
func (p *peer) addToLockWord(n uint64, answered func(lockWord, error)) {
	o := p.window.service.operations.Get()
	o.Kind, o.Offset, o.passive, o.words, o.answered = kindLock, globalLockOffset, true, [2]uint64{n}, answered
	p.enqueue(o)
}

// globalLock is this rank's use of the window's global lock.
type globalLock struct {
	window   *Window
	lockWord       // after the last step that was answered
	err      error // of that step
	answered func(lockWord, error)

	writers int // of this rank, that hold the lock
	lease   lease
	leased  bool // LockAll holds the lease, and has no share of its own

	flushes int // that UnlockAll has begun
	// What to give up once they have ended.
	leaving, leavingLease uint64
}

func newGlobalLock(w *Window) *globalLock {
	g := &globalLock{window: w, lease: lease{window: w}}
	g.answered = func(word lockWord, err error) { g.lockWord, g.err = word, err }
	return g
}

// Done reports whether every step that this rank owes to others has begun.
func (g *globalLock) Done() bool { return g.flushes == 0 && g.lease.Done() }

func (g *globalLock) add(n uint64) { g.window.peer(0).addToLockWord(n, g.answered) }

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
func (g *globalLock) lockAll(ctx context.Context) (err error) {
	g.leased, err = g.lease.hold(ctx)
	if g.leased || err != nil {
		return err
	}
	var share uint64
	var turn waitingLockAll
	err = g.move(ctx, &share, oneLockAll)
	for err == nil && g.counts(oneWriter) {
		if err = g.awaitWriters(ctx, &share, &turn); err == nil {
			err = g.move(ctx, &share, turn.share+oneLockAll)
		}
	}
	if err == nil {
		share = turn.share
	}
	g.leave(share)
	return err
}

// waitingLockAll is the state of one that has met writers.
type waitingLockAll struct {
	share           uint64 // oneWaiting while it has the flag, with standBack while that is set
	patience, until time.Duration
}

// awaitWriters returns when a LockAll should try again.
func (g *globalLock) awaitWriters(ctx context.Context, share *uint64, w *waitingLockAll) error {
	e := g.window.engine
	if w.share == 0 {
		if err := g.move(ctx, share, oneWaiting); err != nil {
			return err
		}
		if g.count(oneWaiting) == 1 {
			w.share = oneWaiting
		}
	}
	if w.share != 0 && e.Now() >= w.until {
		w.share ^= standBack
		if w.share&standBack != 0 {
			w.patience = max(2*w.patience, minPatience)
		}
		w.until = e.Now() + w.patience
	}
	if err := g.move(ctx, share, w.share); err != nil {
		return err
	}
	return g.poll(ctx, func() bool {
		return !g.counts(oneWriter) || !g.counts(oneWaiting) || w.share != 0 && e.Now() >= w.until
	})
}

// unlockAll releases the lock of LockAll once all operations so far are in their targets' memory.
func (g *globalLock) unlockAll() {
	if g.leased {
		g.leavingLease++
	} else {
		g.leaving += oneLockAll
	}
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
		g.lease.release(g.leavingLease)
		g.leaving, g.leavingLease = 0, 0
		g.leave(share)
	}
}

// lockWriter takes the lock for an exclusive Lock.
func (g *globalLock) lockWriter(ctx context.Context) error {
	var share uint64
	err := g.move(ctx, &share, oneWriter)
	if err == nil && g.counts(standBack) && g.writers == 0 {
		err = g.standBack(ctx, &share)
	}
	if err == nil && g.counts(oneLockAll) {
		g.lease.revoke()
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
	if err := g.move(ctx, share, 0); err != nil {
		return err
	}
	if err := g.poll(ctx, func() bool { return !g.counts(standBack) }); err != nil {
		return err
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
