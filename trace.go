package xmpi

import "github.com/xmpi-go/xmpi/core"

// TraceEvent says that a request has reached a stage. Its ranks are those of the whole job, and a
// Context with core.Internal set is the library's own traffic, such as a collective's messages.
type TraceEvent = core.TraceEvent

// The values of TraceEvent.Stage.
const (
	StagePosted       = core.StagePosted
	StageMatched      = core.StageMatched
	StageTransferring = core.StageTransferring
	StageCompleted    = core.StageCompleted
)

// Trace calls hook as each request that this process posts from now on reaches a stage, until stop
// returns. Calls come one at a time and hold up all communication: hook must be quick, and must
// call neither xmpi nor stop.
func (s *Session) Trace(hook func(TraceEvent)) (stop func()) {
	s.engine.Lock()
	defer s.engine.Unlock()
	unhook := s.engine.Trace(hook)
	return func() {
		s.engine.Lock()
		defer s.engine.Unlock()
		unhook()
	}
}
