package xdp

import (
	"encoding/binary"

	"github.com/xmpi-go/xmpi/proto"
)

// smallFrame fits in any chunk, with its headers and trailer.
const smallFrame = 1500

// Send implements link.Route.
func (r *route) Send(batch *proto.Batch) bool {
	l := r.link
	if kindOf(batch.Heads) == proto.FrameRequest {
		proto.SetReplyPorts(batch.Heads, r.replyPort, r.replyTo)
	}
	// A lone small frame is what latency is made of, and needs none of the arithmetic below.
	if size := len(batch.Heads); size <= min(batch.HeadStride, smallFrame) && len(batch.Body) == 0 && r.via.direct && l.socket.Reserve(1, 1) {
		chunk := l.socket.Chunk()
		l.socket.Queue(chunk, len(r.build(l.socket.Bytes(chunk, l.chunkSize), r.sourcePort, batch.Heads, nil)), false)
		l.socket.Flush()
		l.stats.FramesSent++
		l.stats.BytesSent += uint64(size)
		return true
	}
	frames := batch.Frames()
	if r.via.direct || r.resolve() {
		if !r.queueBatch(batch, frames) {
			return false
		}
		l.socket.Flush()
	} else {
		for i := range frames {
			r.sendThroughKernel(batch.Frame(i))
		}
	}
	l.stats.FramesSent += uint64(frames)
	l.stats.BytesSent += uint64(batch.Bytes())
	return true
}

// sendThroughKernel also makes the kernel resolve or verify the next hop. It takes a lack of room for loss.
func (r *route) sendThroughKernel(head, body []byte) {
	l := r.link
	datagram := join(l.staged, head, body)
	l.single = proto.Batch{Heads: datagram, HeadStride: len(datagram)}
	r.kernel.Send(&l.single)
	if r.via.known {
		r.via.direct = true
	}
}

func (r *route) queueBatch(batch *proto.Batch, frames int) bool {
	l := r.link
	overhead, chunks := l.envelope.size+proto.ChecksumSize, 1
	if packet := overhead + min(batch.Stride(), batch.Bytes()); packet > l.chunkSize {
		chunks = (packet + l.chunkSize - 1) / l.chunkSize
	}
	if !l.socket.Reserve(frames*chunks, frames*chunks) {
		return false
	}
	for i := range frames {
		head, body := batch.Frame(i)
		r.queue(r.sourcePort, head, body)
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
