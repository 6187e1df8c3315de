package agent

import (
	"fmt"
	"maps"
	"os"
	"sync"

	"github.com/xmpi-go/xmpi/internal/host/privsep"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
)

// What a rank asks for the memory of windows. The first two return the segment's file.
const (
	CreateSegment  = rpc.Method[segment.Request, segment.Info]("create-segment")
	OpenSegment    = rpc.Method[segment.ID, segment.Info]("open-segment")
	ReleaseSegment = rpc.Method[segment.ID, rpc.None]("release-segment")
)

// segments are those that this host's ranks have created and not released.
type segments struct {
	mu   sync.Mutex
	last segment.ID
	held map[segment.ID]heldSegment
}

type heldSegment struct {
	segment.Info
	file    *os.File
	creator *Agent
}

func (a *Agent) serveSegments(conn *rpc.Conn) {
	CreateSegment.HandleFiles(conn, a.createSegment)
	OpenSegment.HandleFiles(conn, a.host.segments.open)
	ReleaseSegment.Handle(conn, a.releaseSegment)
}

func (a *Agent) createSegment(request segment.Request) (_ segment.Info, _ []*os.File, err error) {
	<-a.network.configured
	held := heldSegment{Info: segment.Info{Size: request.Size, Slot: segment.Unserved}, creator: a}
	if request.Served {
		// If the kernel has no such memory, the ranks' engines serve the window.
		if served, files, err := a.network.broker.AddSegment(a.served(held.Info)); err == nil {
			held.Slot, held.file = served.Slot, files[0]
		}
	}
	if held.file == nil {
		held.file, err = segment.NewFile(request.Size)
		if err != nil {
			return segment.Info{}, nil, err
		}
	}
	return a.host.segments.open(a.host.segments.add(held))
}

func (a *Agent) releaseSegment(id segment.ID) (rpc.None, error) {
	s := &a.host.segments
	s.mu.Lock()
	held, ok := s.held[id]
	delete(s.held, id)
	s.mu.Unlock()
	if !ok {
		return rpc.None{}, noSegment(id)
	}
	if held.Slot != segment.Unserved {
		// The kernel takes milliseconds over it, and the slot is not reused before.
		go a.network.broker.RemoveSegment(a.served(held.Info)) //nolint:errcheck // It fails only once the program is gone.
	}
	return rpc.None{}, held.file.Close()
}

// releaseSegments releases those that the agent's ranks have left behind.
func (a *Agent) releaseSegments() {
	s := &a.host.segments
	s.mu.Lock()
	held := maps.Clone(s.held)
	s.mu.Unlock()
	for id, h := range held {
		if h.creator == a {
			_, _ = a.releaseSegment(id) // Nobody is left to hear of an error.
		}
	}
}

// served describes a segment to the broker. Requests take the first rail.
func (a *Agent) served(info segment.Info) privsep.Segment {
	return privsep.Segment{Interface: a.network.paths[0].Interface, Size: info.Size, Slot: info.Slot}
}

func noSegment(id segment.ID) error { return fmt.Errorf("this host has no window segment %d", id) }

func (s *segments) add(held heldSegment) segment.ID {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held == nil {
		s.held = map[segment.ID]heldSegment{}
	}
	s.last++
	held.ID = s.last
	s.held[held.ID] = held
	return held.ID
}

func (s *segments) open(id segment.ID) (segment.Info, []*os.File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held, ok := s.held[id]
	if !ok {
		return segment.Info{}, nil, noSegment(id)
	}
	files, err := rpc.Copies(held.file)
	return held.Info, files, err
}

func (s *segments) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, held := range s.held {
		held.file.Close()
	}
	clear(s.held)
}
