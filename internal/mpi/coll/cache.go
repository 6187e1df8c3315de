package coll

import "context"

// Between ranks of one host, planning a barrier, or the allreduce or broadcast of a few numbers, takes as
// long as its messages do. So a communicator caches those plans. They work on memory of their own, and so
// suit any buffers and hold on to none.

// maxCached is the longest vector that is cheaper to copy in and out than to plan for.
const maxCached = 256

// planCache is a communicator's plans, by the size of their vector and their root.
type planCache struct {
	plans  [8]cachedPlan
	oldest int
}

type cachedPlan struct {
	schedule *Schedule
	vector   []byte
	root     int
}

// CachesPlan reports whether RunCached takes a vector of some size. It needs no lock.
func (c *Comm) CachesPlan(size int, r Reduction) bool {
	return size > 0 && size <= maxCached && c.remote == nil && !r.user
}

// RunCached plans and runs a Bcast from a root. From NullRank it is an Allreduce, or with no data a Barrier.
// Other ranks may do any of them by themselves.
func (c *Comm) RunCached(ctx context.Context, data, result []byte, r Reduction, root int) error {
	plan := c.cachedPlan(len(data), root)
	s, vector := plan.schedule, plan.vector
	if root == NullRank || root == c.local.me {
		copy(vector, data)
	}
	s.reduction = r
	err := s.run(ctx)
	if err == nil && root != c.local.me { // whose memory may be read-only
		copy(result, vector)
	}
	return err
}

func (c *Comm) cachedPlan(size, root int) *cachedPlan {
	if c.cache == nil {
		c.cache = new(planCache)
	}
	r := c.cache
	for i := range r.plans {
		if plan := &r.plans[i]; len(plan.vector) == size && plan.root == root && plan.schedule != nil && plan.schedule.idle() {
			return plan
		}
	}
	plan := &r.plans[r.oldest]
	r.oldest = (r.oldest + 1) % len(r.plans)
	if plan.schedule != nil && plan.schedule.idle() {
		plan.schedule.recycle()
	}
	s := c.Plan()
	vector := s.scratch(size)
	switch {
	case size == 0:
		s.Barrier()
	case root != NullRank:
		s.CheckSizes()
		s.Bcast(vector, root)
	default:
		s.CheckSizes()
		s.agreeOn(size)
		s.allreduceShort(vector, vector)
	}
	s.commit()
	s.reusable, s.next = true, len(s.steps)
	*plan = cachedPlan{s, vector.Bytes(), root}
	return plan
}

// idle is false only where goroutines call collectives of one communicator at the same time.
func (s *Schedule) idle() bool { return s.next == len(s.steps) }
