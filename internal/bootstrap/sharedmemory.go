package bootstrap

import (
	"slices"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/shm"
	"github.com/xmpi-go/xmpi/proto"
)

// sharedLink is a shm link between worlds. Each process numbers their ranks in its own way, so the inner link knows
// only their places in the segment.
type sharedLink struct {
	*shm.Link
	id       uint64
	memory   *sharedMemory
	numbers  []int // by place
	living   int   // of the ranks of other worlds
	receiver renumbering
}

// Connect implements link.Link.
func (l *sharedLink) Connect(peer int) (link.Route, error) {
	if s := l.memory.seats[peer]; s.link == l {
		return l.Link.Connect(s.place)
	}
	return nil, nil
}

// Poll implements link.Link.
func (l *sharedLink) Poll(now proto.Time, to link.Receiver) bool {
	l.receiver.Receiver = to
	return l.Link.Poll(now, &l.receiver)
}

type renumbering struct {
	link.Receiver
	numbers []int
}

func (r *renumbering) Records(place int, records []byte) {
	r.Receiver.Records(r.numbers[place], records)
}

// seat is where a rank is in a segment.
type seat struct {
	link  *sharedLink
	place int
}

// sharedMemory implements link.Memory for the ranks of all worlds on this machine. Two ranks may have several segments
// in common, and need not send through the same, since each polls all of its own.
type sharedMemory struct {
	job   *Job
	links []*sharedLink
	seats map[int]seat // of the ranks of other worlds
	// private stands in for Shared if the rank is its world's only one here. Segments come and go.
	private []byte
}

// ids takes a nil receiver too.
func (m *sharedMemory) ids() (ids []uint64) {
	if m != nil {
		for _, l := range m.links {
			ids = append(ids, l.id)
		}
	}
	return ids
}

// use has ranks of other worlds reached through a segment, unless they are connected already.
func (m *sharedMemory) use(id uint64, ranks []int) {
	i := slices.IndexFunc(m.links, func(l *sharedLink) bool { return l.id == id })
	if i < 0 { // All its other ranks have left meanwhile.
		return
	}
	for place, rank := range m.links[i].numbers {
		if rank >= m.job.Size && slices.Contains(ranks, rank) {
			m.seats[rank] = seat{m.links[i], place}
		}
	}
}

// remove takes a rank that has left, and returns the links that now reach nobody.
func (m *sharedMemory) remove(rank int) (unused []*sharedLink) {
	delete(m.seats, rank)
	m.links = slices.DeleteFunc(m.links, func(l *sharedLink) bool {
		if slices.Contains(l.numbers, rank) {
			l.living--
		}
		if l.living == 0 {
			unused = append(unused, l)
		}
		return l.living == 0
	})
	return unused
}

// of returns the memory that reaches a rank, or nil, and the rank's number there.
func (m *sharedMemory) of(rank int) (link.Memory, int) {
	if rank < m.job.Size {
		return m.job.Memory, rank
	}
	if s, ok := m.seats[rank]; ok {
		return s.link.Memory(), s.place
	}
	return nil, 0
}

func (m *sharedMemory) Reaches(peer int) bool {
	memory, peer := m.of(peer)
	return memory != nil && memory.Reaches(peer)
}

func (m *sharedMemory) Read(peer int, into []byte, address uint64) bool {
	memory, peer := m.of(peer)
	return memory != nil && memory.Read(peer, into, address)
}

func (m *sharedMemory) Shared() []byte {
	if m.job.Memory != nil {
		return m.job.Memory.Shared()
	}
	if m.private == nil {
		m.private = make([]byte, link.SharedBytes)
	}
	return m.private
}

// View finds nothing of another world's: what that shares is in its own segment.
func (m *sharedMemory) View(rank int, address uint64, size int) []byte {
	if rank >= m.job.Size || m.job.Memory == nil {
		return nil
	}
	return m.job.Memory.View(rank, address, size)
}

func (m *sharedMemory) Locality(rank int) link.Locality {
	switch {
	case rank == m.job.Rank:
		return m.job.locality
	case rank < m.job.Size:
		return m.job.Memory.Locality(rank)
	}
	return m.job.Worlds.peers.get(rank).Locality
}
