package transport

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/core/internal/threshold"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// ErrUnreachable means that no link reaches a rank.
var ErrUnreachable = errors.New("xmpi: no link reaches the rank")

// Peer is the lanes to one rank, and what waits to leave on them. It holds no buffer while idle.
type Peer struct {
	transport *Transport
	rank      int
	lanes     []*lane // by latency; none once it is dropped
	rails     []rail

	headroom   int // before the records of a frame: the header, unless the link is reliable
	smallFrame int // the size of a coalescing buffer, which every lane takes
	fullBatch  int // the backlog that a burst does not wait to add to

	active      bool   // listed in Transport.active
	degraded    bool   // some lane may have failed over, have a reduced MTU, or send plain frames
	generation  uint64 // of the last record that left at once
	near        bool   // its round trip is under nearRoundTrip
	detour      detour
	autoCork    autoCork
	coalescer   coalescer
	eager, data pool.Queue[*Op] // unsolicited messages go before requested bytes
	backlog     int             // bytes in those two queues
}

// rail is the lanes to a peer that share an interface. They share its wire too, so the choice
// between them is by cost alone, never by which has room.
type rail struct {
	fast, bulk *lane // may be the same
	bulkFrom   int
}

// Peer returns the lanes to a rank, which it opens on first use.
func (t *Transport) Peer(rank int) (*Peer, error) {
	if p := t.peers.Get(rank); p != nil {
		return p, nil
	}
	return t.connect(rank)
}

func (t *Transport) connect(rank int) (*Peer, error) {
	if t.dropped[rank] {
		return nil, fmt.Errorf("%w: %d", ErrUnreachable, rank)
	}
	p := &Peer{transport: t, rank: rank, fullBatch: link.MaxBatchBytes}
	if err := p.openLanes(true); err != nil {
		return nil, err
	}
	if len(p.lanes) > 0 { // its batches are cheap, and the receiver should not wait for one
		p.fullBatch = p.lanes[0].limits.BatchBytes / 2
	} else {
		p.headroom = proto.HeaderSize
		if err := p.openLanes(false); err != nil {
			return nil, err
		}
	}
	if len(p.lanes) == 0 {
		return nil, fmt.Errorf("%w: %d", ErrUnreachable, rank)
	}
	slices.SortStableFunc(p.lanes, func(a, b *lane) int { return cmp.Compare(a.port.Costs.Latency, b.port.Costs.Latency) })
	p.fitFrames()
	p.groupRails()
	t.peers.Set(rank, p)
	if rank == t.id.Rank {
		t.self, t.polled = p, t.ports
	}
	return p, nil
}

// openLanes opens every unreliable lane, or the first reliable one.
func (p *Peer) openLanes(reliable bool) error {
	for _, port := range p.transport.ports {
		if port.Reliable != reliable {
			continue
		}
		route, err := port.link.Connect(p.rank)
		if err != nil {
			return fmt.Errorf("%w: %d over %s: %w", ErrUnreachable, p.rank, port.Name, err)
		}
		if route != nil {
			p.lanes = append(p.lanes, newLane(p, port, route))
			if reliable {
				break
			}
		}
	}
	return nil
}

func (p *Peer) groupRails() {
	for _, l := range p.lanes {
		i := slices.IndexFunc(p.rails, func(r rail) bool { return r.fast.rail() == l.rail() })
		if i < 0 {
			p.rails = append(p.rails, rail{fast: l, bulk: l, bulkFrom: threshold.Never})
		} else if r := &p.rails[i]; r.bulk == r.fast {
			r.bulkFrom = threshold.AtLeast(p.transport.bulk, crossover(r.fast, l))
			if r.bulkFrom != threshold.Never {
				r.bulk = l
			}
		}
	}
}

// crossover returns the least size that the bulk lane moves sooner than the fast one, or zero.
func crossover(fast, bulk *lane) int {
	payload := fast.frame - proto.HeaderSize
	for size := 1; size <= link.MaxBatchBytes; size += payload {
		if bulk.port.Costs.Of(size, bulk.frame) < fast.port.Costs.Of(size, payload) {
			return size
		}
	}
	return 0
}

// Rank returns the peer's rank in the job.
func (p *Peer) Rank() int { return p.rank }

// Reliable reports whether the peer's link loses nothing, and pushes back by itself.
func (p *Peer) Reliable() bool { return p.headroom == 0 }

// Rails returns the number of interfaces that reach the peer.
func (p *Peer) Rails() int { return len(p.rails) }

// Costs returns those of a small frame and of bulk data on the first rail, and the size of a bulk frame.
func (p *Peer) Costs() (fast, bulk link.Costs, frame int) {
	r := p.rails[0]
	return r.fast.port.Costs, r.bulk.port.Costs, r.bulk.frame
}

// nearRoundTrip is too short to size a window by, even at 100 Gbit/s.
const nearRoundTrip = 16 * time.Microsecond

// timeArrival reads the clock before a peer's frames are taken. Otherwise it lags, and one acknowledgement
// that seemed to come at once would stand as the shortest round trip for good.
func (p *Peer) timeArrival() {
	p.transport.loop.ReadClock()
	least := p.RoundTrip()
	p.near = least > 0 && least < nearRoundTrip
}

// RoundTrip returns the shortest that any lane has measured, or zero.
func (p *Peer) RoundTrip() (least time.Duration) {
	for _, l := range p.lanes {
		if l.flow != nil && l.flow.RoundTrip() > 0 {
			least = min(cmp.Or(least, l.flow.RoundTrip()), l.flow.RoundTrip())
		}
	}
	return least
}

// Idle reports whether all that was to be sent to the peer has been, and has been acknowledged.
func (p *Peer) Idle() bool {
	return !p.hasUnsent() && !slices.ContainsFunc(p.lanes, (*lane).busy)
}

func (p *Peer) hasUnsent() bool { return p.backlog > 0 || !p.coalescer.empty() }

// fastestLane returns the lane for a single frame, or nil if none has room.
func (p *Peer) fastestLane() *lane {
	for _, l := range p.lanes {
		if l.room() > 0 {
			return l
		}
	}
	return nil
}

// laneFor returns the lane that would deliver size more bytes soonest, or nil if none has room.
// Counting what a lane has in flight stripes a long message in proportion to the rails' real rates.
func (p *Peer) laneFor(size int) (best *lane) {
	for _, r := range p.rails {
		l := r.fast
		if size >= r.bulkFrom || l.down() {
			l = r.bulk
		}
		if l.down() { // it may have moved to a lane that no rail would choose
			l = l.via
		}
		if l.room() > 0 && (best == nil || l.cost(size) < best.cost(size)) {
			best = l
		}
	}
	return best
}

// laneOn returns the peer's lane on a port, or nil.
func (p *Peer) laneOn(port *port) *lane {
	if i := slices.IndexFunc(p.lanes, func(l *lane) bool { return l.port == port }); i >= 0 {
		return p.lanes[i]
	}
	return nil
}

// Drop ignores a rank's frames from now on, and ends with err what was being sent to it. Records can
// still be added for its Peer, and go nowhere.
func (t *Transport) Drop(rank int, err error) {
	if t.dropped == nil {
		t.dropped = map[int]bool{}
	}
	t.dropped[rank] = true
	p := t.peers.Get(rank)
	if p == nil {
		return
	}
	t.peers.Remove(rank)
	t.timeouts.remove(p)
	t.active = slices.DeleteFunc(t.active, func(other *Peer) bool { return other == p })
	lanes := p.lanes
	// With no lanes, and marked as listed already, it is never served again.
	p.lanes, p.rails, p.backlog, p.coalescer, p.active = nil, nil, 0, coalescer{}, true
	for _, queue := range []*pool.Queue[*Op]{&p.eager, &p.data} {
		for queue.Len() > 0 {
			op := queue.Pop()
			op.fail(err)
			op.From, op.unopened = op.To, false
			op.finishIfSent()
		}
	}
	for _, l := range lanes {
		for _, b := range l.abandon() {
			if op, inPlace := b.Owner.(*Op); inPlace {
				op.fail(err)
			}
			t.free(b)
		}
	}
}
