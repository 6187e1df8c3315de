package rndv

import (
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/slots"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// txStream is the writing end of the latest stream to a peer. The kernel may refer to what was written
// until the receiver has read it, which the message's FIN shows.
type txStream struct {
	pair    *streamPair
	stream  link.Stream // nil if it could not be dialled, or is closed
	slot    slots.User  // held with stream
	number  uint32
	served  uint32 // counts the stream's reads
	writes  pool.Queue[streamWrite]
	written int // of the oldest
}

type streamWrite struct {
	send *Send
	data []byte
}

func (s *txStream) receiveDial(r *proto.Record) {
	all, number, last := s.pair.all, uint32(r.Seq), r.Flags&proto.Last != 0
	if number < s.number {
		return
	}
	if last || number > s.number {
		s.close()
	}
	if !last && number > s.number {
		if !all.tx.Claim(&s.slot) {
			return // the number stays unused, for the next Dial
		}
		s.stream = all.dialer.Dial(s.pair.peer.wire.Rank(), number)
		if s.stream == nil {
			all.tx.Release(&s.slot)
		}
	}
	s.number = number
	if s.stream != nil {
		s.write(nil)
	}
}

// serve queues the bytes that a RecordStreamCTS asks for. A stream can say nothing else, so it is
// closed if there are none, or if the record has overtaken the one before it.
func (s *txStream) serve(r *proto.Record) bool {
	cts, ok := proto.ParseStreamCTS(r.Payload)
	if !ok || cts.Stream != s.number || s.stream == nil {
		return ok
	}
	send := s.pair.peer.requested(r, cts.Length)
	if send == nil {
		s.close()
		return true
	}
	buffer := s.pair.peer.buffer(send)
	if buffer.Layout != nil || cts.Ordinal != s.served {
		s.pair.peer.release(send, nil)
		s.close()
		return true
	}
	s.pair.peer.speculation.inTime = false // frames would hold up the stream for longer than they save
	s.served++
	s.writes.Push(streamWrite{send, buffer.Bytes()[r.Value:][:cts.Length]})
	s.pair.activate()
	return true
}

// poll writes some of the oldest part, and reports whether that changed anything.
func (s *txStream) poll() bool {
	if s.writes.Len() == 0 {
		return false
	}
	w := s.writes.Front()
	n := s.write(w.data[s.written:])
	if s.stream == nil {
		return true
	}
	s.written += n
	if s.written == len(w.data) {
		s.written = 0
		s.pair.peer.release(s.writes.Pop().send, nil)
	}
	return n > 0
}

func (s *txStream) write(data []byte) int {
	n, err := s.stream.Write(data)
	if err != nil {
		s.close()
	}
	return n
}

func (s *txStream) close() {
	if s.stream == nil {
		return
	}
	s.stream.Close()
	s.pair.all.tx.Release(&s.slot)
	for s.writes.Len() > 0 {
		s.pair.peer.release(s.writes.Pop().send, nil)
	}
	s.stream, s.served, s.written = nil, 0, 0
}
