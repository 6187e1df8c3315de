package transport

import (
	"cmp"
	"slices"

	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/proto"
)

// A request that a BPF program may answer travels outside its lane's flow, in which the program
// cannot take part. It is repeated until its reply comes, and its target filters duplicates. It goes
// wherever its lane has moved. But a link may lose the program's replies and nothing else, so a request
// that is overdue goes through every link, and later ones take a detour through the one that answered.

// detour is where a peer's requests go while those through their lane get no reply.
type detour struct {
	sought   bool  // requests have gone through other links, and none has been answered through the lane's since
	via      *lane // nil until one of those answers
	failback failback
}

// requestLane returns the lane on which the peer's host may answer, or nil. Its programs know one world's key.
func (p *Peer) requestLane() *lane {
	if p.rank >= p.transport.id.Size {
		return nil
	}
	if i := slices.IndexFunc(p.lanes, func(l *lane) bool { return l.port.Answers }); i >= 0 {
		return p.lanes[i]
	}
	return nil
}

// replied notes the link that a reply came by, while a detour is sought.
func (p *Peer) replied(by *port) {
	if by == p.requestLane().via.port {
		p.detour = detour{}
	} else if p.detour.via == nil {
		p.detour.via = p.laneOn(by)
	}
}

// RequestHandler takes a FrameRequest or FrameReply of this job, and reports false if it is malformed.
type RequestHandler func(h *proto.Header, body []byte) bool

// HandleRequests sets the one handler for such frames.
func (t *Transport) HandleRequests(handler RequestHandler) { t.requestHandler = handler }

// Reply fills in the header of a FrameReply, and sends it on the link of its request.
func (t *Transport) Reply(request *proto.Header, frame []byte) {
	p, err := t.Peer(int(request.Source))
	if err != nil || p.Reliable() {
		return
	}
	for _, l := range p.lanes {
		if l.port.Lane == request.Lane {
			l.sendUnnumbered(proto.FrameReply, request.Seq, frame)
		}
	}
}

func (l *lane) sendUnnumbered(kind proto.FrameKind, seq proto.Seq, frame []byte) {
	h := l.header(kind, seq)
	h.Put(frame)
	l.sendFrame(frame)
}

// Exchange sends requests to one peer, one at a time.
type Exchange struct {
	timing      proto.Exchange
	lane        *lane
	frame       []byte
	outstanding bool
	timer       progress.Timer
}

// NewExchange returns nil unless the peer's host may answer requests without the peer.
func (p *Peer) NewExchange() *Exchange {
	l := p.requestLane()
	if l == nil {
		return nil
	}
	x := &Exchange{lane: l, frame: make([]byte, 0, min(p.smallFrame, proto.MaxRequestFrame))}
	x.timer.Fire = x.timedOut
	return x
}

// Frame returns the last request. Its capacity is the room for the next, which is built in its place.
func (x *Exchange) Frame() []byte { return x.frame }

// Outstanding reports whether the last request waits for its reply.
func (x *Exchange) Outstanding() bool { return x.outstanding }

// Send fills in the header of the next request, and sends it at once.
func (x *Exchange) Send(frame []byte) {
	p := x.lane.peer
	x.timing.Seq++
	x.frame, x.outstanding = frame, true
	if len(p.lanes) == 0 {
		return
	}
	via, loop := x.lane.via, p.transport.loop
	if d := &p.detour; d.via != nil && !d.failback.due(loop.Now()) { // the repeat of a try takes the detour
		via = d.via
	}
	via.sendUnnumbered(proto.FrameRequest, x.timing.Seq, frame)
	loop.SetTimer(&x.timer, x.timing.Sent(loop.ReadClock()))
	if p.degraded {
		p.recheckPaths()
	}
}

// timedOut looks for the reply in the rank's input first.
func (x *Exchange) timedOut() {
	timeouts, seq := &x.lane.peer.transport.timeouts, x.timing.Seq
	if !timeouts.behind {
		x.repeat()
		return
	}
	timeouts.whenCaughtUp(x.lane.peer, func() {
		if x.outstanding && x.timing.Seq == seq {
			x.repeat()
		}
	})
}

func (x *Exchange) repeat() {
	l, p, t := x.lane, x.lane.peer, x.lane.peer.transport
	if len(p.lanes) == 0 {
		return
	}
	now := t.loop.ReadClock()
	overdue := x.timing.Waited(now) >= failoverAfter
	if overdue {
		p.detour.sought, p.detour.via = true, nil
		// An empty frame lets the lane find out what is wrong with its path, and move or report it.
		if l.openFlow().Idle() {
			l.transmit(t.newBatch(proto.HeaderSize, proto.HeaderSize), true)
		}
		l.via.probeMTU()
	}
	for _, via := range p.lanes {
		if overdue || via == cmp.Or(p.detour.via, l.via) {
			via.sendUnnumbered(proto.FrameRequest, x.timing.Seq, x.frame)
		}
	}
	t.loop.SetTimer(&x.timer, x.timing.Repeated(now, t.timeouts.backoff))
}

// Awaits reports whether a reply is the first to the outstanding request.
func (x *Exchange) Awaits(reply *proto.Header) bool {
	return x.outstanding && reply.Seq == x.timing.Seq
}

// Finish stops repeating the request.
func (x *Exchange) Finish() {
	if x.outstanding && x.timing.WantsSample() {
		x.timing.Sample(x.lane.peer.transport.loop.ReadClock())
	}
	x.outstanding = false
	x.timer.Stop()
}
