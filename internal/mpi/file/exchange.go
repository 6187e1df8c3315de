package file

import (
	"cmp"
	"context"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// exchange is one rank's part in a collective access in two phases.
//
// A rank tells each aggregator the section that it has in that one's domain. Both then know what it has in
// each window, which is one message between its own memory and the window's. The rank starts all of
// those at once. The aggregator sets the pace, so there are no rounds that all must keep to, and
// windows with no data cost nothing.
type exchange struct {
	team     *team
	transfer transfer
	domains  domains
	all      []summary
	section  datatype.Section
	data     datatype.Buffer
}

func (x *exchange) run(ctx context.Context) error {
	var sections, data []message
	var own share
	rank, offset := x.team.Rank(), 0
	for domain, aggregator := range x.domains.aggregators {
		if !x.domains.reaches(x.all[rank], domain) {
			continue
		}
		end := x.section.Before(x.domains.domainEnd(domain))
		s := share{rank: rank, section: x.section.Slice(offset, end-offset), data: x.data.Slice(offset, end-offset)}
		offset = end
		if aggregator == rank {
			own = s
			continue
		}
		sections = append(sections, message{peer: aggregator, tag: sectionTag, data: datatype.Of(s.section.Encode(nil))})
		for n := 0; !s.finished(); n++ {
			m := message{peer: aggregator, tag: dataTag, data: s.take(x.domains.windowEnd(s.next())).data, receive: x.transfer.way == reading}
			if n >= aggregatorWindows { // Sent eagerly, it would wait in a copy until its window came.
				m.mode = core.Synchronous
			}
			data = append(data, m)
		}
	}
	requests := x.team.start(append(sections, data...))
	var err error
	if domain := slices.Index(x.domains.aggregators, rank); domain >= 0 {
		err = x.aggregate(ctx, domain, own)
	}
	return cmp.Or(err, x.team.await(ctx, requests))
}

func (x *exchange) aggregate(ctx context.Context, domain int, own share) error {
	a := &aggregator{team: x.team, transfer: x.transfer, domains: x.domains, shares: []share{own}}
	for rank, s := range x.all {
		if rank == x.team.Rank() || !x.domains.reaches(s, domain) {
			continue
		}
		section, err := x.team.receiveSection(ctx, rank)
		if err != nil {
			return err
		}
		a.shares = append(a.shares, share{rank: rank, section: section})
	}
	return a.run(ctx)
}

// share is what one rank has in a domain or a window.
type share struct {
	rank    int
	section datatype.Section
	data    datatype.Buffer // empty if it is another rank's
	taken   int
}

func (s *share) finished() bool { return s.taken == s.section.Size() }

// next returns where the first byte that is not taken lies.
func (s *share) next() int { return s.section.Displacement(s.taken) }

// take returns the bytes below end that are not yet taken.
func (s *share) take(end int) share {
	from := s.taken
	s.taken = s.section.Before(end)
	part := share{rank: s.rank, section: s.section.Slice(from, s.taken-from)}
	if s.data.Size > 0 {
		part.data = s.data.Slice(from, s.taken-from)
	}
	return part
}
