package core

import (
	"slices"

	"github.com/xmpi-go/xmpi/proto"
)

// Stage is how far a request has come. It passes each at most once and in this order, and may skip
// those in the middle.
type Stage uint8

const (
	// StagePosted means that the engine has taken the request.
	StagePosted Stage = iota + 1
	// StageMatched means that a receive has its message, or that a send has heard of its receive.
	StageMatched
	// StageTransferring means that the bytes are too many for one step, and have begun to move.
	StageTransferring
	// StageCompleted means that the request is done.
	StageCompleted
)

func (s Stage) String() string {
	return [...]string{"", "posted", "matched", "transfer", "complete"}[s]
}

// Operation is what a traced request does.
type Operation uint8

// The operations. Active messages carry windows and devices.
const (
	TraceSend Operation = iota + 1
	TraceRecv
	TraceRead
	TraceSendActive
	TraceRecvActive
)

func (o Operation) String() string {
	return [...]string{"", "send", "recv", "read", "active send", "active recv"}[o]
}

// TraceEvent says that a request has reached a stage.
type TraceEvent struct {
	// ID is the same in all events of a request. It wraps, and is never zero.
	ID        uint32
	Operation Operation
	Stage     Stage

	// Peer, a rank of the job, Tag and Size are what was asked for at StagePosted, and what was found
	// at StageMatched of a receive. Other events leave them, and Context, zero.
	Peer, Tag, Size int
	Context         uint64

	// Cancelled and Err are the outcome, at StageCompleted.
	Cancelled bool
	Err       error
}

// tracing is the engine's part of tracing.
type tracing struct {
	hooks       []*func(TraceEvent)
	lastTraceID uint32
}

// Trace has hook called for every stage of the requests posted from now on, until stop. It runs
// under the lock, and must not call the engine.
func (e *Engine) Trace(hook func(TraceEvent)) (stop func()) {
	e.hooks = append(e.hooks, &hook)
	return func() {
		e.hooks = slices.DeleteFunc(e.hooks, func(h *func(TraceEvent)) bool { return h == &hook })
	}
}

// The trace methods are inlined, so that with no hooks each costs one branch.

func (e *Engine) traceSend(r *Request, to int, envelope *proto.Envelope, size int) {
	if len(e.hooks) != 0 {
		e.emitSend(r, to, envelope, size)
	}
}

func (e *Engine) tracePosted(r *Request, operation Operation, peer int, context uint64, tag, size int) {
	if len(e.hooks) != 0 {
		e.emitPosted(r, operation, peer, context, tag, size)
	}
}

func (e *Engine) traceMatched(r *Request, from int, envelope *proto.Envelope, size int) {
	if len(e.hooks) != 0 {
		e.emitMatched(r, from, envelope, size)
	}
}

func (e *Engine) traceClaim(r *Request, m *Message, room int) {
	if len(e.hooks) != 0 {
		e.emitClaim(r, m, room)
	}
}

func (e *Engine) trace(r *Request, stage Stage) {
	if r.stage != 0 {
		e.emitBare(r, stage)
	}
}

//go:noinline
func (e *Engine) emitBare(r *Request, stage Stage) { e.emitStage(r, TraceEvent{Stage: stage}) }

func (e *Engine) emitSend(r *Request, to int, envelope *proto.Envelope, size int) {
	if envelope.Flags&proto.Active != 0 {
		e.emitPosted(r, TraceSendActive, to, envelope.Context, 0, size)
	} else {
		e.emitPosted(r, TraceSend, to, envelope.Context, int(envelope.Tag), size)
	}
}

func (e *Engine) emitPosted(r *Request, operation Operation, peer int, context uint64, tag, size int) {
	if r.stage != 0 { // by a caller further up
		return
	}
	e.lastTraceID = max(e.lastTraceID+1, 1)
	r.operation, r.traceID = operation, e.lastTraceID
	e.emitStage(r, TraceEvent{Stage: StagePosted, Peer: peer, Context: context, Tag: tag, Size: size})
}

func (e *Engine) emitMatched(r *Request, from int, envelope *proto.Envelope, size int) {
	event := TraceEvent{Stage: StageMatched, Peer: from, Context: envelope.Context, Tag: int(envelope.Tag), Size: size}
	if envelope.Flags&proto.Active != 0 { // its handler posts it and matches it at once
		event.Tag = 0
		e.emitPosted(r, TraceRecvActive, from, envelope.Context, 0, r.buffer.Size)
	}
	if r.stage != 0 {
		e.emitStage(r, event)
	}
}

func (e *Engine) emitClaim(r *Request, m *Message, room int) {
	a := e.arrivalOf(m)
	if a.Flags&proto.Active == 0 {
		e.emitPosted(r, TraceRecv, a.peer.rank, a.Context, int(a.Tag), room)
	}
	e.emitMatched(r, a.peer.rank, &a.Envelope, a.size)
}

func (e *Engine) emitStage(r *Request, event TraceEvent) {
	if event.Stage <= r.stage {
		return
	}
	event.ID, event.Operation = r.traceID, r.operation
	if r.stage = event.Stage; event.Stage == StageCompleted {
		event.Cancelled, event.Err, r.stage = r.Status.Cancelled, r.Status.Err, 0
	}
	for _, hook := range e.hooks {
		(*hook)(event)
	}
}
