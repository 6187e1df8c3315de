package rma

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
)

// A window's ranks on one host share one segment: their controls, their shadows, their receipts if
// requests may come, and then their memory.

// layout is where the parts of a host lie in its segment. Its slices go by place.
type layout struct {
	ranks, receipts, data []int
	shadow, size          int // this rank's, or 0; and the segment's
}

func (w *Window) host(rank int) int { return w.service.hosts.Of(w.group.JobRank(rank)) }

// place returns how many ranks before a rank are on its host.
func (w *Window) place(rank int) (place int) {
	host := w.host(rank)
	for before := range rank {
		if w.host(before) == host {
			place++
		}
	}
	return place
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func (w *Window) layOut() (l layout) {
	shadowSize := 0
	for rank := range w.ranks {
		if w.host(rank) == w.host(w.rank) {
			l.ranks, shadowSize = append(l.ranks, rank), max(shadowSize, onesided.ShadowSize(w.sizes.of(rank)))
		}
	}
	w.oneHost = len(l.ranks) == w.ranks
	if shadowSize > 0 {
		l.shadow = len(l.ranks)*controlSize + slices.Index(l.ranks, w.rank)*shadowSize
	}
	l.size = roundUp(len(l.ranks)*(controlSize+shadowSize), receiptSize)
	for _, rank := range l.ranks {
		l.receipts = append(l.receipts, l.size)
		l.size += w.receiptsOf(rank) * receiptSize
	}
	for place, rank := range l.ranks {
		if w.flavor != Shared || place == 0 {
			l.size = roundUp(l.size, segment.PageSize)
		}
		l.data = append(l.data, l.size)
		l.size += w.sizes.of(rank)
	}
	l.size++ // so that even an empty last part has an address
	return l
}

// allocate has the first rank of each host make its segment, and the others map it.
func (w *Window) allocate(ctx context.Context, team *coll.Comm) (err error) {
	l := w.layOut()
	if w.flavor == Shared && !w.oneHost {
		return fmt.Errorf("%w: the ranks of a shared window must be on one host", ErrFlavor)
	}
	defer func() {
		if err != nil && w.segment != nil {
			err = errors.Join(err, w.close())
		}
	}()
	var failure error
	if w.rank == l.ranks[0] {
		failure = w.createSegment(&l)
	}
	if _, err := gatherOrFail(ctx, team, 0, failure); err != nil {
		return err
	}
	if w.segment == nil {
		id, err := w.awaitSegmentID(ctx)
		if err != nil {
			return err
		}
		w.unlocked(func() { w.segment, failure = w.service.segments.Open(id) })
	}
	slot := segment.Unserved
	if failure == nil {
		slot = w.segment.Slot
		w.mapParts(&l)
	}
	// Nobody starts before everyone's control is ready.
	w.slots, err = gatherOrFail(ctx, team, slot, failure)
	return err
}

// createSegment makes the host's segment, and names it to the host's other ranks.
func (w *Window) createSegment(l *layout) (err error) {
	w.unlocked(func() { w.segment, err = w.service.segments.Create(segment.Request{Size: l.size, Served: !w.oneHost}) })
	if err != nil {
		return err
	}
	m := onesided.Header{Op: onesided.Op{Kind: kindSegment}, Key: uint64(w.segment.ID)}
	for _, rank := range l.ranks[1:] {
		w.engine.SendActive(nil, w.group.JobRank(rank), w.context, m.Put(w.service.header[:]), core.Buffer{})
	}
	return nil
}

// awaitSegmentID takes the message of createSegment, which is the window's first and has been sent.
func (w *Window) awaitSegmentID(ctx context.Context) (segment.ID, error) {
	var m onesided.Header
	w.engine.Handle(w.context, func(a *core.Active) { m.Parse(a.Header, a.Size) })
	defer w.engine.Handle(w.context, nil)
	err := w.wait(ctx, core.ConditionFunc(func() bool { return m.Kind == kindSegment || w.failure != nil }))
	return segment.ID(m.Key), err
}

// mapParts finds the parts in the segment, and opens this rank's own to requests.
func (w *Window) mapParts(l *layout) {
	memory, broken := w.segment.Memory, w.neighborDying
	for place, rank := range l.ranks {
		start, size, c := l.data[place], w.sizes.of(rank), controlAt(memory, place)
		w.mapped = append(w.mapped, &part{
			rank: rank, memory: memory[start : start+size : start+max(size, 1)], unit: w.units.of(rank), control: c,
			shared: &onesided.Shared{Segment: memory, Stripes: &c.stripes, Shadow: l.shadow, Lock: busyFlag{&c.busy, w.engine, w.group, w.rank}, Broken: broken},
		})
	}
	w.directFrom, w.direct = l.ranks[0], make([]atomic.Pointer[part], l.ranks[len(l.ranks)-1]-l.ranks[0]+1)
	w.own = w.partOf(w.rank)
	if w.oneHost {
		return
	}
	place := slices.Index(l.ranks, w.rank)
	w.own.receipts = receiptsAt(memory, l.receipts[place], w.receiptsOf(w.rank))
	c := w.own.control
	c.job, c.rank, c.origins = w.engine.RequestFrames().JobKey(), uint32(w.engine.Rank()), uint32(w.ranks)
	c.data, c.size = uint64(l.data[place]), uint64(len(w.own.memory))
	c.receipts, c.receiptCount = uint64(l.receipts[place]), uint32(len(w.own.receipts))
	c.key.Store(w.key)
	w.service.windows[w.key] = w
}

// unlocked runs what may block on the host's agent, without the engine's lock.
func (w *Window) unlocked(run func()) {
	w.engine.Unlock()
	defer w.engine.Lock()
	run()
}
