package udp

import (
	"net/netip"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// Route implements link.Route. It is all that the link keeps for a peer.
type Route struct {
	link       *Link
	to         target
	name       socketName
	frame      int32
	window     uint32
	sends      uint8
	undialable bool
	segments   bool // until the path refuses UDP_SEGMENT
	segmented  bool // its own socket cuts every datagram into full frames, with no control message
}

// Remote returns the address of the peer's socket.
func (r *Route) Remote() netip.AddrPort { return r.name.addrPort() }

// IsLocal reports whether the peer's socket has the link's own IP address.
func (r *Route) IsLocal() bool { return r.Remote().Addr() == r.link.address.socket.Addr() }

// Limits implements link.Route.
func (r *Route) Limits() link.Limits {
	return link.Limits{
		Frame:       int(r.frame),
		BatchFrames: proto.MaxBatchFrames,
		BatchBytes:  r.link.address.payload(maxMTU),
		Window:      int(r.window),
	}
}

// Send implements link.Route.
func (r *Route) Send(batch *proto.Batch) bool {
	l, frames := r.link, batch.Frames()
	r.sends++
	if r.sends%sendsPerCount == 0 {
		r.countSends()
	}
	sent, errno := r.transmit(batch, frames)
	switch {
	case errno == unix.EAGAIN:
		l.refused = true
		return false
	case errno == unix.EFAULT:
		// The program's buffer is bad, and would be sent again for ever. A copy makes that a fault.
		l.outbox.join(batch, frames)
		fallthrough
	case errno != 0:
		l.stats.Dropped += uint64(frames)
	default:
		l.stats.FramesSent += uint64(sent)
		l.stats.BytesSent += uint64(sentBytes(batch, sent, frames))
		l.stats.Dropped += uint64(frames - sent)
	}
	return true
}

func sentBytes(batch *proto.Batch, sent, frames int) int {
	if sent == frames {
		return batch.Bytes()
	}
	return sent * batch.Stride()
}

// transmit returns how many of the batch's frames left, unless none did.
func (r *Route) transmit(batch *proto.Batch, frames int) (int, unix.Errno) {
	l := r.link
	if batch.Plain {
		return l.outbox.sendEach(r.to, batch, frames)
	}
	if r.segmented && len(batch.Body) == 0 && (frames == 1 || batch.HeadStride == int(r.frame)) {
		if errno := sendFrame(r.to, batch.Heads); errno == 0 || errno == unix.EAGAIN {
			return frames, errno
		}
		// A path that refuses the option would refuse short frames too.
		r.segmented = unix.SetsockoptInt(r.to.fd, unix.SOL_UDP, unix.UDP_SEGMENT, 0) != nil
	}
	if frames == 1 && len(batch.Body) == 0 {
		return 1, sendFrame(r.to, batch.Heads)
	}
	if r.segments {
		// EIO: the device has no checksum offload, or the path is IPsec. EINVAL: the socket or
		// the route rules segments out.
		if errno := l.outbox.sendWhole(r.to, batch, frames); errno != unix.EIO && errno != unix.EINVAL {
			return frames, errno
		}
	}
	sent, errno := l.outbox.sendEach(r.to, batch, frames)
	if errno == 0 {
		r.segments = false // only now is it clear that the fault lay with segmentation
	}
	return sent, errno
}
