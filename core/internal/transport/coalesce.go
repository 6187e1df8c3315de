package transport

import "github.com/xmpi-go/xmpi/proto"

const (
	// maxSmallFrame bounds a coalescing buffer where the link's frames are larger: coalescing costs a
	// copy that a longer message does not repay.
	maxSmallFrame = 2048
	// sharedFraction: in a burst, a message is coalesced if this many fit in a frame. Larger ones
	// queue, since together they may be worth a batch on the bulk lane.
	sharedFraction = 16
)

// coalescer gathers a peer's short messages and control records in shared frames. They leave before
// anything queued.
type coalescer struct {
	open   *proto.TxBatch // the frame that packer fills, or nil
	packer proto.Packer
	full   proto.TxQueue
}

func (c *coalescer) empty() bool { return c.open == nil && c.full.Front() == nil }

// close returns the open frame.
func (c *coalescer) close() *proto.TxBatch {
	b := c.open
	b.Heads, c.open = c.packer.Finish(), nil
	return b
}

// MaxShort returns the longest message that fits in a coalesced frame.
func (p *Peer) MaxShort() int { return p.smallFrame - p.headroom - proto.MessageSize }

// TakesShort reports whether a message of size bytes should be coalesced rather than queued.
func (p *Peer) TakesShort(size int) bool {
	if p.eager.Len() > 0 || p.coalescer.full.Front() != nil {
		return false
	}
	// Within a host, a queue for just the second message of a burst would cost more than its frame.
	if p.InBurst() && (!p.Reliable() || p.coalescer.open != nil) {
		return size <= int(uint(p.smallFrame)/sharedFraction)
	}
	return size <= p.MaxShort()
}

// Reserve returns a packer with room for a record of size bytes. Push follows.
func (p *Peer) Reserve(size int) *proto.Packer {
	if p.coalescer.packer.Room() < size {
		p.openFrame()
	}
	return &p.coalescer.packer
}

// Control adds a control record, to leave with the next Push or Flush. It returns the place for its
// payload of n bytes.
func (p *Peer) Control(kind proto.RecordKind, flags proto.RecordFlags, seq proto.Seq, value uint64, n int) []byte {
	p.activate()
	return p.Reserve(proto.ControlSize+n).Control(kind, flags, seq, value, n)
}

func (p *Peer) openFrame() {
	c, t := &p.coalescer, p.transport
	if c.open != nil {
		c.full.Push(c.close())
	}
	if t.spare != nil && p.Reliable() && t.spare.HeadStride == p.smallFrame {
		c.open, t.spare = t.spare, nil
	} else {
		c.open = t.newBatch(p.smallFrame, p.smallFrame)
	}
	c.packer.Reset(c.open.Heads[:p.smallFrame], p.smallFrame, p.headroom)
}

// transmitCoalesced sends the full frames that there is room for, and with all the open one too.
// Until there is room, an open frame goes on filling.
func (p *Peer) transmitCoalesced(all bool) {
	for c := &p.coalescer; c.full.Front() != nil || all && c.open != nil; {
		l := p.fastestLane()
		switch {
		case l == nil:
			return
		case c.full.Front() != nil:
			l.transmit(c.full.Pop(), false)
		default:
			l.transmit(c.close(), false)
		}
	}
}

// transmitAlone is for an open frame that is all there is to send. A reliable link needs no frame
// kept, and is so quick that queues and pools would add a fifth to its latency.
func (p *Peer) transmitAlone() bool {
	c, l := &p.coalescer, p.lanes[0]
	if c.open == nil || c.full.Front() != nil || l.refused != nil || p.backlog > 0 {
		return false
	}
	b := c.close()
	if !l.route.Send(&b.Batch) {
		l.refused = b
		return false
	}
	t := p.transport
	if t.spare != nil {
		t.free(t.spare)
	}
	t.spare = b
	return true
}
