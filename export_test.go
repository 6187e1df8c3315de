package xmpi

import "github.com/xmpi-go/xmpi/internal/simjob"

// SimulatedWorld is Init for a simulated rank.
func SimulatedWorld(rank simjob.Rank) *Comm {
	return newSession(rank.Engine, rank.Node.Network.Hosts()).world()
}

// UnclaimedError returns what Finalize would say of freed requests.
func (s *Session) UnclaimedError() error { return s.unclaimedError() }
