package xmpi

import (
	"errors"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/group"
)

// Session is an instance of xmpi, which owns communicators and their requests.
type Session struct {
	engine *core.Engine
	hosts  []int // for each rank of the job, the number of its host

	// The engine's lock guards the rest.
	batch      []Request // allocated together, and handed out one by one
	used       int
	sent       *Request // stands for every send that completed at once
	sendBuffer *sendBuffer
	unclaimed  []error // of freed requests
}

// maxUnclaimed bounds Session.unclaimed.
const maxUnclaimed = 16

func newSession(engine *core.Engine, hosts []int) *Session {
	s := &Session{engine: engine, hosts: hosts}
	s.sent = &Request{session: s}
	return s
}

// worldContext is the context of Init's communicator.
const worldContext = 2

func (s *Session) world() *Comm {
	everyone := group.First(s.engine.Size())
	return &Comm{session: s, engine: s.engine, context: worldContext, local: everyone, peers: everyone, rank: s.engine.Rank()}
}

// keepError holds the error of an operation that nobody waits for, until Finalize.
func (s *Session) keepError(err error) {
	if err != nil && len(s.unclaimed) < maxUnclaimed {
		s.unclaimed = append(s.unclaimed, err)
	}
}

func (s *Session) unclaimedError() error {
	s.engine.Lock()
	defer s.engine.Unlock()
	return errors.Join(s.unclaimed...)
}
