package xdp

import (
	"fmt"
	"time"

	"github.com/xmpi-go/xmpi/xsk"
)

// Socket returns the link's AF_XDP socket, or nil, for use while nothing else calls the link.
func (l *Link) Socket() *xsk.Socket { return l.socket }

// Receive copies out the payload of the next datagram that has passed no socket, with no check, and
// returns how much it copied. Nothing else may call the link or the ring meanwhile.
func (l *Link) Receive(into []byte) (n int) {
	switch {
	case l.receives:
		if l.socket.Poll() > 0 {
			packet, _ := l.socket.Next()
			n = copy(into, l.envelope.payload(packet))
			l.countRead(1)
		}
	case l.ring.Port() != 0:
		n = copy(into, l.ring.Front().Payload)
		l.ring.Pop()
	}
	return n
}

// Packet returns an Ethernet frame that takes a payload, with no trailer, to a peer's fast port.
// It waits until the deadline for the kernel to resolve the next hop.
func (l *Link) Packet(peer int, payload []byte, deadline time.Time) ([]byte, error) {
	r, err := l.route(peer)
	switch {
	case err != nil:
		return nil, err
	case r == nil:
		return nil, fmt.Errorf("the xdp link does not reach rank %d", peer)
	case len(payload) > r.Limits().Frame:
		return nil, fmt.Errorf("%d bytes do not fit in a frame of %d", len(payload), r.Limits().Frame)
	}
	for !r.resolve() {
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("no next hop answers for %v", r.kernel.Remote().Addr())
		}
		r.sendSteer(stepNone, 0)
		time.Sleep(time.Millisecond)
	}
	packet := make([]byte, len(l.staged))
	l.envelope.put(packet, r, r.sourcePort, len(payload))
	packet = append(packet[:l.envelope.size], payload...)
	if l.envelope.ipv6 {
		l.envelope.seal(packet)
	}
	return packet, nil
}
