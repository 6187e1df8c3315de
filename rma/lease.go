package rma

import (
	"cmp"
	"context"
	"time"

	"github.com/xmpi-go/xmpi/core"
)

// A window's LockAlls share one lease on the global lock, so that they need not all go to rank 0. The
// other ranks form a tree, and each has a word that says whether the lease covers it. While it does,
// LockAll only counts itself there. The first writer that meets the lease revokes it, for good.
//
//   - The first to claim a word claims its parent's, or takes the lease if it is the root's, and then
//     marks it granted or revoked. Later ones wait for that.
//   - A word is granted only after its parent's was seen granted and not revoked. So a writer that
//     revokes from the root down can stop at any word that is not granted.
const (
	oneHolder uint64 = 1 << (iota * countBits)
	oneClaim
	oneRevoke
	granted
)

const (
	leaseRoot, leaseFanOut = 1, 4
	// maxRevoking keeps the answers to a writer from overflowing its receive ring.
	maxRevoking = 64
)

func leaseParent(rank int) int { return (rank-leaseRoot-1)/leaseFanOut + leaseRoot }

func firstLeaseChild(rank int) int { return (rank-leaseRoot)*leaseFanOut + leaseRoot + 1 }

func (w lockWord) covered() bool { return w.counts(granted) && !w.counts(oneRevoke) }

// lease is this rank's use of the lease. Others depend on a claim or a revocation that it has begun,
// so those go on by themselves when a call gives up.
type lease struct {
	window *Window
	err    error // of a step; it ends all work

	claimed, claiming bool

	revoked  bool  // this rank has asked for that
	revoking int   // words, at present
	toRevoke []int // ranks
}

// Done reports whether no claim or revocation is under way.
func (l *lease) Done() bool { return l.err != nil || !l.claiming && l.revoking == 0 }

// hold reports whether the lease covers this rank, and if so keeps it until release.
func (l *lease) hold(ctx context.Context) (bool, error) {
	w := l.window
	if w.rank < leaseRoot {
		return false, nil
	}
	if !l.claimed {
		l.claimed, l.claiming = true, true
		l.claim(w.rank, func(bool) { l.claiming = false })
	}
	if l.claiming {
		if err := w.wait(ctx, core.ConditionFunc(func() bool { return !l.claiming || l.err != nil })); err != nil {
			return false, err
		}
	}
	if err := cmp.Or(w.usable(), l.err); err != nil {
		return false, err
	}
	if lockWord(w.own.control.global.Add(oneHolder)).covered() {
		return true, nil
	}
	l.release(1)
	return false, nil
}

func (l *lease) release(holds uint64) { l.window.own.control.global.Add(-holds * oneHolder) }

func (l *lease) add(rank int, n uint64, then func(lockWord)) {
	l.window.peer(rank).addToLockWord(n, func(word lockWord, err error) {
		l.err = cmp.Or(l.err, err)
		if l.err == nil {
			then(word)
		}
	})
}

// poll reads a rank's word, last seen as given, until a condition holds.
func (l *lease) poll(rank int, word lockWord, since time.Duration, until func(lockWord) bool, then func(lockWord)) {
	if until(word) {
		then(word)
		return
	}
	e := l.window.engine
	again := func() { l.add(rank, 0, func(word lockWord) { l.poll(rank, word, since, until, then) }) }
	// A rank waits here once a window, so few requests matter more than a prompt answer.
	e.SetTimer(&core.Timer{Fire: again}, e.Now()+min(max(4*(e.Now()-since), minPause), maxPause))
}

// claim finds out whether the lease covers a rank.
func (l *lease) claim(rank int, then func(covered bool)) {
	since := l.window.engine.Now()
	settled := func(word lockWord) bool { return word.counts(granted) || word.counts(oneRevoke) }
	report := func(word lockWord) { then(word.covered()) }
	l.add(rank, oneClaim, func(word lockWord) {
		switch {
		case word.count(oneClaim) > 1 || settled(word):
			l.poll(rank, word, since, settled, report)
		case rank == leaseRoot:
			l.take(report)
		default:
			l.claim(leaseParent(rank), func(covered bool) { l.settle(rank, covered, report) })
		}
	})
}

func (l *lease) settle(rank int, grant bool, then func(lockWord)) {
	if grant {
		l.add(rank, granted, then)
	} else {
		l.add(rank, oneRevoke, then)
	}
}

// take enters the global lock as one LockAll, unless there are writers. Once the root's word is granted and
// not revoked, leaving it is up to a writer.
func (l *lease) take(then func(lockWord)) {
	l.add(0, oneLockAll, func(global lockWord) {
		l.settle(leaseRoot, !global.counts(oneWriter), func(root lockWord) {
			if !root.covered() {
				l.window.global.leave(oneLockAll)
			}
			then(root)
		})
	})
}

// revoke has the lease leave the global lock once nobody holds it. The first rank to ask does the work.
func (l *lease) revoke() {
	if l.revoked {
		return
	}
	l.revoked, l.revoking = true, 1
	l.add(leaseRoot, oneRevoke, func(root lockWord) {
		if root.counts(granted) && root.count(oneRevoke) == 1 {
			l.revokeBelow(leaseRoot, root)
		} else {
			l.revoking = 0
		}
	})
}

// revokeBelow goes on from a word that has been revoked, which counts in revoking until it has no holder.
func (l *lease) revokeBelow(rank int, word lockWord) {
	if word.counts(granted) {
		first := firstLeaseChild(rank)
		for child := first; child < min(first+leaseFanOut, l.window.ranks); child++ {
			l.toRevoke = append(l.toRevoke, child)
		}
	}
	l.revokeMore()
	l.poll(rank, word, l.window.engine.Now(), func(word lockWord) bool { return !word.counts(oneHolder) }, func(lockWord) {
		l.revoking--
		if l.revoking == 0 && len(l.toRevoke) == 0 {
			l.window.global.leave(oneLockAll)
		} else {
			l.revokeMore()
		}
	})
}

func (l *lease) revokeMore() {
	for len(l.toRevoke) > 0 && l.revoking < maxRevoking {
		rank := l.toRevoke[0]
		l.toRevoke = l.toRevoke[1:]
		l.revoking++
		l.add(rank, oneRevoke, func(word lockWord) { l.revokeBelow(rank, word) })
	}
}
