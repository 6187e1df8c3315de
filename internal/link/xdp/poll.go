package xdp

import (
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// pollBatch bounds what one Poll takes from each socket.
const pollBatch = 64

// Poll implements link.Link.
func (l *Link) Poll(now proto.Time, to link.Receiver) bool {
	arrived := min(l.socket.Poll(), pollBatch)
	for range arrived {
		packet, continued := l.socket.Next()
		if continued || len(l.gathered) > 0 {
			if packet = l.gather(packet, continued); continued {
				continue
			}
		}
		l.deliver(now, l.envelope.payload(packet), false, to)
	}
	if now >= l.detour.nextLook || l.bells.Fast.Load() != l.detour.heard {
		return l.pollKernel(now, to) || arrived > 0
	}
	return arrived > 0
}

// gather joins the pieces of a packet. One that is too long is cut short, and fails its checks.
func (l *Link) gather(piece []byte, continued bool) []byte {
	l.gathered = append(l.gathered, piece[:min(len(piece), cap(l.gathered)-len(l.gathered))]...)
	packet := l.gathered
	if !continued {
		l.gathered = packet[:0]
	}
	return packet
}

func (l *Link) deliver(now proto.Time, datagram []byte, detoured bool, to link.Receiver) {
	frame, intact := proto.StripChecksum(datagram)
	if !intact || len(frame) == 0 {
		l.stats.Dropped++
		return
	}
	if kindOf(frame) == proto.FrameSteer {
		l.handleSteer(l.guard.Open(frame), detoured)
		return
	}
	l.stats.FramesReceived++
	l.stats.BytesReceived += uint64(len(frame))
	to.Frames(frame, len(frame))
	if detoured {
		l.stats.Detoured++
		l.askForProbes(now, frame)
	}
}

// Arm implements link.Link.
func (l *Link) Arm() bool {
	l.detour.nextLook = 0
	return l.socket.Arm() && l.bells.Fast.Load() == l.detour.heard
}
