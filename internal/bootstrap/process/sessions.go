package process

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpit"
)

// ErrLeft means that the process has left its job for good.
var ErrLeft = errors.New("only xmpi-run takes back a rank that has finalized its last session: under another launcher, keep one open")

// While acknowledgements are missing, a rank asks the launcher about their senders: first after
// firstQuery, and then ever less often.
const (
	firstQuery   = 20 * time.Millisecond
	slowestQuery = time.Second
)

// sessions counts the instances of xmpi. While there is none the process may exit, but its engine
// stays: a session that comes later cannot count on the other ranks to start again with it.
type sessions struct {
	mutex  sync.Mutex
	open   int
	paused bool
}

// Open counts a new session.
func (p *Process) Open() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.paused {
		if !p.Job.CanPause() {
			return ErrLeft
		}
		if err := p.Job.Resume(); err != nil {
			return err
		}
		p.Job.Worlds.Resume()
		p.paused = false
	}
	p.open++
	return nil
}

// Synchronize waits until every rank of the job has called it. The barrier is out of band because
// one made of messages would have a last acknowledgement, which can be lost. Meanwhile the engine's
// progress thread delivers what was sent, and answers.
func (p *Process) Synchronize() error {
	return errors.Join(p.drain(context.Background()), p.Job.Barrier())
}

// Close ends a session whose peers have all begun to end it too. synchronized says that Synchronize
// was what showed that.
func (p *Process) Close(synchronized bool) (err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.open--
	if p.open > 0 {
		return nil
	}
	p.paused = true
	switch {
	case synchronized:
	case p.Job.CanPause():
		err = p.drainUntilFinalized()
	default: // one of the ranks is its host's agent
		err = p.Job.Barrier()
	}
	p.release()
	err = errors.Join(err, p.Job.Worlds.Pause(synchronized))
	reports, counters := mpit.Stats()
	if p.Job.CanPause() {
		return errors.Join(err, p.Job.Pause(reports, counters))
	}
	return errors.Join(err, p.Engine.Close(), p.Job.Leave(reports, counters))
}

// drainUntilFinalized waits until every peer has acknowledged all that it was sent, has failed, or has
// finalized its own last session. Such a peer needs nothing more, and may have exited after an
// acknowledgement that was lost. Silence alone says nothing: the peer may be stopped, or cut off.
func (p *Process) drainUntilFinalized() error {
	finalized := map[int]bool{}
	for wait := firstQuery; ; wait = min(2*wait, slowestQuery) {
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		err := p.drain(ctx)
		cancel()
		pending, ok := errors.AsType[*core.DrainError](err)
		if !ok {
			return err
		}
		ranks, err := p.Job.Finalized(pending.Ranks)
		if err != nil {
			return err
		}
		for _, rank := range ranks {
			finalized[rank] = true
		}
		if len(pending.Ranks) > 0 && !slices.ContainsFunc(pending.Ranks, func(rank int) bool { return !finalized[rank] }) {
			return nil
		}
	}
}

// release ends the receives that are left, for the goroutines that still wait in them.
func (p *Process) release() {
	p.Engine.Lock()
	defer p.Engine.Unlock()
	p.Engine.Interrupt(core.ErrClosed, func(uint64) bool { return true })
}

func (p *Process) drain(ctx context.Context) error {
	p.Engine.Lock()
	defer p.Engine.Unlock()
	return p.Engine.Drain(ctx)
}
