package bootstrap

import (
	"fmt"
	"slices"
	"sync"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/stall"
	"github.com/xmpi-go/xmpi/internal/link"
)

// departures turns what the launcher says of job ranks into this process's numbers.
type departures struct {
	mutex  sync.Mutex
	worlds []jobWorld         // the job's others that the rank has met
	failed []agent.FailedRank // of all the job's others, since the rank may be meeting them just now
}

type jobWorld struct {
	link.World
	firstInJob int
}

func (w jobWorld) number(jobRank int) (rank int, ok bool) {
	return w.First + jobRank - w.firstInJob, uint(jobRank-w.firstInJob) < uint(w.Size)
}

// followWorlds has the launcher's news of the members taken up.
func (w *Worlds) followWorlds(self *Member, members []Member) {
	d := &w.departures
	d.mutex.Lock()
	for i, m := range members {
		if !firstOfWorld(members, i) || m.Job != self.Job || m.World == self.World {
			continue
		}
		if world := (jobWorld{w.job.World(m.World), m.JobRank - m.Rank}); !slices.Contains(d.worlds, world) {
			d.worlds = append(d.worlds, world)
		}
	}
	failed := d.failed
	d.mutex.Unlock()
	for _, f := range failed {
		w.otherRankGone(f)
	}
}

// jobRankGone takes the launcher's news.
func (w *Worlds) jobRankGone(f agent.FailedRank) {
	if rank := f.Rank - w.job.First; uint(rank) < uint(w.job.Size) {
		w.engines.Fail(rank, f.Reason)
		w.otherJobs.announce(news{Failed: &agent.FailedRank{Rank: rank, Reason: f.Reason}})
		return
	}
	if !f.Finalized {
		w.departures.mutex.Lock()
		w.departures.failed = append(w.departures.failed, f)
		w.departures.mutex.Unlock()
	}
	w.otherRankGone(f)
}

func (w *Worlds) otherRankGone(f agent.FailedRank) {
	w.departures.mutex.Lock()
	worlds := w.departures.worlds
	w.departures.mutex.Unlock()
	for _, world := range worlds {
		if rank, ok := world.number(f.Rank); ok {
			w.depart(rank, f)
		}
	}
}

// depart ends all dealings with a rank of another world, if there are any.
func (w *Worlds) depart(rank int, how agent.FailedRank) {
	if p := w.peers.get(rank); p.Size == 0 || p.gone {
		return
	}
	if how.Finalized {
		w.engines.Forget(rank)
	} else {
		w.engines.Fail(rank, how.Reason)
	}
	w.engine.Lock()
	defer w.engine.Unlock()
	if !w.peers.leave(rank) {
		return
	}
	delete(w.crowded, rank)
	core.WorldsOf(w.engine).SetOversubscribed(w.job.Oversubscribed || len(w.crowded) > 0)
	if w.memory != nil {
		for _, l := range w.memory.remove(rank) {
			_ = core.WorldsOf(w.engine).RemoveLink(l) // It holds nothing that could be lost.
		}
	}
}

// jobRankOf reports false for a rank of another job.
func (w *Worlds) jobRankOf(rank int) (int, bool) {
	if rank < w.job.Size {
		return w.job.First + rank, true
	}
	p := w.peers.get(rank)
	return p.JobRank, p.Size > 0 && p.Job == w.self.Job
}

// stalled returns the lanes that the job's own detector can judge, by job rank. Nobody can tell whether a rank of
// another job is stopped or cut off, so silence alone fails it.
func (w *Worlds) stalled(lanes []stall.Lane, timeout stall.Timeout) (inJob []stall.Lane) {
	for _, lane := range lanes {
		if jobRank, ok := w.jobRankOf(lane.Rank); ok {
			lane.Rank = jobRank
			inJob = append(inJob, lane)
		} else if lane.For >= timeout.Limit() {
			reason := fmt.Sprintf("it is of another job, and has not answered (%s) for %v (--peer-timeout)", lane, timeout.Limit())
			w.depart(lane.Rank, agent.FailedRank{Reason: reason})
		}
	}
	return inJob
}
