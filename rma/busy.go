package rma

import (
	"sync/atomic"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
)

// busyFlag is the lock of those elements of a shared part that the processor cannot update atomically.
type busyFlag struct {
	holder *atomic.Uint32 // 1 + its rank in the window
	engine *core.Engine
	ranks  *group.Group // of the window
	rank   int
}

// Lock takes the flag, also from a rank that has died with it. The window then breaks.
func (f busyFlag) Lock() {
	for spins := 0; ; spins++ {
		holder := f.holder.Load()
		free := holder == 0 || spins >= onesided.SpinsBeforeYield && f.engine.Dying(f.ranks.JobRank(int(holder-1)))
		if free && f.holder.CompareAndSwap(holder, uint32(f.rank+1)) {
			return
		}
		onesided.Pause(spins)
	}
}

func (f busyFlag) Unlock() { f.holder.Store(0) }
