package rma

import (
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	stepsAt = proto.HeaderSize + proto.RequestSize
	// maxBacklog is about four frames. One frame is outstanding at a time, so a longer burst is
	// quicker as messages.
	maxBacklog = 6000
	// suspicion is how long a request goes unanswered before it tries the other lanes in turn, and
	// revival how long later ones stay on the lane that answered.
	suspicion, revival = 50 * time.Millisecond, time.Second
)

// exchange is the origin's end of the request frames to one target. The first operation of a burst
// leaves at once, and those that come while it is outstanding share the next frame.
type exchange struct {
	proto.Exchange
	frame       []byte // its capacity is the room on the way; none if no link answers
	outstanding bool
	alarm       core.Alarm
	detour      int
	detourEnds  time.Duration
}

// step returns the operation as a step, whose code is zero if it cannot be one.
func (o *operation) step() proto.Step {
	s := proto.Step{Fetch: o.Kind.fetches(), Length: o.size, Offset: uint64(o.offset)}
	switch {
	case !o.passive || o.Type != nil || o.Kind == PutNotify:
	case o.Kind == Put:
		s.Code = proto.StepPut
	case o.Kind == Get:
		s.Code = proto.StepGet
	case o.Kind == lockStep:
		s.Code = proto.StepLock
	case !isWord(o.element) || o.size != o.element.Size() || o.offset&(o.size-1) != 0:
	case o.Kind == CompareAndSwap:
		s.Code = proto.StepCompareAndSwap
	default:
		s.Code = proto.StepCode(max(slices.Index(stepOps[:], o.Reduce), 0))
	}
	return s
}

// footprint is about what the operation takes of a frame.
func (o *operation) footprint() int { return proto.StepSize + min(o.size, proto.MaxRequestFrame) }

func (p *peer) suitsKernel(o *operation) bool {
	if !p.served || !o.passive || p.dirty || p.unanswered.Len() > 0 || p.backlog > maxBacklog {
		return false
	}
	if p.exchange == nil {
		p.exchange = &exchange{frame: make([]byte, 0, p.window.engine.DatagramRoom(p.jobRank))}
		p.exchange.alarm.Ring = p.repeat
	}
	s := o.step()
	return s.Code != 0 && s.Length < cap(p.exchange.frame) && stepsAt+s.Size() <= cap(p.exchange.frame)
}

// keepUp looks for replies while a long burst waits for one.
func (p *peer) keepUp() error {
	if p.backlog > maxBacklog && p.unanswered.Len() > 0 {
		return p.window.engine.Progress()
	}
	return nil
}

// request sends as much of the queue as suits one frame.
func (p *peer) request() {
	w, x := p.window, p.exchange
	frame := x.frame[:stepsAt]
	for kept, gets := 0, p.issued.Len() > 0; p.waiting.Len() > 0; {
		o := p.waiting.Front()
		s := o.step()
		// Gets must be under the lock: an earlier one may still be reading, and a duplicate does its own again.
		if gets = gets || s.Code == proto.StepGet; gets && s.Code == proto.StepLock {
			break
		}
		if kept += s.Kept(); s.Code == 0 || kept > proto.MaxKept || s.Length > cap(frame) || len(frame)+s.Size() > cap(frame) {
			break
		}
		longer, data := s.Append(frame)
		if o.err = p.take().fill(data); o.err == nil {
			frame = longer
			o.pending++
			p.unanswered.Push(o)
		}
	}
	if len(frame) == stepsAt {
		return
	}
	r := proto.Request{Window: w.key, Segment: p.segment, Part: p.index, Origin: uint32(w.rank), Fences: w.fences}
	r.Put(frame[proto.HeaderSize:])
	x.Seq++
	x.frame, x.outstanding = frame, true
	w.engine.SendRequest(p.jobRank, x.Seq, frame, x.detour)
	now := w.engine.Now()
	if now >= x.detourEnds {
		x.detour = 0
	}
	w.engine.SetAlarm(&x.alarm, time.Duration(x.Sent(proto.Time(now))))
}

// fill writes a step's operands.
func (o *operation) fill(data []byte) error {
	switch o.Kind {
	case lockStep:
		le.PutUint64(data, o.words[0])
		le.PutUint64(data[8:], o.words[1])
		o.Result, o.size = datatype.Of(o.words[:]), 16
	case CompareAndSwap:
		le.PutUint64(data[8:], o.Value)
	}
	return pack(o.Origin, data[:o.Origin.Size])
}

func (p *peer) repeat() {
	e, x := p.window.engine, p.exchange
	now := e.Now()
	if x.Waited(proto.Time(now)) >= suspicion {
		x.detour, x.detourEnds = x.detour+1, now+revival
	}
	e.SendRequest(p.jobRank, x.Seq, x.frame, x.detour)
	e.SetAlarm(&x.alarm, time.Duration(x.Repeated(proto.Time(now))))
}

// answered takes a reply frame, and reports false if it is malformed.
func (p *peer) answered(h *proto.Header, steps []byte) bool {
	w, x := p.window, p.exchange
	if x == nil || !x.outstanding || h.Seq != x.Seq {
		return true
	}
	asked := x.frame[stepsAt:]
	if len(steps) != len(asked) && (len(steps) > 0 || hasResults(asked)) {
		return false
	}
	if x.alarm.Stop(); x.WantsSample() {
		x.Sample(proto.Time(w.engine.Now()))
	}
	if served := uint64(p.unanswered.Len()); h.Flags&proto.FlagKernel != 0 {
		w.site.counts.kernel += served
	} else {
		w.site.counts.core += served
	}
	for at := 0; p.unanswered.Len() > 0; {
		var s proto.Step
		_, _, _ = s.Parse(asked[at:]) // request wrote it
		o := p.unanswered.Pop()
		if o.pending--; s.Fetch {
			o.fail(o.Result.Unpack(0, steps[at+proto.StepSize:][:o.size]))
		}
		at += s.Size()
	}
	x.outstanding, p.fencesSeen = false, w.fences
	p.pump()
	return true
}

// hasResults reports whether the reply to valid steps repeats them.
func hasResults(steps []byte) bool {
	for s := new(proto.Step); len(steps) > 0; {
		if _, steps, _ = s.Parse(steps); s.Code == proto.StepGet || s.Kept() > 0 {
			return true
		}
	}
	return false
}
