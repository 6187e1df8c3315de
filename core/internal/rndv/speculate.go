package rndv

import (
	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

// A receive that is posted in time need not cost a round trip. The sender follows its RTS with the first
// bytes unasked, and the CTS for the rest is back before they have left. A receiver that has no match
// yet drops them, and asks for them later. Each CTS says which it was, and the sender speculates only
// while its receiver has been in time.

// speculativeBytes covers a round trip of 10 µs at 100 Gbit/s. Nothing paces them.
const speculativeBytes = 128 << 10

// speculation is a sender's state.
type speculation struct {
	inTime bool // the peer's last receive was posted before its RTS came
	length int  // for the Send that is marked speculated
}

// speculativeLength returns how much of the next message to send unasked. One that is behind another
// waits for no round trip of its own, and one for a TCP stream would be slow in frames.
func (p *Peer) speculativeLength(buffer *datatype.Buffer) int {
	suits := buffer.Layout == nil && buffer.Size > speculativeBytes && buffer.Size < p.thresholds.TCPFrom
	if !suits || !p.speculation.inTime || p.wire.Reliable() || !p.sends.Empty() {
		return 0
	}
	return p.wire.WholeBatches(speculativeBytes)
}

func (p *Peer) speculate(s *Send, length int) {
	p.speculation.length = length
	s.state |= speculated
	s.state += onePart
	p.queuePart(s, transport.Op{Envelope: proto.Envelope{Flags: proto.Speculative}, To: length})
}

// hearCTS takes the flags of a CTS, and returns how many of the send's bytes it will never ask for.
func (p *Peer) hearCTS(s *Send, flags proto.RecordFlags) (taken int) {
	p.speculation.inTime = flags&proto.Posted != 0
	if !p.speculation.inTime || s.state&speculated == 0 {
		return 0
	}
	return p.speculation.length
}
