package core

import (
	"time"

	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	// drought is how long a conduit may bring nothing that was asked for. Datagrams recover from
	// loss far sooner than TCP's timeout does.
	drought = 50 * time.Millisecond
	// After a conduit has failed, the next waits for a rest that doubles from one to the other.
	minRest, maxRest = 100 * time.Millisecond, time.Minute
	// stageSize stays in the cache.
	stageSize = 64 << 10
)

// intake is the reading end of a peer's conduits, which it numbers from one.
type intake struct {
	conduit link.Conduit // nil until number has been accepted
	number  uint32
	drawn   uint32 // counts the conduit's draws
	draws   pool.Queue[*draw]
	dryAt   proto.Time // when the drought will be too long

	rest     time.Duration
	inviteAt proto.Time // when the rest ends
}

// draw is the bytes of a transfer that are still to come by conduit.
type draw struct {
	in       *inbound
	from, to int
}

// draw asks for a part of a transfer by conduit. If it reports false, the caller is to read it.
func (e *Engine) draw(in *inbound, from, to int) bool {
	c := in.peer.plumbing
	if c == nil || !in.metered || in.size < in.peer.draw || !e.openIntake(c) {
		return false
	}
	t := &c.intake
	request := proto.Draw{Read: proto.Read{Key: in.key, Length: uint64(to - from)}, Conduit: t.number, Ordinal: t.drawn}
	request.Put(e.control(in.peer, proto.RecordDraw, in.readFlags(), in.seq, uint64(in.base+from), proto.DrawSize))
	if t.drawn++; t.draws.Len() == 0 {
		t.dryAt = proto.Never // the clock may be stale
	}
	d := e.draws.Get()
	*d = draw{in, from, to}
	t.draws.Push(d)
	e.startFlow(c)
	return true
}

// openIntake reports whether there is a conduit. If not, it takes a step towards one.
func (e *Engine) openIntake(c *plumbing) bool {
	t := &c.intake
	switch {
	case t.conduit != nil:
		return true
	case e.now < t.inviteAt, t.number == 0 && e.intakes == maxConduits:
		return false
	case t.number == 0:
		t.number, t.inviteAt = 1, e.now
		e.intakes++
	}
	if t.conduit = e.plumber.Accept(c.peer.rank, t.number); t.conduit != nil {
		return true
	}
	if e.now.Sub(t.inviteAt) > maxRest { // it is lost, and a writer dials each number once
		t.number, t.inviteAt = t.number+1, e.now
	}
	e.control(c.peer, proto.RecordConduit, 0, proto.Seq(t.number), 0, 0)
	return false
}

// takeIn reads for the oldest draw, and reports whether that changed anything.
func (e *Engine) takeIn(c *plumbing) bool {
	t := &c.intake
	if t.draws.Len() == 0 {
		return false
	}
	d := t.draws.Front()
	n, err := e.readDraw(t.conduit, d)
	switch {
	case err != nil, n == 0 && e.now >= t.dryAt:
		e.hangUp(c)
		return true
	case n == 0:
		if t.dryAt == proto.Never {
			e.now = e.host.Now()
			t.dryAt = e.now.Add(drought)
		}
		return false
	}
	in := d.in
	if d.from, t.dryAt = d.from+n, proto.Never; d.from == d.to {
		if e.draws.Put(t.draws.Pop()); in.way == byReadingRegion {
			e.control(c.peer, proto.RecordConduit, 0, proto.Seq(t.number), uint64(t.drawn-uint32(t.draws.Len())), 0)
		}
	}
	e.advance(in, n)
	return true
}

func (e *Engine) readDraw(conduit link.Conduit, d *draw) (int, error) {
	r := d.in.request
	if r.buffer.Layout == nil && !d.in.aliased {
		return conduit.Read(r.buffer.Bytes()[d.from:d.to])
	}
	if e.stage == nil {
		e.stage = make([]byte, stageSize+datatype.Page)
	}
	at := (r.buffer.Phase() + d.from + datatype.Page/2) % datatype.Page // as far from aliased as can be
	piece := e.stage[at:][:min(d.to-d.from, stageSize)]
	n, err := conduit.Read(piece)
	r.store(d.from, piece[:n])
	return n, err
}

// aliased reports whether a copy between two places in their pages is slow. On one machine the kernel
// copies straight from the writer's pages, by an instruction that is ten times slower on AMD's Zen
// where its target lies just ahead of its source.
func aliased(from, to int) bool {
	ahead := (to - from + datatype.Page) % datatype.Page
	return ahead > 0 && ahead < 32
}

// hangUp gives up a conduit, and reads what it did not bring.
func (e *Engine) hangUp(c *plumbing) {
	t := &c.intake
	t.conduit.Close()
	e.control(c.peer, proto.RecordConduit, proto.Last, proto.Seq(t.number), 0, 0)
	for t.draws.Len() > 0 {
		d := t.draws.Pop()
		e.read(d.in, d.from, d.to)
		e.draws.Put(d)
	}
	if e.now.Sub(t.inviteAt) > maxRest { // it has served well
		t.rest = 0
	}
	t.rest = min(max(2*t.rest, minRest), maxRest)
	t.conduit, t.number, t.drawn, t.inviteAt = nil, t.number+1, 0, e.now.Add(t.rest)
}
