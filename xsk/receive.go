package xsk

import "golang.org/x/sys/unix"

// A socket holds back up to 1/heldShare of its receive chunks, and returns them when it is idle.
const (
	heldShare    = 8
	recycleBatch = 32
)

const (
	cacheLine     = 64
	prefetchLimit = 1536 // beyond this the processor's own prefetcher has caught up
)

// Poll returns how many descriptors Next can deliver, and takes back the bytes that Next
// returned before. When nothing has arrived, it does the socket's housekeeping.
func (s *Socket) Poll() int {
	held := int(s.receive.next - s.recycled)
	if held*heldShare >= s.config.ReceiveChunks {
		s.recycle()
		held = 0
	}
	if s.arrived == s.receive.next {
		s.arrived = s.receive.producer.Load()
		if s.arrived == s.receive.next {
			s.idle(held)
			s.prefetch() // a frame is written before its index, so it may be on its way
			return 0
		}
		s.prefetch()
	}
	return int(s.arrived - s.receive.next)
}

// Next returns the bytes of one descriptor, and whether the frame continues in the next one.
// Poll must have announced it.
func (s *Socket) Next() (data []byte, continued bool) {
	d := s.receive.pop()
	// Another core wrote these lines. Missing on all at once beats one after another.
	for line := d.Addr + 2*cacheLine; line < d.Addr+uint64(min(d.Len, prefetchLimit)); line += cacheLine {
		wordAt(s.memory, Addr(line&^(cacheLine-1))).Load()
	}
	return s.Bytes(Addr(d.Addr), int(d.Len)), d.Options&unix.XDP_PKT_CONTD != 0
}

// Backlog returns how many receive chunks hold a frame, read or not.
func (s *Socket) Backlog() int { return int(s.receive.producer.Load() - s.recycled) }

// Arm prepares for sleep: FD is then readable exactly when something has arrived. It reports
// false if something has already.
func (s *Socket) Arm() bool {
	s.recycle()
	return s.Poll() == 0
}

// prefetch overlaps the cache misses on a frame with those on the ring. Chunks mostly
// come back in the order in which they were filled, and a wrong guess costs nothing but the loads.
func (s *Socket) prefetch() {
	guess := *s.fill.at(s.receive.next) + Headroom
	wordAt(s.memory, guess).Load()
	wordAt(s.memory, guess+cacheLine).Load()
}

func (s *Socket) idle(held int) {
	if held >= recycleBatch {
		s.recycle()
	}
	if s.config.ZeroCopy {
		_ = s.wake(unix.SYS_RECVFROM)
	}
}

func (s *Socket) recycle() {
	if s.recycled == s.receive.next {
		return
	}
	for ; s.recycled != s.receive.next; s.recycled++ {
		s.fill.push(Addr(s.receive.at(s.recycled).Addr) &^ Addr(s.config.ChunkSize-1))
	}
	// In this order, the kernel never has a chunk without a receive entry to report it in.
	s.receive.release()
	s.fill.publish()
}
