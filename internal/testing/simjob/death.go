package simjob

import (
	"time"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/proto"
)

// KillReason is the reason in the Failure of a rank that DieAfter killed.
const KillReason = "killed by the simulation"

// maxNoticeDelay bounds how long a rank takes to hear of a death. Each hears at a time of its own.
const maxNoticeDelay = 2 * time.Millisecond

// DieAfter kills this rank when so much virtual time has passed, whatever it is doing then, unless
// the job is over. The others are told as a launcher would tell them.
func (r Rank) DieAfter(delay time.Duration) {
	network := r.Node.Network
	network.After(delay, func() {
		if r.job.Done() || r.Node.Dead() {
			return
		}
		r.Node.Kill()
		r.job.finish(r.Node.Rank)
		for _, h := range r.job.hosts {
			network.After(network.Random(maxNoticeDelay), func() {
				h.notices = append(h.notices, r.Node.Rank)
				h.Wake()
			})
		}
	})
}

// host is a node that tells its engine of deaths whenever the engine has waited.
type host struct {
	*sim.Node
	engine  *core.Engine
	notices []int
	numbers numbering // nil in a job of one world
}

// Yield is called with the engine's lock, and Sleep without.
func (h *host) Yield() {
	h.Node.Yield()
	h.tell()
}

func (h *host) Sleep(deadline proto.Time) {
	h.Node.Sleep(deadline)
	if len(h.notices) > 0 {
		h.engine.Lock()
		defer h.engine.Unlock()
		h.tell()
	}
}

func (h *host) tell() {
	notices := h.notices
	h.notices = nil
	for _, rank := range notices {
		if h.numbers != nil {
			rank = h.numbers[rank]
		}
		h.engine.Fail(rank, KillReason)
	}
}
