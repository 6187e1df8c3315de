package xdp

import (
	"encoding/binary"

	"github.com/xmpi-go/xmpi/proto"
	"github.com/xmpi-go/xmpi/xsk"
)

// headersAt is where a frame sent in place has its headers. Its trailer takes the start of the
// same chunk, because the descriptor that starts there returns the chunk and must come last.
const headersAt = 64

// smallFrame fits in any chunk, with its headers and trailer.
const smallFrame = 1500

// Send implements link.Route.
func (r *route) Send(train *proto.Train) bool {
	l := r.link
	if kindOf(train.Heads) == proto.FrameRequest {
		proto.SetReplyPorts(train.Heads, r.replyPort, l.self.port.Port())
	}
	// A lone small frame is what latency is made of, and needs none of the arithmetic below.
	if size := len(train.Heads); size <= min(train.HeadStride, smallFrame) && len(train.Body) == 0 && r.via.direct && l.socket.Reserve(1, 1) {
		chunk := l.socket.Chunk()
		l.socket.Queue(chunk, len(r.build(l.socket.Bytes(chunk, l.chunkSize), r.sourcePort, train.Heads, nil)), false)
		l.socket.Flush()
		l.stats.FramesSent++
		l.stats.BytesSent += uint64(size)
		return true
	}
	frames := train.Frames()
	if r.via.direct || r.resolve() {
		if !r.queueTrain(train, frames) {
			return false
		}
		l.socket.Flush()
	} else {
		for i := range frames {
			r.sendThroughKernel(train.Frame(i))
		}
	}
	l.stats.FramesSent += uint64(frames)
	l.stats.BytesSent += uint64(train.Bytes())
	return true
}

func (r *route) queueTrain(train *proto.Train, frames int) bool {
	l := r.link
	overhead, chunks := l.envelope.size+proto.ChecksumSize, 1
	if packet := overhead + min(train.Stride(), train.Bytes()); packet > l.chunkSize {
		chunks = (packet + l.chunkSize - 1) / l.chunkSize
	}
	// A body in place may straddle one chunk more, and headers and trailer stand apart from it.
	if !l.socket.Reserve(frames*chunks, frames*(chunks+3)) {
		return false
	}
	inPlace := l.inPlace && l.Owns(train.Body) && headersAt+overhead+train.HeadStride <= l.chunkSize
	for i := range frames {
		if head, body := train.Frame(i); inPlace {
			r.queueInPlace(head, body)
		} else {
			r.queue(r.sourcePort, head, body)
		}
	}
	return true
}

// queue copies one frame into the UMEM.
func (r *route) queue(sourcePort uint16, head, body []byte) {
	l := r.link
	if l.envelope.size+len(head)+len(body)+proto.ChecksumSize <= l.chunkSize {
		chunk := l.socket.Chunk()
		l.socket.Queue(chunk, len(r.build(l.socket.Bytes(chunk, l.chunkSize), sourcePort, head, body)), false)
		return
	}
	for rest := r.build(l.staged, sourcePort, head, body); len(rest) > 0; {
		chunk := l.socket.Chunk()
		size := copy(l.socket.Bytes(chunk, l.chunkSize), rest)
		rest = rest[size:]
		l.socket.Queue(chunk, size, len(rest) > 0)
	}
}

// build returns the whole packet for one frame, written at the start of room.
func (r *route) build(room []byte, sourcePort uint16, head, body []byte) []byte {
	e := &r.link.envelope
	e.put(room, r, sourcePort, len(head)+len(body)+proto.ChecksumSize)
	packet := room[:e.size+len(join(room[e.size:], head, body))]
	if e.ipv6 {
		e.seal(packet)
	}
	return packet
}

// join returns a frame and its trailer, written at the start of room.
func join(room, head, body []byte) []byte {
	// Summing the source, not the copy, spares the wait for the stores.
	sum, size := proto.Checksum(0, head), copy(room, head)
	if len(body) > 0 {
		size += copy(room[size:], body)
		sum = proto.Checksum(sum, body)
	}
	return binary.LittleEndian.AppendUint32(room[:size], sum)
}

// queueInPlace sends a body from where it lies in the UMEM.
func (r *route) queueInPlace(head, body []byte) {
	l, e := r.link, &r.link.envelope
	chunk := l.socket.Chunk()
	room := l.socket.Bytes(chunk, l.chunkSize)
	e.put(room[headersAt:], r, r.sourcePort, len(head)+len(body)+proto.ChecksumSize)
	front := room[headersAt:][:e.size+len(head)]
	copy(front[e.size:], head)
	trailer := binary.LittleEndian.AppendUint32(room[:0], proto.Checksum(proto.Checksum(0, head), body))
	if e.ipv6 {
		e.seal(front, body, trailer)
	}

	l.socket.Queue(chunk+headersAt, len(front), true)
	addr, _ := l.socket.Locate(body)
	for left := len(body); left > 0; {
		size := min(left, l.chunkSize-int(addr)&(l.chunkSize-1))
		l.socket.Queue(addr, size, true)
		addr, left = addr+xsk.Addr(size), left-size
	}
	l.socket.Queue(chunk, len(trailer), false)
}
