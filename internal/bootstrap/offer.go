package bootstrap

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/shm"
)

// Worlds that meet on a machine may have no agent in common. So their first rank there makes the segment of their shm
// link, and hands it to the others.

// offer says where a new segment is to be had.
type offer struct {
	ID             uint64
	Socket, Secret string
}

// fetchSegment takes the offer's Secret, and returns the segment's files.
const fetchSegment = rpc.Method[string, rpc.None]("fetch-segment")

// sharersOf returns the members that share memory with one, which is among them; or none if they are of one world.
func sharersOf(self *Member, members []Member) []Member {
	sharers := slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return !m.sharesMemory(self) })
	if !slices.ContainsFunc(sharers, outside(self.World)) {
		return nil
	}
	return sharers
}

// commonSegment returns one that they all have, or zero.
func commonSegment(sharers []Member) uint64 {
	for _, id := range sharers[0].Segments {
		if !slices.ContainsFunc(sharers, func(m Member) bool { return !slices.Contains(m.Segments, id) }) {
			return id
		}
	}
	return 0
}

func needsSegment(sharers []Member) bool { return len(sharers) > 0 && commonSegment(sharers) == 0 }

func offerSegment(ranks int) (_ *offer, withdraw func(), err error) {
	segment, err := shm.NewSegment(ranks)
	if err != nil {
		return nil, func() {}, err
	}
	o := &offer{ID: uint64(newKey()) | 1, Socket: "@xmpi-" + rand.Text(), Secret: rand.Text()}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: o.Socket})
	if err != nil {
		return nil, func() {}, errors.Join(err, segment.Close())
	}
	go func() {
		defer listener.Close() // so that nobody waits, should descriptors run out
		for socket, err := listener.AcceptUnix(); err == nil; socket, err = listener.AcceptUnix() {
			go o.serve(socket, segment)
		}
	}()
	return o, func() {
		listener.Close()
		segment.Close()
	}, nil
}

func (o *offer) serve(socket *net.UnixConn, segment *shm.Segment) {
	if peer, err := rpc.Credentials(socket); err != nil || int(peer.Uid) != os.Geteuid() {
		socket.Close()
		return
	}
	conn := rpc.New(socket)
	fetchSegment.HandleFiles(conn, func(secret string) (rpc.None, []*os.File, error) {
		if subtle.ConstantTimeCompare([]byte(secret), []byte(o.Secret)) == 0 {
			return rpc.None{}, nil, errors.New("the segment is not for this process")
		}
		files, err := rpc.Copies(segment.Files()...)
		return rpc.None{}, files, err
	})
	conn.Serve()
}

func (o *offer) fetch() ([]*os.File, error) {
	socket, err := rpc.Dial(o.Socket)
	if err != nil {
		return nil, err
	}
	conn := rpc.New(socket)
	defer conn.Close()
	go conn.Serve()
	_, files, err := fetchSegment.CallFiles(conn, o.Secret)
	return files, err
}

// attachSegment has the engine reach some members by shared memory.
func (w *Worlds) attachSegment(sharers []Member) error {
	if len(sharers) == 0 {
		return nil
	}
	numbers, places := make([]int, len(sharers)), make([]int, len(sharers))
	for place, m := range sharers {
		numbers[place], places[place] = w.Number(m), place
	}
	var opened *shm.Link
	id := commonSegment(sharers)
	if o := sharers[0].Offer; o != nil {
		files, err := o.fetch()
		if err != nil {
			return fmt.Errorf("%w: %w", shm.ErrSegment, err)
		}
		opened, err = shm.Open(files, link.Identity{Rank: slices.Index(numbers, w.job.Rank)}, places, w.job.locality)
		if err != nil {
			return err
		}
		id = o.ID
	}
	if id == 0 {
		return fmt.Errorf("%w: a rank has left meanwhile", shm.ErrSegment)
	}

	w.engine.Lock()
	defer w.engine.Unlock()
	if w.memory == nil {
		w.memory = &sharedMemory{job: w.job, seats: map[int]seat{}}
	}
	numbersLeft := slices.DeleteFunc(slices.Clone(numbers), func(rank int) bool { return rank < w.job.Size || w.peers.get(rank).gone })
	if opened != nil {
		if len(numbersLeft) == 0 {
			return opened.Close()
		}
		l := &sharedLink{Link: opened, id: id, memory: w.memory, numbers: numbers, living: len(numbersLeft), receiver: renumbering{numbers: numbers}}
		if err := core.WorldsOf(w.engine).Extend(core.Extension{Links: []link.Link{l}, Memory: w.memory}); err != nil {
			return err
		}
		w.memory.links = append(w.memory.links, l)
	}
	w.memory.use(id, numbersLeft)
	return nil
}
