package coll

import (
	"slices"

	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// layout is how a communicator's ranks lie on hosts. Hosts count from zero, in the order of their
// first ranks, who lead them.
type layout struct {
	hostOf group.Hosts
	// These two are groups for their small size, and hold no ranks of the job.
	order     *group.Group // the ranks, host by host
	starts    *group.Group // where each host starts in order, and last where they end
	crossings int          // ranks that are on another host than the rank before
	widest    int          // the most ranks on a host

	levels  []level          // of this rank's host
	columns [maxStripes]team // made on first use

	host    team // the ranks of this rank's host
	leaders team // me is this rank's host, whether it leads or not
	across  team // if uniform: from each host, the rank in the same position as this one

	nested  bool // there are several hosts, and one has several ranks
	uniform bool // all hosts have the same number of ranks
	blocked bool // each host's ranks are consecutive
}

// hosts returns the layout, which is worked out on first use.
func (c *Comm) hosts() *layout {
	if c.layout.order == nil {
		c.layout.compute(c.local, c.runtime.Hosts)
		c.layout.levels = levelsOf(c.layout.host, c.runtime.Engine.Memory())
	}
	return c.layout
}

func (l *layout) compute(all team, jobHosts group.Hosts) {
	l.hostOf = group.Place(all.Size(), func(rank int) int { return jobHosts.Of(all.JobRank(rank)) })
	hosts := l.hostOf.Count()
	ends := make([]int, hosts)
	for rank := range all.Size() {
		ends[l.hostOf.Of(rank)]++
		if rank > 0 && l.hostOf.Of(rank) != l.hostOf.Of(rank-1) {
			l.crossings++
		}
	}
	l.widest = slices.Max(ends)
	l.nested, l.uniform, l.blocked = hosts > 1 && l.widest > 1, l.widest*hosts == all.Size(), l.crossings == hosts-1

	for host := 1; host < hosts; host++ {
		ends[host] += ends[host-1]
	}
	l.starts, l.order = group.Of(append([]int{0}, ends...)), group.First(all.Size())
	if !l.blocked {
		order := l.order.JobRanks()
		slices.SortStableFunc(order, func(a, b int) int { return l.hostOf.Of(a) - l.hostOf.Of(b) })
		l.order = group.Of(order)
	}

	mine := l.hostOf.Of(all.me)
	neighbours := group.Generate(l.sizeOf(mine), func(i int) int { return all.JobRank(l.rankAt(mine, i)) })
	l.host, l.leaders = team{neighbours, neighbours.Member(all.JobRank(all.me))}, l.column(all, 0)
	if l.uniform && l.nested {
		l.across = l.column(all, l.host.me)
	}
}

// column returns, from each host, the rank in some position; on a smaller host, counting round.
func (l *layout) column(all team, position int) team {
	if position < maxStripes && l.columns[position].Group != nil {
		return l.columns[position]
	}
	ranks := group.Generate(l.hostOf.Count(), func(host int) int {
		return all.JobRank(l.rankAt(host, position))
	})
	column := team{ranks, l.hostOf.Of(all.me)}
	if position < maxStripes {
		l.columns[position] = column
	}
	return column
}

func (l *layout) start(host int) int { return l.starts.JobRank(host) }

func (l *layout) sizeOf(host int) int { return l.start(host+1) - l.start(host) }

// rankAt returns the rank in some position on a host, counting round.
func (l *layout) rankAt(host, position int) int {
	return l.order.JobRank(l.start(host) + position%l.sizeOf(host))
}

// byHost reports whether a reduction may combine within each host first, and gains by it.
func (l *layout) byHost(r Reduction) bool { return l.nested && (l.blocked || !r.ordered()) }

func (l *layout) oneHost() bool { return l.leaders.Size() == 1 }
