package rndv

import (
	"math/bits"
	"time"

	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/slots"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	// readTimeout is how long a stream may bring nothing that was asked for. Frames recover from
	// loss far sooner than TCP's timeout does.
	readTimeout = 50 * time.Millisecond
	// dialTimeout is how long a stream may take to arrive. It lets TCP repeat a SYN once.
	dialTimeout = 2 * time.Second
	// promptDials go with the first CTSs, since the sender carries on connecting only when it gets one.
	// After those, the CTSs between two Dials double.
	promptDials = 8
	// After a stream has failed, the next waits for a backoff that doubles from one to the other.
	minBackoff, maxBackoff = 100 * time.Millisecond, time.Minute
	// bounceSize stays in the cache.
	bounceSize = 64 << 10
)

// rxStream is the reader on a peer's streams, which it numbers from one.
type rxStream struct {
	pair    *streamPair
	stream  link.Stream // nil until number has been accepted
	slot    slots.User  // held from the first Dial for number
	number  uint32
	missed  uint32 // counts the reads that found it not accepted
	asked   uint32 // counts the stream's reads
	reads   pool.Queue[*streamRead]
	timeout progress.Timer

	backoff time.Duration
	dialAt  proto.Time // of the first Dial for number; before that, when the backoff ends
}

// streamRead is the bytes of a transfer that are still to come on the stream.
type streamRead struct {
	transfer *transfer
	from, to int
}

func (t *transfer) wantsStream() bool {
	return t.get && t.paced && (t.size >= t.peer.thresholds.TCPFrom || t.timed && t.trial().direct)
}

// takesStream reports whether the transfer's next bytes are sure to be asked for on a stream.
func (t *transfer) takesStream() bool { return t.wantsStream() && t.peer.stream.rx.stream != nil }

func (s *rxStream) read(t *transfer, from, to int) bool {
	p := t.peer
	if !t.wantsStream() || !s.open() {
		return false
	}
	t.direct += to - from
	cts := proto.StreamCTS{Length: uint64(to - from), Stream: s.number, Ordinal: s.asked}
	cts.Put(p.wire.Control(proto.RecordStreamCTS, 0, t.message, uint64(from), proto.StreamCTSSize))
	s.asked++
	r := s.pair.all.reads.Get()
	*r = streamRead{t, from, to}
	s.reads.Push(r)
	s.pair.activate()
	return true
}

// open reports whether there is a stream. If not, it takes a step towards one.
func (s *rxStream) open() bool {
	all, wire := s.pair.all, s.pair.peer.wire
	if s.stream == nil && s.slot.Holds() {
		s.stream = all.dialer.Accept(wire.Rank(), s.number)
		if s.stream == nil && all.loop.Since(s.dialAt) > dialTimeout {
			s.giveUp(s.dialAt.Add(dialTimeout))
		}
	}
	if s.stream != nil {
		return true
	}
	if !s.slot.Holds() {
		if all.loop.Now() < s.dialAt || !all.rx.Claim(&s.slot) {
			return false
		}
		s.number, s.missed, s.dialAt = s.number+1, 0, all.loop.Now()
	}
	s.missed++
	if s.missed <= promptDials || bits.OnesCount32(s.missed) == 1 {
		wire.Control(proto.RecordDial, 0, proto.Seq(s.number), 0, 0)
	}
	return false
}

// poll reads for the oldest part, and reports whether that changed anything.
func (s *rxStream) poll() bool {
	if s.reads.Len() == 0 {
		return false
	}
	all, r := s.pair.all, s.reads.Front()
	n, err := s.receive(r)
	switch {
	case err != nil:
		s.close()
		return true
	case n == 0:
		if !s.timeout.Armed() {
			all.loop.SetTimer(&s.timeout, all.loop.ReadClock().Add(readTimeout))
		}
		return false
	}
	s.timeout.Stop()
	t := r.transfer
	r.from += n
	if r.from == r.to {
		all.reads.Put(s.reads.Pop())
	}
	t.advance(load{bytes: n})
	return true
}

func (s *rxStream) receive(r *streamRead) (int, error) {
	t, all := r.transfer, s.pair.all
	if t.buffer.Layout == nil {
		return s.stream.Read(t.buffer.Bytes()[r.from:r.to])
	}
	if all.bounce == nil {
		all.bounce = make([]byte, bounceSize)
	}
	n, err := s.stream.Read(all.bounce[:min(r.to-r.from, bounceSize)])
	if n > 0 {
		t.store(r.from, all.bounce[:n])
	}
	return n, err
}

// close gives up the stream, and asks for what it did not bring.
func (s *rxStream) close() {
	all := s.pair.all
	s.timeout.Stop()
	if s.stream != nil && all.loop.Since(s.dialAt) > maxBackoff { // it has served well
		s.backoff = 0
	}
	s.giveUp(all.loop.Now())
	for s.reads.Len() > 0 {
		r := s.reads.Pop()
		r.transfer.direct -= r.to - r.from
		frameReader{}.read(r.transfer, r.from, r.to)
		all.reads.Put(r)
	}
}

// giveUp ends the stream at both ends, whether it has arrived or not. The backoff counts from when it failed.
func (s *rxStream) giveUp(failed proto.Time) {
	s.release()
	s.pair.peer.wire.Control(proto.RecordDial, proto.Last, proto.Seq(s.number), 0, 0)
	s.backoff = min(max(2*s.backoff, minBackoff), maxBackoff)
	s.dialAt = failed.Add(s.backoff)
}

// release frees the slot and the socket, which the dialer may have accepted unasked.
func (s *rxStream) release() {
	all := s.pair.all
	if s.stream == nil && s.slot.Holds() {
		s.stream = all.dialer.Accept(s.pair.peer.wire.Rank(), s.number)
	}
	if s.stream != nil {
		s.stream.Close()
	}
	all.rx.Release(&s.slot)
	s.stream, s.asked = nil, 0
}
