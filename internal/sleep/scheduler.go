package sleep

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

var (
	resizing sync.Mutex
	procs    atomic.Int64 // GOMAXPROCS as addProcs left it
)

// addProcs changes GOMAXPROCS by n. Each Sleeper gets a P of its own, so that it can run while
// every goroutine of the application computes, and can keep that P while it sleeps.
func addProcs(n int) {
	resizing.Lock()
	defer resizing.Unlock()
	procs.Store(int64(max(runtime.GOMAXPROCS(0)+n, 1)))
	runtime.GOMAXPROCS(int(procs.Load()))
}

// haveRoom is false once the application has taken the added Ps away.
func haveRoom() bool { return int64(runtime.GOMAXPROCS(0)) >= procs.Load() }

// WakePromptly asks for the shortest time slice for the calling thread, which lets it preempt a
// busy thread as soon as it wakes. Kernels before 6.12 ignore the hint.
func WakePromptly() {
	if attr, err := unix.SchedGetAttr(0, 0); err == nil && attr.Policy == unix.SCHED_NORMAL {
		attr.Runtime = uint64(100 * time.Microsecond)
		_ = unix.SchedSetAttr(0, attr, 0)
	}
}
