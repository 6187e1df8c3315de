package xdp

import (
	"encoding/binary"
	"math/rand/v2"
	"time"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// A NIC picks the receive queue by a hash that covers the source port, so a sender can choose the
// queue by choosing the port. That matters only where AF_XDP receives. Only the receiver can see that
// frames miss its queue, and it leads:
//
//	receiver: ask(n)       when a frame of the job missed it, with growing pauses
//	sender:   probe(port)  from each of n random ports
//	receiver: use(port)    for the first probe that came through AF_XDP
//
// If any of these is lost, or the NIC's hash changes, the next miss starts another round. No
// timer runs, and nothing is sent while frames arrive where they should. After maxDoublings
// rounds in a row that find nothing, the receiver takes it that the NIC does not hash ports.
//
// The replies of an XDP program are their own probes: after one that missed, the next
// request names another port for its reply to come from.
//
// A FrameSteer is a header, then the step and its argument as 16 bits each.
type steerStep uint16

const (
	stepNone steerStep = iota // only makes the sender's kernel resolve the next hop
	stepAsk
	stepProbe
	stepUse
)

const (
	steerSize = proto.HeaderSize + 4

	probesPerQueue = 4 // so that a round misses about one time in fifty
	maxProbes      = 64
	dynamicPorts   = 49152 // the first port that no service is assigned

	firstPause   = 250 * time.Microsecond
	maxDoublings = 12
	calmPeriod   = 2 * time.Second // with no miss for so long, pauses start short again
)

// steering is the receiver's side of the exchange with one peer.
type steering struct {
	doublings uint8
	asking    bool
	nextAsk   proto.Time
}

// SetGuard implements link.Guardable. A forged stepUse could name a port that no firewall passes.
func (l *Link) SetGuard(guard link.Guard) { l.guard = guard }

func kindOf(frame []byte) proto.FrameKind {
	if len(frame) < proto.HeaderSize {
		return 0
	}
	return proto.FrameKind(frame[1])
}

func randomPort() uint16 { return uint16(dynamicPorts + rand.IntN(1<<16-dynamicPorts)) }

// sender returns the route to the rank that sent a frame, or nil. Answers go to the
// address that the rank published, never to where the frame came from.
func (l *Link) sender(frame []byte) *route {
	var h proto.Header
	if !h.Parse(frame) {
		return nil
	}
	rank, known := l.config.Identity.Sender(&h)
	if !known {
		return nil
	}
	r, _ := l.route(rank) // the engine meets the same error, and reports it
	return r
}

func (l *Link) askForProbes(now proto.Time, missed []byte) {
	if !l.grant.Steerable || !l.guard.Genuine() {
		return
	}
	r := l.sender(missed)
	if r != nil && kindOf(missed) == proto.FrameReply && proto.Flags(missed[3])&proto.FlagKernel != 0 {
		r.replyPort = randomPort()
		return
	}
	if r == nil || now < r.nextAsk || r.asking && r.doublings == maxDoublings {
		return
	}
	if !r.asking && now.Sub(r.nextAsk) > calmPeriod {
		r.doublings = 0
	}
	r.steering = steering{min(r.doublings+1, maxDoublings), true, now.Add(firstPause << r.doublings)}
	r.sendSteer(stepAsk, uint16(min(probesPerQueue*l.grant.Queues, maxProbes)))
}

func (l *Link) handleSteer(frame []byte, missedQueue bool) {
	r := l.sender(frame)
	if r == nil || len(frame) != steerSize {
		l.stats.Dropped++
		return
	}
	argument := binary.LittleEndian.Uint16(frame[proto.HeaderSize+2:])
	switch steerStep(binary.LittleEndian.Uint16(frame[proto.HeaderSize:])) {
	case stepAsk:
		r.sendProbes(min(int(argument), maxProbes))
	case stepProbe:
		if r.asking && !missedQueue {
			r.asking = false
			r.sendSteer(stepUse, argument)
		}
	case stepUse:
		r.sourcePort = argument
	case stepNone:
	}
}

func (r *route) steerFrame(step steerStep, argument uint16) []byte {
	l, frame := r.link, r.link.probe[:]
	header := l.config.Identity.HeaderTo(int(r.peer))
	header.Kind, header.Lane = proto.FrameSteer, l.config.Lane
	header.Put(frame)
	binary.LittleEndian.PutUint16(frame[proto.HeaderSize:], uint16(step))
	binary.LittleEndian.PutUint16(frame[proto.HeaderSize+2:], argument)
	return l.guard.Seal(int(r.peer), frame)
}

func (r *route) sendSteer(step steerStep, argument uint16) {
	if !r.via.direct && !r.resolve() {
		r.sendThroughKernel(r.steerFrame(step, argument), nil)
	} else if r.link.socket.Reserve(1, 1) {
		r.queue(r.sourcePort, r.steerFrame(step, argument), nil)
		r.link.socket.Flush()
	}
}

func (r *route) sendProbes(count int) {
	if !r.resolve() && !r.via.known || !r.link.socket.Reserve(count, count) { // without a socket, no hop is known
		return
	}
	for range count {
		port := randomPort()
		r.queue(port, r.steerFrame(stepProbe, port), nil)
	}
	r.link.socket.Flush()
}
