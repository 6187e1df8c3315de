package core

import (
	"cmp"
	"time"

	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	minQuantum, maxQuantum = 32 << 10, 256 << 10
	// depthPerRail keeps a sender busy while the next grant is on its way.
	depthPerRail = 3
	// patience is how long silent senders may hold the whole budget. A stopped rank must not
	// block transfers from the others.
	patience = 10 * time.Millisecond
)

// pullScheduler decides when the bytes of rendezvous and reads may come. It bounds what all peers
// together have on the way to this rank, and so the queue at its switch port. Peers take turns by
// the quantum; one peer's transfers go in order.
type pullScheduler struct {
	quantum, depth int
	budget         int
	outstanding    int               // bytes asked for that have not come
	turns          pool.Queue[*peer] // with transfers waiting and depth to spare
	overcommitAt   proto.Time        // when patience ends; Never unless the budget is in the way
}

// peerPulls is a peer's part of the pullScheduler.
type peerPulls struct {
	waiting     pool.Queue[*inbound]
	outstanding int
	lapsed      int // of outstanding, what the budget leaves out
	hasTurn     bool
}

func newPullScheduler(ports []*port, overrides Overrides) pullScheduler {
	rails, capacity := 1, 0
	for _, p := range ports {
		if !p.Reliable {
			rails, capacity = max(rails, p.Lane.Rail()+1), max(capacity, p.Capacity)
		}
	}
	s := pullScheduler{depth: cmp.Or(overrides.Depth, depthPerRail*rails), overcommitAt: proto.Never}
	s.quantum = cmp.Or(overrides.Quantum, min(max(capacity/(depthPerRail+1), minQuantum), maxQuantum))
	s.budget = (s.depth + 1) * s.quantum
	return s
}

// pullOffer fetches as much of a matched offer as its receive has room for.
func (e *Engine) pullOffer(a *arrival, r *Request) {
	if r.Status.Size == 0 {
		e.control(a.peer, proto.RecordGrant, proto.Last, a.Seq, 0, 0)
		e.Complete(r)
		return
	}
	way := byGrant
	if a.Flags&proto.Readable != 0 {
		way = byReadingOffer
	}
	in := e.newInbound(a.peer, way, a.Seq, r.Status.Size)
	in.request, in.key, in.aliased = r, uint64(a.Seq), aliased(a.phase, r.buffer.Phase())
	e.pull(in)
}

func (e *Engine) pull(in *inbound) {
	p := in.peer
	// A reliable link pushes back by itself, and one frame congests nothing.
	if p.reliable() || in.size <= p.outboxFrame {
		e.ask(in, in.size)
		return
	}
	in.metered = true
	p.pulls.waiting.Push(in)
	e.pulls.queue(p)
}

func (s *pullScheduler) queue(p *peer) {
	if q := &p.pulls; !q.hasTurn && q.waiting.Len() > 0 && q.outstanding <= (s.depth-1)*s.quantum {
		q.hasTurn = true
		s.turns.Push(p)
	}
}

func (s *pullScheduler) arrived(p *peer, n int) {
	s.outstanding += p.pulls.lapsed - n
	s.overcommitAt, p.pulls.lapsed = proto.Never, 0
	p.pulls.outstanding -= n
	s.queue(p)
}

// schedulePulls asks for as much as the budget allows.
func (e *Engine) schedulePulls() {
	s := &e.pulls
	for s.turns.Len() > 0 {
		if s.outstanding+s.quantum > s.budget {
			if s.overcommitAt == proto.Never {
				s.overcommitAt = e.now.Add(patience)
			}
			if e.now < s.overcommitAt {
				return
			}
			e.lapsePulls()
		}
		s.overcommitAt = proto.Never
		p := s.turns.Pop()
		in := p.pulls.waiting.Front()
		n := in.size - in.asked
		if n > s.quantum {
			n = p.rails[0].bulk.wholeTrains(s.quantum)
		}
		if e.ask(in, n); in.asked == in.size {
			p.pulls.waiting.Pop()
		}
		s.outstanding += n
		p.pulls.outstanding += n
		p.pulls.hasTurn = false
		s.queue(p)
	}
}

// lapsePulls stops counting what has been asked for. Each peer's part counts again when it is next
// heard from.
func (e *Engine) lapsePulls() {
	for _, p := range e.peers {
		if p != nil {
			p.pulls.lapsed = p.pulls.outstanding
		}
	}
	e.pulls.outstanding = 0
}

// ask tells the peer to send the next n bytes of a transfer.
func (e *Engine) ask(in *inbound, n int) {
	from := in.asked
	in.asked += n
	switch {
	case in.way == byGrant && in.asked == in.size:
		e.control(in.peer, proto.RecordGrant, proto.Last, in.seq, uint64(in.asked), 0)
	case in.way == byGrant:
		e.control(in.peer, proto.RecordGrant, 0, in.seq, uint64(in.asked), 0)
	case !e.draw(in, from, in.asked):
		e.read(in, from, in.asked)
	}
}
