package capi

import "github.com/xmpi-go/xmpi"

func (c *call) assertion(i int) (asserts xmpi.Assert) {
	left := c.args[i]
	if left == 0 {
		return 0
	}
	for _, a := range [...]struct {
		mode   int
		assert xmpi.Assert
	}{
		{mpi.MODE_NOCHECK, xmpi.NoCheck}, {mpi.MODE_NOSTORE, xmpi.NoStore}, {mpi.MODE_NOPUT, xmpi.NoPut},
		{mpi.MODE_NOPRECEDE, xmpi.NoPrecede}, {mpi.MODE_NOSUCCEED, xmpi.NoSucceed},
	} {
		if left&a.mode != 0 {
			left, asserts = left&^a.mode, asserts|a.assert
		}
	}
	if left != 0 {
		c.fail(mpi.ERR_ASSERT, "%#x means nothing", left)
	}
	return asserts
}

// ranks returns the window's numbers for a group's ranks.
func (w *win) ranks(g xmpi.Group) []int {
	ranks, _ := g.Translate(firstRanks(g.Size()), w.Group()) // they are the group's own
	return ranks
}

func (*call) WinFence(a xmpi.Assert, w *win) error               { return w.Fence(background, a) }
func (*call) WinPost(g xmpi.Group, a xmpi.Assert, w *win) error  { return w.Post(w.ranks(g), a) }
func (*call) WinStart(g xmpi.Group, a xmpi.Assert, w *win) error { return w.Start(w.ranks(g), a) }
func (*call) WinComplete(w *win) error                           { return w.Complete(background) }
func (*call) WinWait(w *win) error                               { return w.Wait(background) }
func (*call) WinTest(w *win) (bool, error)                       { return w.Test() }

func (*call) WinLock(kind, rank int, a xmpi.Assert, w *win) error {
	if kind != mpi.LOCK_SHARED && kind != mpi.LOCK_EXCLUSIVE {
		return failf(mpi.ERR_LOCKTYPE, "%d is neither shared nor exclusive", kind)
	}
	return w.Lock(background, kind == mpi.LOCK_EXCLUSIVE, rank, a)
}

func (*call) WinUnlock(rank int, w *win) error       { return w.Unlock(background, rank) }
func (*call) WinLockAll(a xmpi.Assert, w *win) error { return w.LockAll(background, a) }
func (*call) WinUnlockAll(w *win) error              { return w.UnlockAll(background) }
func (*call) WinFlush(rank int, w *win) error        { return w.Flush(background, rank) }
func (*call) WinFlushAll(w *win) error               { return w.FlushAll(background) }
func (*call) WinFlushLocal(rank int, w *win) error   { return w.FlushLocal(background, rank) }
func (*call) WinFlushLocalAll(w *win) error          { return w.FlushLocalAll(background) }
func (*call) WinSync(w *win) error                   { return w.Sync() }
