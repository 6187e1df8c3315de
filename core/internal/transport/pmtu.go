package transport

import (
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/proto"
)

const (
	// MaxHeader bounds the Header of an Op, which always fits its first frame.
	MaxHeader = 1024
	// minFrame holds the longest first record. On a narrower path, frames travel in fragments.
	minFrame = proto.HeaderSize + proto.FirstSize + MaxHeader + minPayload
	// raiseInterval is how often a lane tries for a larger MTU, or for its offload.
	raiseInterval = time.Second
)

type mtuSearch struct {
	proto.PathMTU
	probedAt proto.Time
}

// interval returns how long a narrowed lane waits for its next round.
func (s *mtuSearch) interval() time.Duration {
	if s.Searching() { // the last one was lost
		return failbackInterval
	}
	return raiseInterval
}

// mtu returns the longest frame that the lane's path carries.
func (l *lane) mtu() int {
	if l.search == nil {
		return l.limits.Frame
	}
	return int(l.search.Frame)
}

// fitFrames derives a peer's frames from the MTUs of its lanes.
func (p *Peer) fitFrames() {
	p.smallFrame = maxSmallFrame
	for _, l := range p.lanes {
		l.frame = max(l.mtu(), minFrame)
		p.smallFrame = min(p.smallFrame, l.frame)
	}
}

// sendFragments takes a lack of room for loss.
func (l *lane) sendFragments(batch *proto.Batch) {
	for i := range batch.Frames() {
		for fragment := range proto.Fragments(l.header(0, 0), slices.Concat(batch.Frame(i)), l.mtu()) {
			l.sendWhole(fragment)
		}
	}
}

// sendWhole sends a frame whatever the path's MTU.
func (l *lane) sendWhole(frame []byte) {
	l.route.Send(&proto.Batch{Heads: frame, HeadStride: len(frame)})
}

func (l *lane) newProbe(seq proto.Seq, length int) []byte {
	h, probe := l.header(proto.FrameProbe, seq), make([]byte, length)
	h.Put(probe)
	return probe
}

// probeMTU starts a round of the search for the MTU of the lane's path.
func (l *lane) probeMTU() {
	if l.search == nil {
		l.search = &mtuSearch{PathMTU: proto.NewPathMTU(l.limits.Frame)}
	}
	round, length := l.search.Probe()
	probe := l.newProbe(round, length)
	l.search.probedAt = l.peer.transport.loop.Now()
	l.sendWhole(probe)
	l.sendWhole(probe[:proto.HeaderSize])
}

// receiveProbe takes a FrameProbe or its answer, which came by the lane's own link.
func (l *lane) receiveProbe(h *proto.Header, length int) {
	t := l.peer.transport
	if h.Flags&proto.FlagEcho == 0 {
		answer := l.header(proto.FrameProbe, h.Seq)
		answer.Flags, answer.Ack = proto.FlagEcho, proto.Seq(length)
		answer.Put(t.scratch[:])
		l.sendFrame(t.scratch[:proto.HeaderSize])
		// What the peer waits for may be a long reply, whose loss this end cannot see.
		if l.search == nil || t.loop.Since(l.search.probedAt) >= raiseInterval {
			l.probeMTU()
		}
		return
	}
	if proto.ProbesOffload(h.Seq) {
		l.offloadAnswered(h.Seq, int(h.Ack))
		return
	}
	before := l.mtu()
	if l.search != nil && l.search.Answered(h.Seq, int(h.Ack)) {
		l.probeMTU()
	}
	if l.mtu() != before {
		l.peer.degraded = true
		l.peer.fitFrames()
	}
}
