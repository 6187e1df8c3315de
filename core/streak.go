package core

import (
	"time"

	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

// A blocking call sends at once, since its caller may compute next. But a loop that does nothing but
// send is bound by the cost of frames, so a long enough streak of such calls becomes a burst. By then
// the loop has taken about as long as its last message can wait for the helper.
const (
	streakGap    = 10 * time.Microsecond // from one call's return to the next one's
	streakLength = 64
	// maxStaged is the longest message that gains more by sharing a train than a copy costs.
	maxStaged = 8 << 10
)

type streak struct {
	calls       int
	returnedAt  proto.Time
	transmitted bool // a frame has left for the network since then
}

// stageInStreak lets a queued send complete at once, so that its caller goes on to the next.
func (e *Engine) stageInStreak(op *outbound) {
	p, r := op.peer, op.request
	if e.streak.calls < streakLength || op.buffer.Size > maxStaged || op.buffer.Layout != nil || p.reliable() || p.backlog >= p.fullTrain {
		return
	}
	op.staged = e.bytes.Clone(op.buffer.Bytes())
	op.buffer, op.request = datatype.Of(op.staged), e.Unheeded()
	op.request.Start()
	e.Complete(r)
}

// Return is the Flush that ends a blocking call. It may leave a burst open.
func (e *Engine) Return() {
	s := &e.streak
	if !s.transmitted && len(e.active) == 0 {
		e.Flush()
		return
	}
	// A pause costs in proportion, so that an interrupt does not end the streak.
	now := e.host.Now()
	calls := min(max(s.calls+1-2*int(now.Sub(s.returnedAt)/streakGap), 0), 2*streakLength)
	if calls < streakLength {
		e.Flush()
	}
	*s = streak{calls: calls, returnedAt: now}
}
