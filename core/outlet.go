package core

import (
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// outlet is the writing end of a peer's latest conduit.
type outlet struct {
	conduit link.Conduit // nil if it could not be dialled, or is closed
	number  uint32
	drawn   uint32 // counts the conduit's draws
	answers pool.Queue[answer]
	written int // of the oldest answer

	// lent has the regions that the conduit refers to, until the reader says that it is past them.
	// An offer needs no such entry, since it waits for the reader's last grant.
	lent pool.Queue[loan]
}

// answer is what a draw asked for.
type answer struct {
	source pinned
	data   []byte
}

type loan struct {
	region  *Region
	ordinal uint32
}

// hearReader acts on a RecordConduit.
func (e *Engine) hearReader(p *peer, r *proto.Record) {
	if p.plumbing == nil {
		return
	}
	o, number, last := &p.plumbing.outlet, uint32(r.Seq), r.Flags&proto.Last != 0
	if number < o.number {
		return
	}
	if last || number > o.number {
		e.closeOutlet(o)
		e.endLoans(o, nil)
	}
	for o.lent.Len() > 0 && proto.Seq(r.Value).Since(proto.Seq(o.lent.Front().ordinal)) > 0 {
		e.endLoan(o)
	}
	if !last && number > o.number && e.outlets < maxConduits {
		if o.conduit = e.plumber.Dial(p.rank, number); o.conduit != nil {
			e.outlets++
		}
	}
	if o.number = number; o.conduit != nil {
		e.write(o, nil)
	}
}

// serveDraw queues the answer to a draw. A conduit can say nothing else, so it is closed if there is
// no answer, or none yet to the draw before.
func (e *Engine) serveDraw(p *peer, r *proto.Record) bool {
	draw, ok := proto.ParseDraw(r.Payload)
	if !ok || p.plumbing == nil {
		return false
	}
	o := &p.plumbing.outlet
	if draw.Conduit != o.number || o.conduit == nil {
		return true
	}
	source, buffer, _ := e.resolveRead(p, r, draw.Read)
	if source == nil || buffer.Layout != nil || draw.Ordinal != o.drawn {
		e.closeOutlet(o)
		return true
	}
	source.pin()
	e.lend(o, source)
	o.drawn++
	o.answers.Push(answer{source, buffer.Bytes()[r.Value:][:draw.Length]})
	e.startFlow(p.plumbing)
	return true
}

// pour writes some of the oldest answer, and reports whether that changed anything.
func (e *Engine) pour(o *outlet) bool {
	if o.answers.Len() == 0 {
		return false
	}
	a := o.answers.Front()
	n := e.write(o, a.data[o.written:])
	if o.conduit == nil {
		return true
	}
	if o.written += n; o.written == len(a.data) {
		o.written = 0
		o.answers.Pop().source.unpin(e)
	}
	return n > 0
}

func (e *Engine) write(o *outlet, data []byte) int {
	n, err := o.conduit.Write(data)
	if err != nil {
		e.closeOutlet(o)
	}
	return n
}

// lend notes that the conduit's next draw refers to some memory.
func (e *Engine) lend(o *outlet, source pinned) {
	switch source := source.(type) {
	case *Region:
		source.Pin()
		o.lent.Push(loan{source, o.drawn})
		e.loans++
	case *outbound:
		if !source.drawn {
			source.drawn = true
			e.loans++
		}
	}
}

func (e *Engine) endLoan(o *outlet) *Region {
	region := o.lent.Pop().region
	region.Unpin()
	e.loans--
	return region
}

// endLoans is for a reader that has closed its end, or failed.
func (e *Engine) endLoans(o *outlet, f *Failure) {
	for o.lent.Len() > 0 {
		if region := e.endLoan(o); f != nil {
			region.cutShort = f
		}
	}
}

func (e *Engine) closeOutlet(o *outlet) {
	if o.conduit == nil {
		return
	}
	o.conduit.Close()
	e.outlets--
	for o.answers.Len() > 0 {
		o.answers.Pop().source.unpin(e)
	}
	o.conduit, o.drawn, o.written = nil, 0, 0
}
