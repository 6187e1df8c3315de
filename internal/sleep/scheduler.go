package sleep

import (
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// MakeRoom raises GOMAXPROCS, once and unless the user has set it, so that a helper can run while
// every goroutine of the application computes. It adds one P for the helper and one that stays
// idle: with none idle, the runtime's monitor wakes every 20 µs to take back the helper's.
var MakeRoom = sync.OnceFunc(func() {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	}
})

// WakePromptly asks for the shortest time slice for the calling thread, which lets it preempt a
// busy thread as soon as it wakes. Kernels before 6.12 ignore the hint.
func WakePromptly() {
	if attr, err := unix.SchedGetAttr(0, 0); err == nil && attr.Policy == unix.SCHED_NORMAL {
		attr.Runtime = uint64(100 * time.Microsecond)
		_ = unix.SchedSetAttr(0, attr, 0)
	}
}
