package core

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/xmpi-go/xmpi/internal/link"
)

// Reports returns the counters of each link.
func (e *Engine) Reports() []link.Report {
	var reports []link.Report
	for _, p := range e.ports[:len(e.ports)-1] { // all but the loop
		report := p.report
		report.Name, report.Mode, report.Rail, report.Stats = p.Name, p.Mode, p.Lane.Rail(), p.link.Stats()
		reports = append(reports, report)
	}
	return reports
}

// Thresholds returns a table of the lanes to a rank and of the sizes at which protocols change.
func (e *Engine) Thresholds(rank int) (string, error) {
	p, err := e.peer(rank)
	if err != nil {
		return "", err
	}
	bound := func(n int) string {
		if n == never {
			return "never"
		}
		return strconv.Itoa(n)
	}
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "short\teager\tget\tdraw\tquantum\tdepth\tcredit\n%d\t%d\t%s\t%s\t%d\t%d\t%d\n\n",
		p.short, p.eager, bound(p.get), bound(p.draw), e.pulls.quantum, e.pulls.depth, e.creditShare())
	fmt.Fprintln(w, "rail\tlink\tlatency\tMB/s\tframe\tused from\tin place from")
	for _, r := range p.rails {
		for _, l := range p.lanes {
			if from := 0; l == r.quick || l == r.bulk {
				if l != r.quick {
					from = r.bulkFrom
				}
				fmt.Fprintf(w, "%d\t%s\t%v\t%d\t%d\t%s\t%s\n", l.port.Lane.Rail(), l.port.Name,
					l.port.Costs.Latency, l.port.Costs.Bandwidth, l.frame, bound(from), bound(l.port.InPlaceFrom))
			}
		}
	}
	err = w.Flush()
	return table.String(), err
}

// Pending describes the operations that wait for another rank, for the report on a hung job.
func (e *Engine) Pending() []string {
	name := func(n int, what string) string {
		if n == Any {
			return "any " + what
		}
		return fmt.Sprintf("%s %d", what, n)
	}
	var lines []string
	for _, r := range e.posted.All() {
		key := r.node.Key()
		if key.Context()&Internal != 0 {
			lines = append(lines, "a collective's message from "+name(key.Source(), "rank"))
		} else {
			lines = append(lines, fmt.Sprintf("a message from %s with %s", name(key.Source(), "rank"), name(key.Tag(), "tag")))
		}
	}
	for _, p := range e.peers {
		if p == nil {
			continue
		}
		for _, op := range p.offers.sorted() {
			lines = append(lines, fmt.Sprintf("rank %d to receive %d bytes with tag %d", p.rank, op.buffer.Size, op.Tag))
		}
	}
	return lines
}
