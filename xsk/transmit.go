package xsk

import "golang.org/x/sys/unix"

// Reserve reports whether Chunk and Queue may be called so many times.
func (s *Socket) Reserve(chunks, descriptors int) bool {
	if s.hasRoom(chunks, descriptors) {
		return true
	}
	s.kick()
	return s.hasRoom(chunks, descriptors)
}

// A descriptor keeps its slot until it has completed, so the completion ring cannot overflow.
func (s *Socket) hasRoom(chunks, descriptors int) bool {
	return chunks <= len(s.free) && int(s.transmit.next-s.completion.next)+descriptors <= len(s.transmit.entries)
}

// Chunk takes the transmit chunk that is likeliest to be in the cache. The socket takes it back
// when a descriptor that starts at its first byte has completed, or by Discard.
func (s *Socket) Chunk() Addr {
	chunk := s.free[len(s.free)-1]
	s.free = s.free[:len(s.free)-1]
	return chunk
}

// Discard returns a chunk that no completion will return.
func (s *Socket) Discard(chunk Addr) { s.free = append(s.free, chunk) }

// Queue adds size bytes of the UMEM to the outgoing frame, and ends the frame unless continued
// is set, which needs multi-buffer mode. The bytes must not be empty or cross the end of a chunk.
func (s *Socket) Queue(addr Addr, size int, continued bool) {
	d := unix.XDPDesc{Addr: uint64(addr), Len: uint32(size)}
	if continued {
		d.Options = unix.XDP_PKT_CONTD
	}
	s.transmit.push(d)
}

// Flush sends the queued frames. What the kernel cannot take now leaves during a later call to
// Flush, Reserve or Retry. The network may drop any frame.
func (s *Socket) Flush() {
	s.transmit.publish()
	s.kick()
}

// Retry sends what an earlier Flush has left.
func (s *Socket) Retry() {
	if s.unsent {
		s.kick()
	}
}

// kick reaps only after it has sent, when no frame is waiting on it.
func (s *Socket) kick() {
	published := s.transmit.producer.Load()
	s.drain(published)
	s.unsent = s.transmit.consumer.Load() != published
	s.reap()
}

// copyBatch is the most frames that copy mode sends in one call.
const copyBatch = 32

// drain repeats sendto while that helps. Before Linux 6.17 the consumer moves only once the ring is empty,
// so each full batch is allowed a call that shows nothing.
func (s *Socket) drain(published uint32) {
	taken := s.transmit.consumer.Load()
	for batches := (published - taken) / copyBatch; taken != published; {
		errno, before := s.wake(unix.SYS_SENDTO), taken
		taken = s.transmit.consumer.Load()
		switch {
		case errno == unix.EBUSY:
			s.refused++
		case taken != before:
		case errno == unix.EAGAIN && batches > 0:
			batches--
		default:
			return // the device is full or down
		}
	}
}

func (s *Socket) reap() {
	completed := s.completion.producer.Load()
	if completed == s.completion.next {
		return
	}
	for s.completion.next != completed {
		if addr := s.completion.pop(); addr&Addr(s.config.ChunkSize-1) == 0 {
			s.Discard(addr)
		}
	}
	s.completion.release()
}
