package transport

import (
	"time"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// lane is one link's path to one peer.
type lane struct {
	peer    *Peer
	port    *port
	route   link.Route
	limits  link.Limits
	frame   int           // the size of its new frames
	search  *mtuSearch    // nil until the path's MTU is in doubt
	offload *offloadCheck // likewise

	flow    *proto.Flow    // nil on a reliable link, and until first used
	refused *proto.TxBatch // on a reliable link: the batch that it had no room for
	sibling *lane          // the other of its rail, once both have flows
	timed   bool           // listed in timeouts

	// A lane's frames keep their numbers on whichever link they travel; see failover.go.
	via      *lane // whose route its frames take
	replyVia *lane // whose link its last frame arrived on
	failover failover
}

func newLane(p *Peer, port *port, route link.Route) *lane {
	l := &lane{peer: p, port: port, route: route, limits: route.Limits()}
	l.via, l.replyVia = l, l
	return l
}

func (l *lane) rail() int { return l.port.Lane.Rail() }

func (l *lane) header(kind proto.FrameKind, seq proto.Seq) proto.Header {
	h := l.peer.transport.id.HeaderTo(l.peer.rank)
	h.Kind, h.Lane, h.Seq = kind, l.port.Lane, seq
	return h
}

// openFlow returns the flow of a lane on an unreliable link.
func (l *lane) openFlow() *proto.Flow {
	if l.flow == nil {
		l.newFlow()
	}
	return l.flow
}

func (l *lane) newFlow() {
	l.flow = proto.NewFlow(l.header(0, 0), l.limits.Window/l.limits.Frame, &l.peer.transport.delays)
	for _, other := range l.peer.lanes {
		if other.port.Lane == l.port.Lane.Sibling() && other.flow != nil {
			l.sibling, other.sibling = other, l
			proto.Pair(l.flow, other.flow)
		}
	}
}

// room returns how many frames the next batch may have.
func (l *lane) room() int {
	switch {
	case l.refused != nil, l.down():
		return 0
	case l.port.Reliable:
		return l.limits.BatchFrames
	default:
		return min(l.openFlow().Room(), l.via.limits.BatchFrames)
	}
}

// batchFrames returns how many frames of some size make a full batch.
func (l *lane) batchFrames(frame int) int {
	return framesPerBatch(&l.via.limits, frame)
}

func framesPerBatch(limits *link.Limits, frame int) int {
	return max(min(limits.BatchFrames, limits.BatchBytes/frame), 1)
}

// cost estimates when size more bytes would have arrived.
func (l *lane) cost(size int) time.Duration {
	if l.flow != nil {
		size += l.flow.InFlight() * l.frame
	}
	return l.port.Costs.Within(l.port.LineRate).Of(size, l.frame)
}

func (l *lane) busy() bool { return l.refused != nil || l.flow != nil && !l.flow.Idle() }

// transmit sends a batch for which the lane has room, and takes it over. urgent asks for a prompt
// acknowledgement.
func (l *lane) transmit(b *proto.TxBatch, urgent bool) {
	t := l.peer.transport
	if l.port.Reliable {
		if l.route.Send(&b.Batch) {
			t.free(b)
		} else {
			l.refused = b
		}
		return
	}
	l.flow.Stamp(b, urgent)
	taken := l.via.send(&b.Batch)
	l.flow.Sent(b, taken, t.loop.ReadClock())
	t.timeouts.watch(l)
}

// send puts a batch on the lane's own link, and reports whether that had room.
func (l *lane) send(batch *proto.Batch) bool {
	if mtu := l.mtu(); batch.Stride() > mtu && batch.Bytes() > mtu {
		l.sendFragments(batch)
		return true
	}
	batch.Plain = l.plain()
	return l.route.Send(batch)
}

// sendFrame sends a frame that is of no flow, or an acknowledgement. If the link has no room it is
// lost like any other.
func (l *lane) sendFrame(frame []byte) {
	batch := &l.peer.transport.untracked
	*batch = proto.Batch{Heads: frame, HeadStride: len(frame)}
	l.send(batch)
}

func (l *lane) mustRetransmit() bool { return l.refused != nil || l.flow != nil && l.flow.MustResend() }

// retransmit sends what the lane has lost or its link refused.
func (l *lane) retransmit() {
	if b := l.refused; b != nil {
		l.refused = nil
		l.transmit(b, false)
		return
	}
	t := l.peer.transport
	frames := l.flow.Resend(l.batchFrames(max(l.limits.Frame, l.frame)), t.loop.ReadClock(), func(batch proto.Batch) bool {
		t.untracked = batch
		return l.via.send(&t.untracked)
	})
	l.port.report.Retransmits += uint64(frames)
	t.loop.Hurry()
	t.timeouts.watch(l)
}

// afterReceive acts on what a run of frames told the lane: frames delivered, lost, or to be
// acknowledged.
func (l *lane) afterReceive() {
	p := l.peer
	for b := l.flow.Delivered(); b != nil; b = l.flow.Delivered() {
		p.transport.free(b)
	}
	if p.hasUnsent() || l.flow.MustResend() {
		p.activate()
	}
	p.transport.timeouts.watch(l)
}

// abandon returns the batches that the lane holds.
func (l *lane) abandon() (batches []*proto.TxBatch) {
	if l.flow != nil {
		return l.flow.Abandon()
	}
	if l.refused != nil {
		batches = append(batches, l.refused)
	}
	return batches
}
