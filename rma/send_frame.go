package rma

import (
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	stepsAt = proto.HeaderSize + proto.RequestSize
	// maxBacklog is about four frames. One frame is outstanding at a time, so a longer burst is
	// quicker as messages.
	maxBacklog = 6000
)

// step returns the operation as a step, whose code is zero if it cannot be one.
func (o *operation) step() proto.Step {
	switch {
	case !o.passive || o.Type != nil:
		return proto.Step{}
	case o.Kind == kindLock:
		return proto.Step{Code: proto.StepLock, Fetch: true, Offset: uint64(o.Offset)}
	}
	return o.Step()
}

// footprint is about what the operation takes of a frame.
func (o *operation) footprint() int { return proto.StepSize + min(o.Size, proto.MaxRequestFrame) }

func (p *peer) suitsBPF(o *operation) bool {
	if p.slot == segment.Unserved || !o.passive || p.unconfirmed || p.awaitingReply.Len() > 0 || p.backlog > maxBacklog {
		return false
	}
	if p.exchange == nil {
		p.exchange = p.window.engine.RequestFrames().NewExchange(p.jobRank)
		if p.exchange == nil {
			p.slot = segment.Unserved
			return false
		}
		p.place = p.window.place(p.rank)
	}
	s, room := o.step(), cap(p.exchange.Frame())
	return s.Code != 0 && s.Length < room && stepsAt+s.Size() <= room
}

// pollIfBacklogged looks for replies while a long burst waits for one.
func (p *peer) pollIfBacklogged() error {
	if p.backlog > maxBacklog && p.awaitingReply.Len() > 0 {
		return p.window.engine.Progress()
	}
	return nil
}

// sendRequestFrame sends as much of the queue as suits one frame. The first operation of a burst
// leaves at once, and those that come while it is outstanding share the next frame.
func (p *peer) sendRequestFrame() {
	w, x := p.window, p.exchange
	frame := x.Frame()[:stepsAt]
	for kept, gets := 0, p.issued.Len() > 0; p.waiting.Len() > 0; {
		o := p.waiting.Front()
		s := o.step()
		// Gets must be under the lock: an earlier one may still be reading, and a duplicate does its own again.
		gets = gets || s.Code == proto.StepGet
		if gets && s.Code == proto.StepLock {
			break
		}
		kept += s.Kept()
		if s.Code == 0 || kept > proto.MaxKept || s.Length > cap(frame) || len(frame)+s.Size() > cap(frame) {
			break
		}
		longer, data := s.Append(frame)
		o.err = p.popWaiting().fill(data)
		if o.err == nil {
			frame = longer
			o.pending++
			p.awaitingReply.Push(o)
		}
	}
	if len(frame) == stepsAt {
		return
	}
	r := proto.Request{Window: w.key, Segment: uint16(p.slot), Part: uint16(p.place), Origin: uint32(w.rank), Fences: w.fences}
	r.Put(frame[proto.HeaderSize:])
	x.Send(frame)
}

// fill writes a step's operands.
func (o *operation) fill(data []byte) error {
	switch o.Kind {
	case kindLock:
		le.PutUint64(data, o.words[0])
		le.PutUint64(data[8:], o.words[1])
		o.Result, o.Size = datatype.Of(o.words[:]), lockDataSize
	case onesided.CompareAndSwap:
		le.PutUint64(data[8:], o.Compare)
	}
	return datatype.Copy(datatype.Of(data), o.Origin)
}

// receiveReplyFrame takes a reply frame, and reports false if it is malformed.
func (p *peer) receiveReplyFrame(h *proto.Header, steps []byte) bool {
	w, x := p.window, p.exchange
	if x == nil || !x.Awaits(h) {
		return true
	}
	asked := x.Frame()[stepsAt:]
	if len(steps) != len(asked) && (len(steps) > 0 || hasResults(asked)) {
		return false
	}
	x.Finish()
	if served := uint64(p.awaitingReply.Len()); h.Flags&proto.FlagKernel != 0 {
		w.service.counts.bpf += served
	} else {
		w.service.counts.engine += served
	}
	for at := 0; p.awaitingReply.Len() > 0; {
		var s proto.Step
		_, _, _ = s.Parse(asked[at:]) // sendRequestFrame wrote it
		o := p.awaitingReply.Pop()
		o.pending--
		if s.Fetch {
			o.fail(o.Result.Unpack(0, steps[at+proto.StepSize:][:o.Size]))
		}
		at += s.Size()
	}
	p.fencesSeen = w.fences
	p.advance()
	return true
}

// hasResults reports whether the reply to valid steps repeats them.
func hasResults(steps []byte) bool {
	for s := new(proto.Step); len(steps) > 0; {
		_, steps, _ = s.Parse(steps)
		if s.Code == proto.StepGet || s.Kept() > 0 {
			return true
		}
	}
	return false
}
