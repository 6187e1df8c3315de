package daemon

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/host/proc"
)

// The arguments that make xmpi-run a reaper or a daemon.
const (
	ReaperRole = "--as-reaper"
	DaemonRole = "--as-daemon"
)

// What ps calls the two. Users know them by these names.
const (
	ReaperName = "xmpi-keeper"
	DaemonName = "xmpi-agent"
)

// RunReaper runs a daemon as its only child. Each of the two cleans up if the other is killed.
func RunReaper() (err error) {
	if err := proc.Adopt(ReaperName); err != nil {
		return err
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGCHLD, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	child, err := syscall.ForkExec("/proc/self/exe", []string{DaemonName, DaemonRole}, &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	if err != nil {
		return fmt.Errorf("starting the daemon: %w", err)
	}
	defer func() {
		proc.Sweep(func(int, unix.WaitStatus) {})
		if err != nil && os.Geteuid() == 0 {
			_ = bpf.RemoveOrphans() // The next job tries again.
		}
	}()

	for running := true; running; {
		if got := <-signals; got != syscall.SIGCHLD {
			return fmt.Errorf("the daemon was told to end by %s", unix.SignalName(got.(syscall.Signal)))
		}
		proc.Reap(func(pid int, status unix.WaitStatus) {
			if pid != child {
				return
			}
			running = false
			if status.Signaled() {
				err = fmt.Errorf("the daemon was killed by %s", unix.SignalName(status.Signal()))
			}
		})
	}
	return err
}
