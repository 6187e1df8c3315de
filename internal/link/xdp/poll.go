package xdp

import (
	"time"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	// pollBatch bounds what one Poll takes from the AF_XDP socket.
	pollBatch = 64
	// tableInterval is how often a polling link reads changes to routes and neighbours.
	tableInterval = 5 * time.Millisecond
)

// Poll implements link.Link.
func (l *Link) Poll(now proto.Time, to link.Receiver) bool {
	c := &l.checker
	c.Receiver, c.now = to, now
	found := l.receives && l.pollSocket()
	if l.kernel.Poll(now, c) {
		return true
	}
	if l.socket != nil && !found {
		l.socket.Retry()
		if now >= l.nextTables {
			l.nextTables = now.Add(tableInterval)
			l.followKernel()
			if l.receives { // A redirect that failed has used up its allowance unseen.
				l.allowRedirects()
			}
		}
	}
	return found
}

func (l *Link) pollSocket() bool {
	arrived := min(l.socket.Poll(), pollBatch)
	for range arrived {
		packet, continued := l.socket.Next()
		if continued || len(l.gathered) > 0 {
			if packet = l.gather(packet, continued); continued {
				continue
			}
		}
		l.checker.deliver(l.envelope.payload(packet), false)
	}
	l.countRead(arrived)
	return arrived > 0
}

func (l *Link) countRead(descriptors int) {
	l.unallowed += descriptors
	if l.unallowed >= pollBatch {
		l.allowRedirects()
	}
}

// allowRedirects lets frames take up half the socket's receive chunks.
func (l *Link) allowRedirects() {
	l.unallowed = 0
	l.ring.Redirection().Allow((l.socket.Config().ReceiveChunks/2 - l.socket.Backlog()) / l.chunksPerFrame)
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

// checker passes on the frames whose trailers hold, during a Poll.
type checker struct {
	link.Receiver
	link *Link
	now  proto.Time

	missedQueue bool // the frame in hand did not come by AF_XDP
}

// Frames implements link.Receiver, for the datagrams that did not come by AF_XDP.
func (c *checker) Frames(datagrams []byte, stride int) {
	for len(datagrams) > stride {
		c.deliver(datagrams[:stride], true)
		datagrams = datagrams[stride:]
	}
	c.deliver(datagrams, true)
}

func (c *checker) deliver(datagram []byte, missedQueue bool) {
	l := c.link
	frame, intact := proto.StripChecksum(datagram)
	if !intact || len(frame) == 0 {
		l.stats.Dropped++
		return
	}
	if kindOf(frame) == proto.FrameSteer {
		l.handleSteer(l.guard.Open(frame), missedQueue)
		return
	}
	l.stats.FramesReceived++
	l.stats.BytesReceived += uint64(len(frame))
	switch {
	case l.kernel.FromRing():
		l.stats.ByRing++
	case missedQueue:
		l.stats.BySocket++
	}
	c.missedQueue = missedQueue
	c.Receiver.Frames(frame, len(frame))
	if missedQueue && l.receives {
		l.askForProbes(c.now, frame)
	}
}

// Arm implements link.Link.
func (l *Link) Arm() bool { return (!l.receives || l.socket.Arm()) && l.kernel.Arm() }
