package rma

import (
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// Service is what the windows of one engine share.
type Service struct {
	engine   *core.Engine
	hosts    group.Hosts
	segments segment.Source

	// The engine's lock guards the rest.
	windows map[uint64]*Window // those that take request frames, by key
	counts  counts
	// A kindTarget keeps its reservation until its last fragment, so the two cannot share a budget.
	dataBudget, typeBudget budget

	bytes      pool.Bytes
	operations pool.Of[operation]
	inbound    pool.Of[inbound]
	replies    pool.Of[outboundReply]
	conditions pool.Of[retiredUpTo]

	header [core.MaxHeader]byte
	frame  [proto.MaxRequestFrame]byte
}

// The counters of the operations that a rank sent over a link, by who served them. Each step of
// locking is one.
const (
	BPFCounter    = "one-sided served by BPF"
	EngineCounter = "one-sided served by the engine"
)

type counts struct{ bpf, engine uint64 }

// NewService prepares an engine for windows. The caller does not hold its lock.
func NewService(engine *core.Engine, hosts group.Hosts, segments segment.Source) *Service {
	s := &Service{engine: engine, hosts: hosts, segments: segments, windows: map[uint64]*Window{}}
	s.dataBudget.init(engine)
	s.typeBudget.init(engine)
	engine.Lock()
	defer engine.Unlock()
	engine.RequestFrames().Handle(s.receiveFrame)
	return s
}

// Count sets the counters of --stats, once there is something to say. The caller holds the engine's
// lock.
func (s *Service) Count(counters map[string]uint64) {
	if s.counts != (counts{}) {
		counters[BPFCounter], counters[EngineCounter] = s.counts.bpf, s.counts.engine
	}
}

func (s *Service) receiveFrame(h *proto.Header, body []byte) bool {
	var r proto.Request
	if !r.Parse(body) {
		return false
	}
	w := s.windows[r.Window]
	if w == nil || w.failure != nil {
		return true // a duplicate that has outlived its window
	}
	rank := w.group.Member(int(h.Source))
	switch {
	case rank < 0:
		return false
	case h.Kind == proto.FrameReply:
		return w.peer(rank).receiveReplyFrame(h, body[proto.RequestSize:])
	default:
		return h.Kind == proto.FrameRequest && uint32(rank) == r.Origin && w.peer(rank).responder.serveRequest(h, &r, body)
	}
}
