package rma

import (
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// responder serves what one origin sends to this rank's part of a window, in the order of sending.
type responder struct {
	window        *Window
	rank, jobRank int // of the origin

	inbound      pool.Queue[*inbound]
	deferred     pool.Queue[*inbound] // those of inbound whose fence has not finished, or that have no room
	reserved     int                  // of the service's dataBudget
	awaitsBudget bool
	reassembly   reassembly
	serving      bool
	early        *earlyRequest
	receipt      *receipt // nil until its first request frame
	fenced       fenceArrived
	completes    int // not yet matched by a Wait
}

func (r *responder) init(w *Window, rank int) {
	r.window, r.rank, r.jobRank, r.fenced.window = w, rank, w.group.JobRank(rank), w
}

func (r *responder) receive(a *core.Active, m *onesided.Header, body []byte) {
	due := r.window.own.control.reached(m.Sequence)
	if due && a.Size == 0 && r.inbound.Len() == 0 && needsNoRoom(m) && !r.window.excessive(m) {
		r.serve(m, body, &reservation{})
	} else {
		r.enqueue(a, m, body, due)
	}
}

// target returns the memory that a message names.
func (r *responder) target(m *onesided.Header, body []byte) (target core.Buffer, _ onesided.Refusal) {
	if m.Fragment {
		return r.reassembly.locate(m)
	}
	w := r.window
	var count int
	var typ *datatype.Type
	var err error
	if m.PrefixSize > 0 {
		count, typ, err = w.types.decode(body[:m.PrefixSize])
	}
	if err == nil {
		target, err = w.locate(w.own, m.Offset, m.Size, count, typ)
	}
	if err != nil {
		return core.Buffer{}, onesided.OutOfBounds
	}
	return target, 0
}

// serve does what a message says, given all its body. What outlasts the call takes over the reservation.
func (r *responder) serve(m *onesided.Header, body []byte, reservation *reservation) {
	w := r.window
	switch m.Kind {
	case kindFence:
		r.fenced.received = m.Sequence + 1
	case kindComplete:
		r.completes++
	case kindFlush:
		r.acknowledge(m, 0)
	case kindLock:
		if len(body) == lockDataSize {
			entered, left := w.own.control.lockStep(m.Offset, le.Uint64(body), le.Uint64(body[8:]))
			r.replyWith(le.AppendUint64(le.AppendUint64(w.service.bytes.Get(lockDataSize)[:0], entered), left), reservation)
		}
	case kindTarget:
		r.reassembly.close()
		if target, refusal := r.target(m, body); refusal == 0 {
			r.reassembly = reassembly{target, reservation.take()}
		}
	default:
		target, refusal := r.target(m, body)
		switch {
		case refusal != 0:
			r.acknowledge(m, refusal)
		case !m.Valid():
			r.acknowledge(m, onesided.Invalid)
		default:
			r.access(m, target, body[m.PrefixSize:], reservation)
		}
	}
}

func (r *responder) access(m *onesided.Header, target core.Buffer, data []byte, reservation *reservation) {
	w := r.window
	switch m.Kind {
	case onesided.Get:
		r.reply(target, nil, reservation)
	case onesided.Put:
		_ = datatype.Copy(target, datatype.Of(data)) // only users' layouts fail
		r.acknowledge(m, 0)
	case onesided.Accumulate:
		m.Update(target, data, nil, w.own.shared)
		r.acknowledge(m, 0)
	default:
		old := w.service.bytes.Get(m.Size)
		m.Update(target, data, old, w.own.shared)
		r.replyWith(old, reservation)
	}
}
