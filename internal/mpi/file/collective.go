package file

import (
	"cmp"
	"context"
	"math"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// summary is what a rank tells the others of its part in a collective access.
type summary struct {
	lo, hi, bytes, runs int
	ascending           bool

	aggregate choice
	aggregation
}

func (a *Access) summarize() summary {
	s := summary{aggregate: a.hints.aggregate[a.way()], aggregation: a.hints.aggregation}
	if a.Err != nil {
		a.section = datatype.Section{}
	}
	s.lo, s.hi = a.section.Bounds()
	s.bytes, s.runs, s.ascending = a.section.Size(), a.section.Runs(), a.section.Monotony() == datatype.Ascending
	return s
}

// collectively does this rank's part, and returns only its own error.
func (a *Access) collectively(ctx context.Context) (int, error) {
	t := a.file.team
	if t.Size() == 1 || a.atomic { // an atomic access holds one lock on all its bytes
		return a.independently()
	}
	all, err := allgather(ctx, t, a.summarize())
	if err != nil {
		return 0, err
	}
	if !a.aggregates(all) {
		return a.independently()
	}
	end, err := a.reach(ctx)
	if err != nil {
		return 0, err
	}
	if end == 0 { // A character device and the files of /proc claim to be empty, so only a read can tell.
		return a.independently()
	}
	for i := range all {
		all[i].hi = min(all[i].hi, end)
	}
	section := a.section.Slice(0, a.section.Before(end))
	x := &exchange{team: t, transfer: a.transfer(), domains: a.file.divide(all), all: all, section: section, data: a.Data}
	return section.Size(), x.run(ctx)
}

// reach returns the offset that no rank's access goes past. It is collective.
func (a *Access) reach(ctx context.Context) (int, error) {
	if a.Write {
		return math.MaxInt, nil
	}
	// Each rank has seen its own writes, so the largest size is after all of them.
	size, err := a.file.size()
	_, largest, err := a.file.team.compare(ctx, cmp.Or(a.Err, err), size)
	return largest, err
}

// Aggregating costs an exchange of the data. It pays where it spares the file system many short calls or
// much sieving, and so for runs that are shorter than these on average.
const (
	shortLocalWrite = 4 << 10
	shortLocalRead  = 1 << 10
	shortRemoteRun  = 1 << 20

	// maxLocalRereads is how many times over the ranks may read a local file while sieving. The page cache
	// gives a byte for less than another rank does.
	maxLocalRereads = 3
)

// aggregates reports whether the access goes in two phases. Every rank comes to the same answer.
func (a *Access) aggregates(all []summary) bool {
	var bytes, runs, spans float64 // which no sum overflows
	for _, s := range all {
		if !s.ascending {
			return false
		}
		bytes, runs, spans = bytes+float64(s.bytes), runs+float64(s.runs), spans+float64(s.hi-s.lo)
	}
	lo, hi := hull(all)
	rereads := spans / float64(hi-lo)
	switch how := all[0].aggregate; {
	case runs == 0 || how == disable:
		return false
	case how == enable:
		return true
	case !a.file.allLocal:
		return bytes/runs < shortRemoteRun && spans+bytes > float64(hi-lo)
	case a.Write:
		return bytes/runs < shortLocalWrite && rereads > 1
	default:
		return bytes/runs < shortLocalRead && rereads > maxLocalRereads
	}
}

// hull returns the bounds of all the ranks' bytes.
func hull(all []summary) (lo, hi int) {
	lo = math.MaxInt
	for _, s := range all {
		if s.lo < s.hi {
			lo, hi = min(lo, s.lo), max(hi, s.hi)
		}
	}
	return min(lo, hi), hi
}
