package core

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/xmpi-go/xmpi/core/internal/threshold"
	"github.com/xmpi-go/xmpi/internal/link"
)

// Reports returns the counters of each link, and last those of the dialer.
func (e *Engine) Reports() []link.Report {
	reports := e.transport.Reports()
	if e.dialer != nil {
		reports = append(reports, e.dialer.Report())
	}
	return reports
}

// Thresholds returns a table of the lanes to a rank and of the sizes at which protocols change.
func (e *Engine) Thresholds(rank int) (string, error) {
	p, err := e.peer(rank)
	if err != nil {
		return "", err
	}
	bound := func(n int, unbounded string) string {
		if n == threshold.Never {
			return unbounded
		}
		return strconv.Itoa(n)
	}
	long := e.rndv.Thresholds(p.wire)
	quantum, depth := e.rndv.Pace()
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "short\teager\tget\ttcp\tquantum\tdepth\tcredit\tsinglecopy\n%d\t%d\t%s\t%s\t%d\t%d\t%d\t%s\n\n",
		min(e.limits.short, p.wire.MaxShort()), p.eagerUpTo, bound(long.GetUpTo, "always"), bound(long.StreamFrom(), "never"), quantum, depth, p.share(),
		bound(long.SingleCopyFrom, "never"))
	fmt.Fprintln(w, "rail\tlink\tlatency\tMB/s\tframe\tused from\tin place from")
	for _, l := range p.wire.Lanes() {
		fmt.Fprintf(w, "%d\t%s\t%v\t%d\t%d\t%s\t%s\n", l.Rail, l.Link, l.Latency, l.Bandwidth, l.Frame, bound(l.UsedFrom, "never"), bound(l.InPlaceFrom, "never"))
	}
	err = w.Flush()
	return table.String(), err
}

// PartitionedTag, in an Internal context, is that of no message. A receive of it stands for a
// partitioned operation that needs its source.
const PartitionedTag = math.MaxInt32

// Pending describes the operations that wait for another rank, for the report on a hung job.
func (e *Engine) Pending() []string {
	name := func(n int, what string) string {
		if n == Any {
			return "any " + what
		}
		return fmt.Sprintf("%s %d", what, n)
	}
	var lines []string
	for _, r := range e.matcher.posted.All() {
		key := r.node.Key()
		switch {
		case key.Context()&Internal != 0 && key.Tag() == PartitionedTag:
			lines = append(lines, "a partitioned message to or from "+name(key.Source(), "rank"))
		case key.Context()&Internal != 0:
			lines = append(lines, "a collective's message from "+name(key.Source(), "rank"))
		default:
			lines = append(lines, fmt.Sprintf("a message from %s with %s", name(key.Source(), "rank"), name(key.Tag(), "tag")))
		}
	}
	for p := range e.peers.All() {
		for _, send := range p.waitingSends() {
			r := send.Owner.(*Request)
			lines = append(lines, fmt.Sprintf("rank %d to receive %d bytes with tag %d", p.rank, r.buffer.Size, r.node.Key().Tag()))
		}
	}
	return lines
}
