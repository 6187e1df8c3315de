package core

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// The engine never decides that a rank has failed: from here a dead rank, a stopped one and a cut
// cable look alike. It reports Stalls, and is told of failures by whoever watches the processes.

// ErrFailed is wrapped by every Failure.
var ErrFailed = errors.New("xmpi: a rank has failed")

// Failure is the error of the operations that depend on a rank that has failed.
type Failure struct {
	Rank   int // in the world; past its size for a rank of another world
	Reason string

	peer *peer // what is left of it, for the messages that arrived whole
}

func (f *Failure) Error() string {
	return fmt.Sprintf("xmpi: rank %d has failed: %s", f.Rank, f.Reason)
}

// Unwrap returns ErrFailed.
func (f *Failure) Unwrap() error { return ErrFailed }

// failures is what an engine knows of failed ranks.
type failures struct {
	byRank    map[int]*Failure
	inOrder   []*Failure
	observers []*func(*Failure)
	dying     sync.Map // of ranks; the lock does not guard it
}

func (s *failures) add(f *Failure) {
	if s.byRank == nil {
		s.byRank = map[int]*Failure{}
	}
	s.byRank[f.Rank], s.inOrder = f, append(s.inOrder, f)
}

// Failure returns the failure of a rank, or nil.
func (e *Engine) Failure(rank int) *Failure { return e.failures.byRank[rank] }

// Failures returns the failures in the order in which they became known. The slice only grows.
func (e *Engine) Failures() []*Failure { return slices.Clip(e.failures.inOrder) }

// PeerError returns the reason that no further message can come from a rank in a context, or nil.
func (e *Engine) PeerError(from int, context uint64) error {
	switch {
	case e.Closed():
		return ErrClosed
	case e.Revoked(context):
		return ErrRevoked
	case e.Failure(from) != nil:
		return e.Failure(from)
	default:
		return nil
	}
}

// MarkDying announces a Fail to code that holds the lock until the rank lets go of something in shared
// memory. The caller need not hold the lock.
func (e *Engine) MarkDying(rank int) { e.failures.dying.Store(rank, true) }

// Dying reports whether MarkDying was called for a rank.
func (e *Engine) Dying(rank int) bool {
	_, dying := e.failures.dying.Load(rank)
	return dying
}

// OnFailure has Fail call observe, under the lock, once the rank's requests are complete. It may
// send but not wait.
func (e *Engine) OnFailure(observe func(*Failure)) (stop func()) {
	s := &e.failures
	s.observers = append(s.observers, &observe)
	return func() {
		s.observers = slices.DeleteFunc(slices.Clone(s.observers), func(o *func(*Failure)) bool { return o == &observe })
	}
}

// Fail declares another rank dead for good: its frames are ignored, and every operation that
// depends on it ends with its Failure. Messages that have arrived whole can still be received. It
// must not be called from a handler.
func (e *Engine) Fail(rank int, reason string) {
	if e.Closed() || rank == e.id.Rank || e.Failure(rank) != nil {
		return
	}
	f := &Failure{Rank: rank, Reason: reason, peer: e.peers.Get(rank)}
	e.failures.add(f)
	e.peers.Remove(rank)
	e.transport.Drop(rank, f)
	if p := f.peer; p != nil {
		p.abandon(f)
		p.writeOffLoan()
	}
	e.matcher.failPosted(func(r *Request) error {
		if source := r.node.Key().Source(); source == rank || source == Any && r.Among != nil && r.Among.Has(rank) {
			r.Status.Source = rank
			return f
		}
		return nil
	})
	for _, observe := range e.failures.observers {
		(*observe)(f)
	}
	e.Flush()
}

// abandon ends what is under way with a peer that is gone.
func (p *peer) abandon(err error) {
	if p.rndv != nil {
		p.rndv.Fail(err)
	}
	p.failEager(err)
	p.early = nil
}

// controlContext carries the engines' own messages: news of a failure, or nothing.
const controlContext = 2 | Internal | 1<<63

// PropagateFailure makes sure that another rank knows of a failure before it gets this rank's next
// message. The launcher will tell it too, but perhaps only after an operation has ended for that reason.
func (e *Engine) PropagateFailure(to int, f *Failure) {
	name := e.id.Name(f.Rank)
	header := binary.LittleEndian.AppendUint64(nil, uint64(name.World))
	header = append(binary.LittleEndian.AppendUint32(header, uint32(name.Rank)), f.Reason...)
	e.Cork(to)
	e.SendActive(nil, to, controlContext, header[:min(len(header), MaxHeader)], Buffer{})
}

func (e *Engine) hearOfFailure(m *Active) {
	if len(m.Header) < 12 {
		return
	}
	name := link.Name{World: proto.JobKey(binary.LittleEndian.Uint64(m.Header)), Rank: int(binary.LittleEndian.Uint32(m.Header[8:]))}
	if rank, known := e.id.Number(name); known {
		reason := string(m.Header[12:])
		e.Soon(func() { e.Fail(rank, reason) })
	}
}

// Stall is a lane on which nothing that was sent has been acknowledged for some time.
type Stall = transport.Stall

// Stalls reads what has arrived, and returns the lanes that are still stalled, and have been for at least so
// long. One that has failed over is not.
func (e *Engine) Stalls(atLeast time.Duration) []Stall {
	e.loop.CatchUp()
	return e.transport.Stalls(atLeast)
}

// OnStall has notify called, under the lock, again and again while Stalls may have something to
// return. Whoever watches for stalls can thus sleep until there is one.
func (e *Engine) OnStall(notify func()) { e.transport.OnStall(notify) }
