package xsk

import (
	"errors"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// ring is a single-producer, single-consumer queue shared with the kernel. The shared indices
// are cache lines that another core wants, so this side works on next and stores it in batches.
// Indices count entries for ever and wrap.
type ring[T any] struct {
	entries            []T
	producer, consumer *atomic.Uint32
	next               uint32 // this side's index, ahead of the shared one
	mapping            []byte
}

func (r *ring[T]) at(index uint32) *T { return &r.entries[index&uint32(len(r.entries)-1)] }

// push needs no check for room: no more entries are ever in circulation than the ring holds.
func (r *ring[T]) push(entry T) {
	*r.at(r.next) = entry
	r.next++
}

func (r *ring[T]) pop() T {
	r.next++
	return *r.at(r.next - 1)
}

func (r *ring[T]) publish() { r.producer.Store(r.next) }
func (r *ring[T]) release() { r.consumer.Store(r.next) }

func (r *ring[T]) unmap() error {
	mapping := r.mapping
	*r = ring[T]{}
	if mapping == nil {
		return nil
	}
	return unix.Munmap(mapping)
}

type rings struct {
	receive, transmit ring[unix.XDPDesc]
	fill, completion  ring[Addr]
}

func mapRings(fd int, g Geometry) (rings, error) {
	var r rings
	offsets, err := getOption[unix.XDPMmapOffsets](fd, unix.XDP_MMAP_OFFSETS)
	if err != nil {
		return r, explain("XDP_MMAP_OFFSETS", err)
	}
	if err := errors.Join(
		r.receive.mapAt(fd, unix.XDP_PGOFF_RX_RING, offsets.Rx, g.ReceiveChunks),
		r.transmit.mapAt(fd, unix.XDP_PGOFF_TX_RING, offsets.Tx, g.TransmitChunks),
		r.fill.mapAt(fd, unix.XDP_UMEM_PGOFF_FILL_RING, offsets.Fr, g.ReceiveChunks),
		r.completion.mapAt(fd, unix.XDP_UMEM_PGOFF_COMPLETION_RING, offsets.Cr, g.TransmitChunks),
	); err != nil {
		return rings{}, errors.Join(explain("map the rings", err), r.unmap())
	}
	return r, nil
}

func (r *rings) unmap() error {
	return errors.Join(r.receive.unmap(), r.transmit.unmap(), r.fill.unmap(), r.completion.unmap())
}
