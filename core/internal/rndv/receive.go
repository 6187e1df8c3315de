package rndv

import (
	"errors"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

// ErrPoisoned is the error of a receive whose sender could not produce the bytes.
var ErrPoisoned = errors.New("xmpi: the sender failed to pack the message")

// reader is a way to fetch the bytes of a message.
type reader interface {
	// read starts to fetch bytes [from, to) of a transfer, and calls advance as they are stored. It
	// reports false, with nothing started, if it cannot.
	read(t *transfer, from, to int) bool
}

// transfer is a matched message whose bytes are on their way. Each arrives exactly once, so counting
// tells when it is whole.
type transfer struct {
	peer    *Peer
	owner   any
	buffer  *datatype.Buffer
	message proto.Seq
	posted  proto.RecordFlags // proto.Posted, or zero
	get     bool
	paced   bool // it counts against the scheduler's budget
	timed   bool // for the peer's trial, from start
	start   proto.Time
	address uint64 // in the sender's memory, or zero

	size, asked, received int
	direct                int // those that do not come in frames
}

// RTS is what a receiver knows of an announced message.
type RTS struct {
	proto.Envelope
	// Fresh says that it has only just arrived. Speculated bytes then follow it.
	Fresh      bool
	Speculated int
	// Address is where a sender on this host has the bytes, or zero.
	Address uint64
}

// Receive fetches the first size bytes of a message. buffer stays in place until it is Finished.
// Schedule follows.
func (p *Peer) Receive(rts RTS, buffer *datatype.Buffer, size int, owner any) {
	r := p.rndv
	if size == 0 {
		p.wire.Control(proto.RecordFIN, 0, rts.Seq, 0, 0)
		r.client.Finished(owner)
		return
	}
	t := r.transfers.Get()
	t.peer, t.owner, t.buffer, t.size = p, owner, buffer, size
	t.message, t.get, t.address = rts.Seq, rts.Flags&proto.Get != 0, rts.Address
	if rts.Fresh && rts.Speculated < size {
		t.posted, t.asked = proto.Posted, rts.Speculated
	}
	if t.get && size >= p.thresholds.TrialFrom || r.singleCopy.onTrial(t) {
		t.timed, t.start = true, r.loop.ReadClock()
	}
	if t.get {
		p.countReceive(size)
	}
	p.transfers.Put(t.message, t)
	r.receiving++
	// A reliable link pushes back by itself, and one frame congests nothing.
	t.paced = !p.wire.Reliable() && size > p.wire.MaxShort()
	if t.paced {
		r.scheduler.add(t)
	} else {
		t.ask(size - t.asked)
	}
}

// ask has the next n bytes sent.
func (t *transfer) ask(n int) {
	from := t.asked
	t.asked += n
	for _, r := range t.peer.readers {
		if r.read(t, from, from+n) {
			return
		}
	}
}

func (t *transfer) fail(err error) { t.peer.rndv.client.Failed(t.owner, err) }

func (t *transfer) store(offset int, data []byte) {
	if err := t.buffer.Unpack(offset, data); err != nil {
		t.fail(err)
	}
}

// advance counts more bytes as dealt with.
func (t *transfer) advance(by load) {
	if t.paced {
		t.peer.rndv.scheduler.arrived(t.peer, by)
	}
	t.received += by.bytes
	if t.received < t.size {
		return
	}
	if t.get {
		t.peer.wire.Control(proto.RecordFIN, 0, t.message, 0, 0)
	}
	if t.timed {
		t.feedTrial()
	}
	t.finish()
}

func (t *transfer) feedTrial() {
	p := t.peer
	if direct, now := t.direct > t.size/2, p.rndv.loop.ReadClock(); t.address != 0 {
		p.pace.add(t.trial(), direct, t.size, now)
	} else {
		t.trial().add(direct, t.size, t.start, now)
	}
}

func (t *transfer) finish() {
	r := t.peer.rndv
	t.peer.transfers.Remove(t.message)
	r.receiving--
	r.client.Finished(t.owner)
	r.transfers.Put(t)
}

// frameReader has the bytes sent as records. It is the reader of last resort, and never refuses.
type frameReader struct{}

func (frameReader) read(t *transfer, from, to int) bool {
	if t.paced {
		t.peer.rndv.scheduler.count(t.peer, load{framed: to - from})
	}
	flags := t.posted
	if !t.get && to == t.size {
		flags |= proto.Last
	}
	cts := proto.CTS{Length: uint64(to - from)}
	cts.Put(t.peer.wire.Control(proto.RecordCTS, flags, t.message, uint64(from), proto.CTSSize))
	return true
}

func (p *Peer) receiveData(r *proto.Record) bool {
	t, n := p.transfers.Get(r.Seq), len(r.Payload)
	if r.Flags&proto.Speculative != 0 && (t == nil || t.posted == 0) {
		return true
	}
	if t == nil || n == 0 || n > t.asked-t.received || r.Value > uint64(t.asked-n) {
		return false
	}
	if r.Flags&proto.Poisoned != 0 {
		t.fail(ErrPoisoned)
	} else {
		t.store(int(r.Value), r.Payload)
	}
	t.advance(load{bytes: n, framed: n})
	return true
}
