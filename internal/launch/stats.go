package launch

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/mpit"
)

// Stats is what --stats-json writes. It has the ranks that got through Finalize.
type Stats struct {
	Ranks []RankStats
}

// RankStats is one rank's part of Stats.
type RankStats struct {
	Rank int
	Host string
	// XDPShare and RingShare are the parts of the frames from the network that came through AF_XDP, and
	// through the receive ring.
	XDPShare, RingShare float64
	Links               []link.Report
	Counters            map[string]uint64
}

func (j *job) reportStats() {
	stats := Stats{Ranks: []RankStats{}}
	for number, r := range j.ranks {
		if r.stats != nil {
			byXDP, byRing := shares(r.stats.Links)
			stats.Ranks = append(stats.Ranks, RankStats{number, j.hostOf(number).name, byXDP, byRing, r.stats.Links, r.stats.Counters})
		}
	}
	if j.options.Stats {
		j.output.print(stats.String())
	}
	if file := j.output.stats; file != nil {
		encoder := json.NewEncoder(file)
		encoder.SetIndent("", "  ")
		if err := errors.Join(encoder.Encode(stats), file.Close()); err != nil {
			j.recordFailure(StatusLauncher, "--stats-json: "+err.Error())
		}
	}
}

func shares(reports []link.Report) (byXDP, byRing float64) {
	var direct, ring, all uint64
	for _, r := range reports {
		if r.Name == "xdp" {
			direct += r.FramesReceived - r.ByRing - r.BySocket
		}
		if r.Name != "shm" {
			ring += r.ByRing
			all += r.FramesReceived
		}
	}
	return float64(direct) / float64(max(all, 1)), float64(ring) / float64(max(all, 1))
}

// String returns a table with a row for each link, and then a line for each rank.
func (s Stats) String() string {
	if len(s.Ranks) == 0 {
		return "xmpi-run: no statistics, because no rank got through Finalize\n"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	columns := slices.DeleteFunc(slices.Clone(mpit.LinkCounters), func(c mpit.LinkCounter) bool { return c.Column == "" })
	fmt.Fprint(table, "rank\thost\tlink\trail\tmode")
	for _, c := range columns {
		fmt.Fprint(table, "\t", c.Column)
	}
	fmt.Fprintln(table)
	for _, r := range s.Ranks {
		for _, l := range r.Links {
			fmt.Fprintf(table, "%d\t%s\t%s\t%d\t%s", r.Rank, r.Host, l.Name, l.Rail, l.Mode)
			for _, c := range columns {
				fmt.Fprintf(table, "\t%d", c.Of(&l))
			}
			fmt.Fprintln(table)
		}
	}
	table.Flush()
	for _, r := range s.Ranks {
		if slices.ContainsFunc(r.Links, func(l link.Report) bool { return l.Name != "shm" && l.FramesReceived > 0 }) {
			fmt.Fprintf(&text, "rank %d: %.1f%% of frames from the network came through AF_XDP, and %.1f%% through the ring", r.Rank, 100*r.XDPShare, 100*r.RingShare)
		} else {
			fmt.Fprintf(&text, "rank %d: no frame came from the network", r.Rank)
		}
		for _, name := range slices.Sorted(maps.Keys(r.Counters)) {
			fmt.Fprintf(&text, "; %s %d", name, r.Counters[name])
		}
		text.WriteByte('\n')
	}
	return text.String()
}
