package transport

import (
	"cmp"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/proto"
)

// When a path dies, the frames on it cannot be sent afresh on another lane: some may have arrived
// with only their acknowledgement lost. So they keep their lane and number, and travel through
// another lane's link. The receiver's duplicate check then holds as before.
//
// A stalled lane pings through every link, and a ping is answered through the link that it came by.
// The link that brings the answer works both ways, and the lane moves to it. Links are read in no
// order, so a ping or an echo that comes by another waits for what may have come by the lane's own.
//
// A link may also pass pings and lose data. Shorter frames or plain ones usually mend that. Where
// they do not, the lane moves on whatever the pings say.

const (
	// failoverAfter is how long a lane stalls before other links are tried. A peer that is merely
	// waiting for a core answers sooner.
	failoverAfter = 50 * time.Millisecond
	// failbackInterval is how often a lane that has moved tries its own link again.
	failbackInterval = 100 * time.Millisecond
	// quickFailbacks is how many tries come before that. On a lossy path, a slow peer is enough to move a lane.
	quickFailbacks = 4
	// maxRepairs is how often a link is probed for the sake of one frame before the lane leaves it.
	maxRepairs = 8
	// holdDown is how long the lane then stays away from its own link, which no ping can vouch for.
	holdDown = 10 * time.Second
)

// failover is what a lane knows of the link that its frames take.
type failover struct {
	pingedAt   proto.Time // of the first ping through that link since its last echo, or zero
	failback   failback
	heldUntil  proto.Time // the end of a holdDown
	repairedAt proto.Time
	repaired   *lane // whose link was then probed
	repairs    uint8 // of that link, since the oldest frame became so
	forced     uint8 // moves that no echo has led, which go round the links
}

// failback paces the tries of a link that was left.
type failback struct {
	triedAt proto.Time
	tries   uint8
}

// due reports whether to try now, and then counts the try.
func (f *failback) due(now proto.Time) bool {
	if f.tries == quickFailbacks && now.Sub(f.triedAt) < failbackInterval {
		return false
	}
	f.triedAt, f.tries = now, min(f.tries+1, quickFailbacks)
	return true
}

// down reports whether the lane should take no new frames: it lives on another's link, and that
// other can take them itself.
func (l *lane) down() bool { return l.via != l && l.via.via == l.via }

// ping is for a lane whose acknowledgements are overdue.
func (l *lane) ping(everyLink bool) {
	l.failover.pingedAt = cmp.Or(l.failover.pingedAt, l.peer.transport.loop.Now())
	for _, via := range l.peer.lanes {
		if via == l.via || everyLink {
			l.pingVia(via)
		}
	}
}

func (l *lane) pingVia(via *lane) {
	t := l.peer.transport
	via.sendFrame(l.flow.AppendPing(t.scratch[:0], t.loop.Now()))
}

// receivePing answers one that came through replyVia's link.
func (l *lane) receivePing(h *proto.Header) {
	if l.replyVia == l {
		l.echo(l, h)
		return
	}
	via, ping := l.replyVia, *h
	l.peer.transport.timeouts.whenCaughtUp(l.peer, func() { l.echo(via, &ping) })
}

func (l *lane) echo(via *lane, ping *proto.Header) {
	via.sendFrame(l.flow.AppendEcho(l.peer.transport.scratch[:0], ping))
}

// receiveEcho takes one that came through replyVia's link.
func (l *lane) receiveEcho() {
	via, timeouts := l.replyVia, &l.peer.transport.timeouts
	timeouts.echoed()
	if via == l.via {
		l.echoed(via)
		return
	}
	timeouts.whenCaughtUp(l.peer, func() { l.echoed(via) })
}

// echoed notes that a ping was answered through via's link.
func (l *lane) echoed(via *lane) {
	f, now := &l.failover, l.peer.transport.loop.Now()
	silent := f.pingedAt != 0 && now.Sub(f.pingedAt) >= failoverAfter/2 // and not just slower than via
	switch {
	case via == l.via:
		f.pingedAt = 0
		if l.flow.Blocked(now) >= failoverAfter && now.Sub(f.repairedAt) >= failoverAfter {
			l.repair(now)
		}
	case via == l && now >= f.heldUntil || silent:
		l.moveTo(via)
	}
}

func (l *lane) moveTo(via *lane) {
	l.via, l.failover.pingedAt, l.failover.failback, l.peer.degraded = via, 0, failback{}, true
}

// repair is for a link that passes pings, and not the lane's oldest frame. It counts answers and not
// time, which a stopped peer lets pass.
func (l *lane) repair(now proto.Time) {
	f, lanes := &l.failover, l.peer.lanes
	if f.repaired != l.via || l.flow.Blocked(now) < now.Sub(f.repairedAt) {
		f.repairs = 0
	}
	f.repaired, f.repairedAt = l.via, now
	if f.repairs < maxRepairs || len(lanes) == 1 {
		f.repairs++
		l.via.probeMTU()
		l.via.probeOffload()
		return
	}
	others := slices.DeleteFunc(slices.Clone(lanes), func(other *lane) bool { return other == l.via })
	l.moveTo(others[int(f.forced)%len(others)])
	f.forced++
	f.repairs, f.heldUntil = 0, now.Add(holdDown)
}

// recheckPaths tries for what the lanes have given up: their own links, their MTU and their offload. It
// runs only while there is traffic to gain from it.
func (p *Peer) recheckPaths() {
	now := p.transport.loop.Now()
	p.degraded = false
	for _, l := range p.lanes {
		f, moved, narrowed := &l.failover, l.via != l, l.mtu() < l.limits.Frame
		if moved && now >= f.heldUntil && f.failback.due(now) {
			l.pingVia(l)
		}
		if narrowed && now.Sub(l.search.probedAt) >= l.search.interval() {
			l.probeMTU()
		}
		if l.plain() && now.Sub(l.offload.probedAt) >= raiseInterval {
			l.probeOffload()
		}
		p.degraded = p.degraded || moved || narrowed || l.plain()
	}
}
