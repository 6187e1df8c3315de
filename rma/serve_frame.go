package rma

import (
	"bytes"

	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/proto"
)

// The engine answers the request frames that the BPF program passes up or never sees. This file is
// the twin of bpf/serve.h.

// earlyRequest waits for this rank to finish a fence.
type earlyRequest struct {
	header  proto.Header
	request proto.Request
	body    []byte
}

// serveRequest takes a request frame, and reports false if it is malformed.
func (r *responder) serveRequest(h *proto.Header, request *proto.Request, body []byte) bool {
	w := r.window
	if proto.HeaderSize+len(body) > proto.MaxRequestFrame || !w.own.accepts(body[proto.RequestSize:]) {
		return false
	}
	if !w.own.control.reached(request.Fences) {
		if r.early == nil || h.Seq.Since(r.early.header.Seq) >= 0 {
			r.early = &earlyRequest{*h, *request, bytes.Clone(body)}
		}
		return true
	}
	frame := append(w.service.frame[:proto.HeaderSize], body...)
	if w.own.doOnce(r.findReceipt(), h.Seq, frame[stepsAt:]) {
		if !hasResults(frame[stepsAt:]) {
			frame = frame[:stepsAt]
		}
		w.engine.RequestFrames().Reply(h, frame)
	}
	return true
}

func (r *responder) serveEarlyRequest() {
	if early := r.early; early != nil {
		r.early = nil
		r.serveRequest(&early.header, &early.request, early.body)
	}
}

// accepts checks all steps before any is done.
func (p *part) accepts(steps []byte) bool {
	var s proto.Step
	for kept := 0; len(steps) > 0; {
		var ok bool
		if _, steps, ok = s.Parse(steps); !ok || !s.Valid(len(p.memory)) {
			return false
		}
		kept += s.Kept()
		if kept > proto.MaxKept {
			return false
		}
	}
	return true
}

// doOnce does the steps of the origin's next frame, or recalls those of its last, and puts the
// results in place. It reports false for an older frame, and for one that is being done elsewhere.
func (p *part) doOnce(r *receipt, seq proto.Seq, steps []byte) bool {
	owner := r.state.Load() >> ownerShift << ownerShift
	done := owner | uint64(seq)<<1
	fresh := r.state.CompareAndSwap(owner|uint64(seq-1)<<1, done|1)
	if !fresh && r.state.Load() != done {
		return false
	}
	var s proto.Step
	for kept := r.results[:]; len(steps) > 0; kept = kept[s.Kept():] {
		var data []byte
		data, steps, _ = s.Parse(steps)
		if fresh || s.Code == proto.StepGet {
			p.do(&s, data)
		}
		for i := range s.Kept() {
			if fresh {
				kept[i] = le.Uint64(data[8*i:])
			} else {
				le.PutUint64(data[8*i:], kept[i])
			}
		}
	}
	if fresh {
		r.state.Store(done)
	}
	return true
}

func (p *part) do(s *proto.Step, data []byte) {
	if s.Code == proto.StepLock {
		entered, left := p.control.lockStep(int(s.Offset), le.Uint64(data), le.Uint64(data[8:]))
		le.AppendUint64(le.AppendUint64(data[:0], entered), left)
		return
	}
	onesided.ExecuteStep(s, p.memory, data, p.shared)
}
