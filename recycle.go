package xmpi

import "github.com/xmpi-go/xmpi/internal/pool"

const (
	// requestBatch is how many requests are allocated together: as many as fill 4 KiB. One that is kept
	// keeps the others' memory, but not their buffers.
	requestBatch = 102
	// maxSpare bounds requestPool.spare.
	maxSpare = 8192
	// recycled is the unit of a request that is there.
	recycled = -1
)

// requestPool is the memory of a session's requests. It needs the engine's lock.
type requestPool struct {
	operations pool.Of[operation]
	batch      []Request
	used       int        // of batch
	spare      []*Request // given back by Recycle
}

// completeRequest returns a request that has succeeded, and received nothing.
func (s *Session) completeRequest() (r *Request) {
	p := &s.requests
	if last := len(p.spare) - 1; last >= 0 {
		r, p.spare = p.spare[last], p.spare[:last]
	} else {
		if p.used == len(p.batch) {
			p.batch, p.used = make([]Request, requestBatch), 0
		}
		r = &p.batch[p.used]
		p.used++
	}
	*r = Request{operation: &released, session: s, source: AnySource, tag: AnyTag}
	return r
}

// newRequest returns a request to start.
func (s *Session) newRequest() *Request {
	r := s.completeRequest()
	r.operation = s.requests.operations.Get()
	return r
}

// reusable reports whether the operation is complete, and nothing else refers to it.
func (r *Request) reusable() bool { return r.core.Reusable() && r.more == nil && r.waiters == 0 }

// release gives back a reusable operation, and keeps what it received.
func (r *Request) release() {
	if s := &r.core.Status; r.receiver != nil {
		r.source, r.tag, r.bytes = int32(r.receiver.sender(s)), int32(s.Tag), int32(s.Size)
	}
	r.session.requests.operations.Put(r.operation)
	r.operation = &released
}

// Recycle lets later operations reuse complete requests, which nobody may use again. It is never
// needed, but a program that recycles makes no garbage. It leaves alone any request that is nil,
// under way, persistent or observed.
func Recycle(requests ...*Request) {
	var s *Session
	for _, r := range requests {
		if r == nil {
			continue
		}
		if r.session != s {
			if s != nil {
				s.engine.Unlock()
			}
			s = r.session
			s.engine.Lock()
		}
		if !r.reusable() || r.unit == recycled || len(s.requests.spare) == maxSpare {
			continue
		}
		if r.operation != &released {
			r.release()
		}
		r.unit = recycled
		s.requests.spare = append(s.requests.spare, r)
	}
	if s != nil {
		s.engine.Unlock()
	}
}
