package transport

import (
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/proto"
)

// maxPollsBehind is for how many polls a rank whose input never ends puts off what should follow it.
const maxPollsBehind = 256

// timeouts sends the acknowledgements and pings that fall due, on one timer for all lanes.
//
// A rank that has waited for a core finds many timeouts over, and their answers in its input. So it reads that
// before it concludes anything from silence.
type timeouts struct {
	loop    *progress.Loop
	timer   progress.Timer
	lanes   []*lane
	backoff proto.Backoff // as the timer was last set
	onStall func()

	behind      bool // the last poll found input
	pollsBehind int  // for which something has been put off
	afterInput  []deferred
}

type deferred struct {
	peer *Peer
	do   func()
}

func (s *timeouts) init(loop *progress.Loop) { s.loop, s.timer.Fire = loop, s.fire }

// watch makes sure that the lane's deadline is met. Deadlines that move later cost nothing here:
// fire finds out when the earlier one comes.
func (s *timeouts) watch(l *lane) {
	s.loop.AdvanceTimer(&s.timer, l.flow.Deadline(s.backoff))
	if !l.timed {
		l.timed = true
		s.lanes = append(s.lanes, l)
	}
}

func (s *timeouts) remove(p *Peer) {
	s.lanes = slices.DeleteFunc(s.lanes, func(l *lane) bool { return l.peer == p })
	s.afterInput = slices.DeleteFunc(s.afterInput, func(d deferred) bool { return d.peer == p })
}

// whenCaughtUp calls f once the rank has read what has arrived on all its links, unless p is dropped first.
func (s *timeouts) whenCaughtUp(p *Peer, f func()) {
	s.afterInput = append(s.afterInput, deferred{p, f})
	s.loop.AdvanceTimer(&s.timer, 0)
}

// echoed gives the lanes that have been backed off their turn.
func (s *timeouts) echoed() {
	if s.backoff.Active() {
		s.loop.AdvanceTimer(&s.timer, 0)
	}
}

func (s *timeouts) fire() {
	now, next := s.loop.Now(), proto.Never
	s.backoff = 0
	for _, l := range s.lanes {
		if l.flow.Unanswered() {
			s.backoff++
		}
	}
	if !s.behind || s.pollsBehind >= maxPollsBehind {
		s.catchUp(now)
	}
	s.lanes = slices.DeleteFunc(s.lanes, func(l *lane) bool {
		if l.flow.AckDue(now) {
			l.replyVia.sendFrame(l.flow.AppendAck(l.peer.transport.scratch[:0]))
		}
		deadline := l.flow.Deadline(s.backoff)
		next = min(next, deadline)
		l.timed = deadline != proto.Never
		return !l.timed
	})
	if len(s.afterInput) > 0 {
		next = now
	}
	if next <= now {
		s.pollsBehind++
	}
	s.loop.SetTimer(&s.timer, next)
}

// catchUp does what has waited for the end of the input.
func (s *timeouts) catchUp(now proto.Time) {
	for _, d := range s.afterInput {
		d.do()
	}
	s.afterInput, s.pollsBehind = nil, 0
	for _, l := range s.lanes {
		counted := l.flow.Unanswered()
		if !l.flow.PingDue(now, s.backoff) {
			continue
		}
		if !counted {
			s.backoff++
		}
		stalled := l.stalled(now) >= failoverAfter
		if stalled && s.onStall != nil {
			s.onStall()
		}
		l.ping(stalled)
	}
}

// stalled returns how long nothing has been acknowledged, once a ping has not helped either.
func (l *lane) stalled(now proto.Time) time.Duration {
	if l.flow.Timeouts() < 2 {
		return 0
	}
	return l.flow.Stalled(now)
}

// AskForAcks pings the lanes that have frames in flight, for a caller who waits for nothing else.
func (t *Transport) AskForAcks() {
	for _, l := range t.timeouts.lanes {
		if l.busy() {
			l.ping(false)
		}
	}
}

// Stall is a lane on which nothing that was sent has been acknowledged for some time.
type Stall struct {
	Rank int
	Link string
	Rail int
	For  time.Duration
}

// Stalls returns the lanes that have been stalled for at least so long. One that has failed over is not.
func (t *Transport) Stalls(atLeast time.Duration) (stalls []Stall) {
	now := t.loop.ReadClock()
	for _, l := range t.timeouts.lanes {
		if stalled := l.stalled(now); stalled >= atLeast && stalled > 0 {
			stalls = append(stalls, Stall{l.peer.rank, l.port.Name, l.rail(), stalled})
		}
	}
	return stalls
}

// OnStall has notify called again and again while Stalls may have something to return.
func (t *Transport) OnStall(notify func()) { t.timeouts.onStall = notify }
