package main

import (
	"fmt"
	"slices"
	"strings"
)

const largest = 16 << 20

// point is one case at one size.
type point struct {
	Case  string
	Bytes int
}

// argument returns what asks either benchmark program for the point.
func (p point) argument() string {
	if p.Case == "tail" { // It takes thousands of samples anyway, so there is nothing to calibrate.
		return fmt.Sprintf("%s:%d:1", p.Case, p.Bytes)
	}
	return p.String()
}

func (p point) String() string { return fmt.Sprintf("%s:%d", p.Case, p.Bytes) }

// network is all that a peer's results depend on.
type network struct{ hosts, ranks, mtu int }

// layout is one way to run a job, and what is measured on it.
type layout struct {
	name string
	network
	link   string // for xmpi-run
	points []point
}

// powers returns the powers of two from the smallest up.
func powers(smallest int) (sizes []int) {
	for size := smallest; size <= largest; size *= 2 {
		sizes = append(sizes, size)
	}
	return sizes
}

// allSizes returns the powers of two, with an odd size halfway between each and the next.
func allSizes() []int {
	sizes := powers(1)
	for _, above := range powers(4) {
		sizes = append(sizes, above*3/4|1)
	}
	return slices.Sorted(slices.Values(sizes))
}

func cross(cases string, sizes ...int) (points []point) {
	for name := range strings.FieldsSeq(cases) {
		for _, size := range sizes {
			points = append(points, point{name, size})
		}
	}
	return points
}

func collectives(sizes ...int) []point {
	return append(cross("barrier", 0), cross(`bcast gather gatherv scatter scatterv allgather allgatherv alltoall alltoallv
		neighbor_alltoall reduce allreduce reduce_scatter scan exscan`, sizes...)...)
}

// The peers take many seconds for an access to more records than these.
var files = append(cross("array_write array_read", 256<<10, 16<<20), cross("records_write records_read", 8<<10, 256<<10)...)

func layouts() []layout {
	const messages = "pingpong stream bistream"
	everything := slices.Concat(
		cross(messages, allSizes()...),
		cross("anysource unposted put get fence accumulate accumulate_int", 8, 1<<10, 64<<10, 1<<20),
		cross("vector", 256, 4<<10, 64<<10, 1<<20),
		cross("halo", 2<<10, 12_000, 100_000, 1<<20),
		cross("backlog fetch_add fetch_add_busy tail", 8),
		collectives(8, 1<<10, 32<<10, 1<<20),
		cross("threads", 8, 16<<10),
	)
	oversubscribed := append(collectives(8, 1<<10, 256<<10), cross("halo", 12_000, 100_000)...)
	return []layout{
		{"auto", network{2, 2, 1500}, "auto", slices.Concat(everything, files)},
		{"xdp", network{2, 2, 1500}, "xdp", cross(messages, powers(1)...)},
		{"udp", network{2, 2, 1500}, "udp", cross(messages, powers(1)...)},
		{"mtu9000", network{2, 2, 9000}, "auto", cross("pingpong stream", powers(1<<10)...)},
		{"ranks3", network{2, 3, 1500}, "auto", oversubscribed},
		{"ranks8", network{2, 8, 1500}, "auto", slices.Concat(oversubscribed, files)},
		{"shm", network{1, 2, 1500}, "shm", everything},
	}
}

// selected returns the layouts and points that the options leave.
func (o *options) selected() (kept []layout) {
	for _, l := range layouts() {
		l.points = slices.DeleteFunc(slices.Clone(l.points), func(p point) bool {
			return !o.cases.selects(p.Case) || p.Bytes < o.minBytes || p.Bytes > o.maxBytes
		})
		if o.layouts.selects(l.name) && len(l.points) > 0 {
			kept = append(kept, l)
		}
	}
	return kept
}
