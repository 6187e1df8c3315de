package file

import (
	"cmp"
	"math"
	"slices"
)

// defaultAlignment keeps two aggregators off one page or block, if the stripes are not known.
const defaultAlignment = 64 << 10

// With fewer windows than minWindows in a domain, exchange and I/O hardly overlap. A local file then gets smaller ones.
const minWindows = 8

// domains divides the bytes of a collective access among its aggregators. Each has one stretch of
// the file, which it moves a window at a time.
type domains struct {
	aggregators  []int // their ranks
	start, end   int
	size, window int
}

func (f *File) divide(all []summary) domains {
	by := all[0].aggregation
	d := domains{aggregators: f.aggregators(by), window: by.bufferSize / aggregatorWindows}
	alignment := cmp.Or(by.stripingUnit, min(defaultAlignment, d.window))
	if d.window > alignment {
		d.window -= d.window % alignment
	}
	d.start, d.end = hull(all)
	d.start -= d.start % alignment
	units := (d.end-d.start-1)/alignment + 1
	d.size = alignment * ((units-1)/len(d.aggregators) + 1)
	if d.size < 0 { // one domain, with the last offsets that a file can have
		d.size = math.MaxInt
	}
	if half := d.window / 2; f.allLocal && d.size/d.window < minWindows && half >= alignment {
		d.window = half - half%alignment
	}
	return d
}

// aggregators returns the first rank of each host, then the second of each, and so on, as far as the
// hints allow. They are in order, so that an array's blocks tend to stay on their hosts.
func (f *File) aggregators(by aggregation) []int {
	type candidate struct{ rank, nth int }
	var candidates []candidate
	seen := map[int]int{}
	for rank := range f.team.Size() {
		host := f.hosts.Of(f.team.Group().JobRank(rank))
		if seen[host] < by.perHost {
			candidates = append(candidates, candidate{rank, seen[host]})
			seen[host]++
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.nth, b.nth) })
	ranks := make([]int, min(len(candidates), by.nodes))
	for i := range ranks {
		ranks[i] = candidates[i].rank
	}
	slices.Sort(ranks)
	return ranks
}

// of returns the domain that holds a byte.
func (d domains) of(disp int) int { return (disp - d.start) / d.size }

// reaches reports whether a rank's bounds take in some of a domain, and so whether it tells its aggregator.
func (d domains) reaches(s summary, domain int) bool {
	return s.lo < s.hi && d.of(s.lo) <= domain && domain <= d.of(s.hi-1)
}

// domainEnd returns the end of a domain that some rank reaches.
func (d domains) domainEnd(domain int) int {
	start := d.start + domain*d.size
	return start + min(d.size, d.end-start)
}

// windowEnd returns the end of the window that holds a byte.
func (d domains) windowEnd(disp int) int {
	rest := d.window - (disp-d.start)%d.size%d.window
	return disp + min(rest, d.domainEnd(d.of(disp))-disp)
}
