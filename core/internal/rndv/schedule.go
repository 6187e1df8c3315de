package rndv

import (
	"cmp"
	"time"

	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/internal/pool"
)

const (
	minQuantum, maxQuantum = 32 << 10, 256 << 10
	// depthPerRail keeps a sender busy while the next CTS is on its way.
	depthPerRail = 3
	// budgetTimeout is how long silent senders may hold the whole budget. A stopped rank must not
	// block transfers from the others.
	budgetTimeout = 10 * time.Millisecond
)

// scheduler decides when bytes may come. It bounds what all peers together have on the way to this
// rank, and so the queue at its switch port. Peers take turns by the quantum; one peer's transfers go
// in order.
//
// The bounds grow by the bandwidth-delay product, since that much is on the wire and in no queue. Only
// frames have to fit the rank's sockets as well: a stream has a buffer and flow control of its own.
type scheduler struct {
	loop                        *progress.Loop
	frameQuantum, streamQuantum int
	depth                       int
	fixed                       bool // the user has set the depth
	frameBudget                 int  // what the sockets hold
	rate                        deliveryRate

	outstanding load              // less what has timed out
	turns       pool.Queue[*Peer] // with transfers waiting and depth to spare
	timer       progress.Timer    // armed while the budget is in the way
	timeouts    uint32
}

// load is bytes that were asked for and have not come, and how many of them will be in frames.
type load struct{ bytes, framed int }

func (l *load) add(other load) { l.bytes, l.framed = l.bytes+other.bytes, l.framed+other.framed }

// peerSchedule is a peer's part of the scheduler.
type peerSchedule struct {
	waiting     pool.Queue[*transfer]
	outstanding load
	// window is what may be outstanding when the peer gets a turn. It is set anew with each turn.
	window int
	// What was asked of the peer counts against the budget only if this equals scheduler.timeouts.
	timeouts uint32
	hasTurn  bool
}

func (s *scheduler) init(loop *progress.Loop, config Config) {
	s.loop = loop
	s.depth, s.fixed = cmp.Or(config.Depth, depthPerRail*config.Rails), config.Depth != 0
	s.frameQuantum = cmp.Or(config.Quantum, min(max(config.Capacity/(depthPerRail+1), minQuantum), maxQuantum))
	s.streamQuantum = cmp.Or(config.Quantum, maxQuantum)
	s.frameBudget = max((s.depth+1)*s.frameQuantum, config.Rails*config.Capacity)
	s.timer.Fire = s.timeOut
}

// onWire returns the bandwidth-delay product of a peer's path at some rate. It is in whole quanta, so
// that a short path has none.
func (s *scheduler) onWire(p *Peer, rate int) int {
	if s.fixed {
		return 0
	}
	product := bytesIn(p.wire.RoundTrip(), rate)
	return product - product%maxQuantum
}

// resize sets a peer's window for its next transfer. That is by the rate that has been reached lately,
// so that a pause does not make one sender start slowly.
func (s *scheduler) resize(p *Peer) {
	q, onWire := &p.schedule, s.onWire(p, s.rate.peak)
	if q.waiting.Front().takesStream() {
		q.window = (s.depth-1)*s.streamQuantum + onWire
	} else {
		q.window = min((s.depth-1)*s.frameQuantum+onWire, s.frameBudget-2*s.frameQuantum)
	}
}

// quantum returns how much may be asked of a peer whose turn it is, or zero if the budget is spent. That
// grows only by what is arriving now, or senders that start together would overrun the switch.
func (s *scheduler) quantum(p *Peer) int {
	q, quantum := &p.schedule, s.streamQuantum
	if !q.waiting.Front().takesStream() {
		quantum = s.frameQuantum
		if s.outstanding.framed+quantum > s.frameBudget {
			return 0
		}
	}
	alone := s.outstanding == q.outstanding
	if !alone && s.outstanding.bytes+quantum > (s.depth+1)*s.streamQuantum+s.onWire(p, s.rate.current) {
		return 0
	}
	return quantum
}

func (s *scheduler) add(t *transfer) {
	p := t.peer
	s.count(p, load{t.asked, t.asked})
	p.schedule.waiting.Push(t)
	s.resize(p)
	s.offerTurn(p)
}

func (s *scheduler) offerTurn(p *Peer) {
	if q := &p.schedule; !q.hasTurn && q.waiting.Len() > 0 && q.outstanding.bytes <= q.window {
		q.hasTurn = true
		s.turns.Push(p)
	}
}

// count adds to what is outstanding from a peer, all of which then counts again.
func (s *scheduler) count(p *Peer, more load) {
	q := &p.schedule
	if q.timeouts != s.timeouts {
		q.timeouts = s.timeouts
		s.outstanding.add(q.outstanding)
	}
	q.outstanding.add(more)
	s.outstanding.add(more)
}

func (s *scheduler) arrived(p *Peer, l load) {
	s.count(p, load{-l.bytes, -l.framed})
	s.rate.bytes += l.bytes
	s.timer.Stop()
	s.offerTurn(p)
}

// timeOut stops counting what has been asked for, until each peer is next heard from.
func (s *scheduler) timeOut() {
	s.timeouts++
	s.outstanding = load{}
}

// remove forgets a peer that has failed.
func (s *scheduler) remove(p *Peer) {
	for range s.turns.Len() {
		if other := s.turns.Pop(); other != p {
			s.turns.Push(other)
		}
	}
	s.count(p, load{-p.schedule.outstanding.bytes, -p.schedule.outstanding.framed})
	s.timer.Stop()
	p.schedule = peerSchedule{}
}

// Due reports whether Schedule may have something to do.
func (r *Rendezvous) Due() bool { return r.scheduler.turns.Len() > 0 }

// Schedule asks for as much as the budget allows.
func (r *Rendezvous) Schedule() {
	for s := &r.scheduler; s.turns.Len() > 0; {
		p := s.turns.Front()
		s.rate.measure(s.loop.Now(), p.wire.RoundTrip(), s.outstanding.bytes)
		quantum := s.quantum(p)
		if quantum == 0 {
			s.loop.AdvanceTimer(&s.timer, s.loop.Now().Add(budgetTimeout))
			return
		}
		s.timer.Stop()
		s.turns.Pop()
		t := p.schedule.waiting.Front()
		n := t.size - t.asked
		if n > quantum {
			n = p.wire.WholeBatches(quantum)
		} else {
			p.schedule.waiting.Pop()
		}
		s.count(p, load{bytes: n})
		p.schedule.hasTurn = false
		t.ask(n)
		if p.schedule.waiting.Len() > 0 {
			s.resize(p)
			s.offerTurn(p)
		}
	}
}
