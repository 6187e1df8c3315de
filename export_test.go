package xmpi

import (
	"github.com/xmpi-go/xmpi/internal/coll"
	"github.com/xmpi-go/xmpi/internal/simjob"
)

// SimulatedWorld is Init for a simulated rank.
func SimulatedWorld(rank simjob.Rank) *Comm {
	return newSession(&coll.Place{Engine: rank.Engine, Hosts: rank.Node.Network.Hosts()}).world()
}

// UnclaimedError returns what Finalize would say of freed requests.
func (s *Session) UnclaimedError() error { return s.unclaimedError() }

// Sibling is NewSession for a simulated rank.
func (s *Session) Sibling() *Session { return newSession(s.place) }
