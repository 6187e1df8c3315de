// Package proc holds what the launcher and its daemons need to know of Linux processes: their
// family tree, their owner, and how to end them all.
package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// sweepLimit bounds the wait for processes that SIGKILL does not end: another user's, or one stuck
// in the kernel.
const sweepLimit = 5 * time.Second

// xmpi-grant ends by itself once its job has, and Sweep gives it the time to detach its programs.
const (
	helperName  = "xmpi-grant"
	helperGrace = 3 * time.Second
)

// Adopt makes this process the parent of every descendant that loses its own, so that Sweep finds
// daemons too. name is what ps shows: a pkill aimed at the launcher must spare those who clean up.
func Adopt(name string) error {
	_ = os.WriteFile("/proc/self/comm", []byte(name), 0) // Cosmetic.
	return os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
}

// Reap collects the children that have ended, and reports whether any others remain.
func Reap(ended func(pid int, status unix.WaitStatus)) (remain bool) {
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, unix.WNOHANG, nil)
		if pid <= 0 {
			return err == nil
		}
		ended(pid, status)
	}
}

// Sweep kills and reaps every descendant of a process that called Adopt. Each round kills its own
// children only, whose ids cannot be reused before it reaps them; theirs are the next round's.
func Sweep(ended func(pid int, status unix.WaitStatus)) {
	self := os.Getpid()
	for start := time.Now(); Reap(ended) && time.Since(start) < sweepLimit; time.Sleep(2 * time.Millisecond) {
		entries, _ := os.ReadDir("/proc") // What a failed read misses, the next round finds.
		for _, entry := range entries {
			if pid, err := strconv.Atoi(entry.Name()); err == nil && parent(pid) == self && (time.Since(start) > helperGrace || !isHelper(pid)) {
				_ = unix.Kill(pid, unix.SIGKILL)
			}
		}
	}
}

func isHelper(pid int) bool {
	name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
	return string(name) == helperName+"\n"
}

// Descends reports whether pid is a descendant of ancestor.
func Descends(pid, ancestor int) bool {
	for pid = parent(pid); pid > 0; pid = parent(pid) {
		if pid == ancestor {
			return true
		}
	}
	return false
}

// parent returns zero for a process that is gone.
func parent(pid int) (ppid int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	var state string
	_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &ppid)
	return ppid
}
