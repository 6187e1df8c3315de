package rndv

import (
	"time"

	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	// readTimeout is how long a stream may bring nothing that was asked for. Frames recover from
	// loss far sooner than TCP's timeout does.
	readTimeout = 50 * time.Millisecond
	// After a stream has failed, the next waits for a backoff that doubles from one to the other.
	minBackoff, maxBackoff = 100 * time.Millisecond, time.Minute
	// bounceSize stays in the cache.
	bounceSize = 64 << 10
)

// rxStream is the reader on a peer's streams, which it numbers from one.
type rxStream struct {
	pair    *streamPair
	stream  link.Stream // nil until number has been accepted
	number  uint32
	asked   uint32 // counts the stream's reads
	reads   pool.Queue[*streamRead]
	timeout progress.Timer

	backoff time.Duration
	dialAt  proto.Time // when the backoff ends
}

// streamRead is the bytes of a transfer that are still to come on the stream.
type streamRead struct {
	transfer *transfer
	from, to int
}

func (t *transfer) wantsStream() bool {
	return t.get && t.paced && (t.size >= t.peer.thresholds.TCPFrom || t.timed && t.peer.trial.byStream)
}

// takesStream reports whether the transfer's next bytes are sure to be asked for on a stream.
func (t *transfer) takesStream() bool { return t.wantsStream() && t.peer.stream.rx.stream != nil }

func (s *rxStream) read(t *transfer, from, to int) bool {
	p := t.peer
	if !t.wantsStream() || !s.open() {
		return false
	}
	t.streamed += to - from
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
	switch now := all.loop.Now(); {
	case s.stream != nil:
		return true
	case now < s.dialAt, s.number == 0 && all.rx == maxStreams:
		return false
	case s.number == 0:
		s.number, s.dialAt = 1, now
		all.rx++
	}
	s.stream = all.dialer.Accept(wire.Rank(), s.number)
	if s.stream != nil {
		return true
	}
	if all.loop.Since(s.dialAt) > maxBackoff { // it is lost, and a sender dials each number once
		s.number, s.dialAt = s.number+1, all.loop.Now()
	}
	wire.Control(proto.RecordDial, 0, proto.Seq(s.number), 0, 0)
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
	s.stream.Close()
	s.pair.peer.wire.Control(proto.RecordDial, proto.Last, proto.Seq(s.number), 0, 0)
	for s.reads.Len() > 0 {
		r := s.reads.Pop()
		r.transfer.streamed -= r.to - r.from
		frameReader{}.read(r.transfer, r.from, r.to)
		all.reads.Put(r)
	}
	if all.loop.Since(s.dialAt) > maxBackoff { // it has served well
		s.backoff = 0
	}
	s.backoff = min(max(2*s.backoff, minBackoff), maxBackoff)
	s.stream, s.number, s.asked, s.dialAt = nil, s.number+1, 0, all.loop.Now().Add(s.backoff)
}
