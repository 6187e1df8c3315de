package xmpi

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/xmpi-go/xmpi/internal/process"
)

// initial is the session of Init.
var initial struct {
	sync.Mutex
	session   *Session
	finalized bool
}

// Init joins the job and returns the communicator of all its ranks. A process calls it once.
func Init() (*Comm, error) {
	initial.Lock()
	defer initial.Unlock()
	if initial.session != nil {
		return nil, fmt.Errorf("%w: Init was called before", ErrState)
	}
	p, err := process.Join()
	if err != nil {
		return nil, err
	}
	initial.session = newSession(p.Engine, p.Job.Hosts)
	return initial.session.world(), nil
}

// Finalize delivers all that this rank has sent, and returns when every rank has called it. Its
// error includes those of requests that were freed before they failed.
func Finalize() error {
	initial.Lock()
	defer initial.Unlock()
	if initial.session == nil || initial.finalized {
		return fmt.Errorf("%w: Finalize needs one Init before it", ErrState)
	}
	initial.finalized = true
	p, err := process.Join()
	if err != nil {
		return err
	}
	return errors.Join(p.Leave(), initial.session.unclaimedError())
}

// Abort ends every rank of the job. The launcher prints the reason and exits with status.
func Abort(status int, reason string) {
	p, err := process.Join()
	if err != nil {
		fmt.Fprintln(os.Stderr, reason)
		os.Exit(max(status, 1))
	}
	p.Job.Abort(status, reason)
}
