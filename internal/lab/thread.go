package lab

import (
	"errors"
	"runtime"

	"golang.org/x/sys/unix"
)

var errGoexit = errors.New("the function given to Do ended its goroutine")

// thread is an operating-system thread that runs the functions sent to it.
// It never goes back to the Go scheduler, so it may change its namespaces.
type thread chan func()

func newThread() thread {
	t := make(thread)
	go t.serve(func() {})
	return t
}

func (t thread) serve(locked func()) {
	runtime.LockOSThread()
	locked()
	if unix.Gettid() == unix.Getpid() {
		// The main thread cannot end, and /proc/self shows its namespaces as
		// the process's. Occupy it until another thread has taken the job.
		taken := make(chan struct{})
		go t.serve(func() { close(taken) })
		<-taken
		runtime.UnlockOSThread()
		return
	}
	for f := range t {
		f()
	}
}

// run calls f on the thread, which survives unless f calls runtime.Goexit as
// a failing test does.
func (t thread) run(f func() error) (alive bool, err error) {
	err = errGoexit
	done := make(chan struct{})
	t <- func() {
		defer close(done)
		err = f()
		alive = true
	}
	<-done
	return alive, err
}

func (t thread) end() { close(t) }
