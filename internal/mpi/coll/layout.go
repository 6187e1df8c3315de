package coll

import "github.com/xmpi-go/xmpi/internal/mpi/group"

// layout is how a communicator's ranks lie on hosts. Hosts count from zero, in the order of their
// first ranks, who lead them.
type layout struct {
	hostOf    []int32 // for each rank
	order     []int32 // the ranks, host by host
	starts    []int   // where each host starts in order, and last where they end
	crossings int     // ranks that are on another host than the rank before
	widest    int     // the most ranks on a host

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
	if c.layout.hostOf == nil {
		c.layout.compute(c.local, c.runtime.Hosts)
		c.layout.levels = levelsOf(c.layout.host, c.runtime.Engine.Memory())
	}
	return c.layout
}

func (l *layout) compute(all team, jobHosts []int) {
	numbers := map[int]int{}
	var members [][]int
	l.hostOf = make([]int32, all.Size())
	for rank := range l.hostOf {
		jobHost := jobHosts[all.JobRank(rank)]
		host, known := numbers[jobHost]
		if !known {
			host, numbers[jobHost] = len(members), len(members)
			members = append(members, nil)
		}
		l.hostOf[rank], members[host] = int32(host), append(members[host], rank)
		if rank > 0 && l.hostOf[rank] != l.hostOf[rank-1] {
			l.crossings++
		}
	}

	l.uniform, l.blocked, l.starts = true, true, []int{0}
	for _, ranks := range members {
		for _, rank := range ranks {
			l.blocked = l.blocked && rank == len(l.order)
			l.order = append(l.order, int32(rank))
		}
		l.uniform = l.uniform && len(ranks) == len(members[0])
		l.starts, l.widest = append(l.starts, len(l.order)), max(l.widest, len(ranks))
	}
	l.nested = len(members) > 1 && len(members) < all.Size()

	mine := int(l.hostOf[all.me])
	neighbours := group.Generate(len(members[mine]), func(i int) int { return all.JobRank(members[mine][i]) })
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
	ranks := group.Generate(len(l.starts)-1, func(host int) int {
		return all.JobRank(int(l.order[l.starts[host]+position%(l.starts[host+1]-l.starts[host])]))
	})
	column := team{ranks, int(l.hostOf[all.me])}
	if position < maxStripes {
		l.columns[position] = column
	}
	return column
}

// byHost reports whether a reduction may combine within each host first, and gains by it.
func (l *layout) byHost(r Reduction) bool { return l.nested && (l.blocked || !r.ordered()) }

func (l *layout) oneHost() bool { return l.leaders.Size() == 1 }
