package group

import "slices"

// Hosts says which host each of some ranks is on. Hosts count from zero, in the order of their first
// ranks. It takes no memory for each rank if they were dealt to the hosts in equal blocks, once or in turns.
type Hosts struct {
	count int
	block int
	table []int32 // nil if the blocks tell

	// These two are set by Including.
	ranks  int
	others func(rank int) int
}

// Place returns the Hosts of so many ranks, at least one, given any number that names each one's host.
func Place(ranks int, name func(rank int) int) Hosts {
	h, numbers := Hosts{table: make([]int32, ranks)}, map[int]int32{}
	for rank := range ranks {
		key := name(rank)
		host, known := numbers[key]
		if !known {
			host = int32(len(numbers))
			numbers[key] = host
		}
		h.table[rank] = host
	}
	h.count = len(numbers)
	regular := Hosts{count: h.count, block: max(slices.Index(h.table, 1), 1)}
	for rank, host := range h.table {
		if regular.Of(rank) != int(host) {
			return h
		}
	}
	return regular
}

// Including returns the Hosts of so many ranks, with an Of that asks others about any beyond. Hosts that have only
// such ranks are not in Count.
func (h Hosts) Including(ranks int, others func(rank int) int) Hosts {
	h.ranks, h.others = ranks, others
	return h
}

// Count returns the number of hosts.
func (h Hosts) Count() int { return h.count }

// Of returns a rank's host.
func (h Hosts) Of(rank int) int {
	if h.others != nil && rank >= h.ranks {
		return h.others(rank)
	}
	if h.table != nil {
		return int(h.table[rank])
	}
	return int(uint32(rank) / uint32(h.block) % uint32(h.count))
}

// First returns a host's first rank.
func (h Hosts) First(host int) int {
	if h.table != nil {
		return slices.Index(h.table, int32(host))
	}
	return host * h.block
}
