package core

import (
	"github.com/xmpi-go/xmpi/core/internal/match"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// matcher holds the receives that wait for a message, and the messages that wait for a receive.
type matcher struct {
	engine     *Engine
	posted     match.Posted[Request]
	unexpected match.Unexpected[Message]
	revoked    map[uint64]bool // by context, without Internal
	// cancellable has the kept messages whose senders wait. It is nil until one is first cancelled,
	// so that programs which cancel no send do not pay for it.
	cancellable map[messageID]*Message

	messages    pool.Of[Message]
	bodies      pool.Of[body]
	recordLists recordLists
	forgotten   map[int]*peer // what is left of those, for the messages that arrived whole
}

// Message has arrived before its receive. An RTS is no more than this.
type Message struct {
	entry   match.Entry[Message]
	seq     proto.Seq
	flags   proto.RecordFlags
	rts     bool
	size    int
	address uint64
	body    *body
}

// body is the payload of an unexpected message.
type body struct {
	header, data []byte   // from the pool
	arriving     bool     // records are still to come
	claimant     *Request // the receive that waits for them
}

func (m *Message) arriving() bool { return m.body != nil && m.body.arriving }

// awaited reports whether the sender waits to hear that the message is matched.
func (m *Message) awaited() bool { return m.rts || m.flags&proto.Synchronous != 0 }

// Status returns the message's source, tag and size.
func (m *Message) Status() Status {
	key := m.entry.Key()
	return Status{Source: key.Source(), Tag: key.Tag(), Size: m.size}
}

// activeHeader returns that of an active message. It is valid until the message is received.
func (m *Message) activeHeader() []byte {
	if m.body == nil {
		return nil
	}
	return m.body.header
}

func (m *Message) envelope() proto.Envelope {
	key := m.entry.Key()
	return proto.Envelope{Context: key.Context(), Seq: m.seq, Tag: int32(key.Tag()), Flags: m.flags}
}

// keep copies an arrival that nobody takes yet.
func (s *matcher) keep(a *arrival) *Message {
	m, bytes := s.messages.Get(), &s.engine.bytes
	m.seq, m.flags, m.rts, m.size, m.address = a.Seq, a.Flags, a.rts, a.size, a.address
	m.entry.SetKey(match.NewKey(a.Context, a.peer.rank, int(a.Tag)))
	eager := !a.rts && a.size > 0
	if eager || len(a.header) > 0 {
		m.body = s.bodies.Get()
		m.body.header = bytes.Clone(a.header)
	}
	if eager {
		a.peer.keptPayloads++
		m.body.data = bytes.Get(a.size)
		m.body.arriving = copy(m.body.data, a.data) < a.size
		if m.body.arriving {
			a.peer.expectRest(a).message = m
		}
	}
	return m
}

func (s *matcher) addUnexpected(a *arrival) {
	m := s.keep(a)
	if s.engine.Revoked(a.Context) {
		s.discard(m, proto.Poisoned)
		return
	}
	s.unexpected.Add(&m.entry, m)
	s.noteCancellable(m)
}

// sender returns the peer that a kept message came from, failed or not.
func (s *matcher) sender(m *Message) *peer {
	rank := m.entry.Key().Source()
	if p := s.engine.peers.Get(rank); p != nil {
		return p
	}
	if f := s.engine.Failure(rank); f != nil && f.peer != nil {
		return f.peer
	}
	return s.forgotten[rank]
}

func (s *matcher) arrivalOf(m *Message, from *peer) arrival {
	a := arrival{Envelope: m.envelope(), peer: from, size: m.size, rts: m.rts, address: m.address}
	if m.body != nil {
		a.header, a.data = m.body.header, m.body.data
	}
	return a
}

// deliver gives a kept message to its receive, now or when its last record is in.
func (s *matcher) deliver(m *Message, from *peer, r *Request) {
	e := s.engine
	if (m.arriving() || m.rts) && e.peers.Get(from.rank) != from {
		r.Status.Source = from.rank
		e.requests.finish(r, WorldsOf(e).whyGone(from.rank))
		return
	}
	if m.arriving() {
		e.tracer.reached(r, StageTransferring)
		m.body.claimant = r
		return
	}
	a := s.arrivalOf(m, from)
	a.accept(r)
	s.free(m, from)
}

// discard drops a message that is in no queue. If its sender waits for a match, the flags tell it
// why there is none: Poisoned for a revoked context.
func (s *matcher) discard(m *Message, why proto.RecordFlags) {
	p := s.sender(m)
	if m.arriving() {
		r := s.engine.NewRequest()
		r.Start()
		s.deliver(m, p, r)
		s.engine.Recycle(r)
		return
	}
	if !m.rts {
		p.returnCredit(creditCost(m.flags, m.size))
	}
	if m.awaited() {
		p.wire.Control(proto.RecordCancelled, why, m.seq, 0, 0)
	}
	s.free(m, p)
}

func (s *matcher) free(m *Message, from *peer) {
	if s.cancellable != nil && m.awaited() {
		delete(s.cancellable, m.id())
	}
	if m.body != nil {
		s.engine.bytes.Put(m.body.header)
		if m.body.data != nil {
			s.engine.bytes.Put(m.body.data)
			from.keptPayloads--
		}
		s.bodies.Put(m.body)
	}
	s.messages.Put(m)
	if from.borrower != nil {
		from.writeOffLoan()
	}
}

// failPosted ends the unmatched receives for which why returns an error.
func (s *matcher) failPosted(why func(*Request) error) {
	for _, r := range s.posted.All() {
		if err := why(r); err != nil {
			s.posted.Remove(&r.node)
			s.engine.requests.finish(r, err)
		}
	}
}
