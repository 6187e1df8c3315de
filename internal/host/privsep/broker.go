// Package privsep is all of xmpi that needs privilege on a cluster's host: it attaches the BPF
// programs and makes a rank's sockets and its windows' memory.
// It starts no program and opens no file that a caller names.
package privsep

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"os"
	"slices"
	"sync"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/host/ports"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/internal/link/xdp"
	"github.com/xmpi-go/xmpi/proto"
	"github.com/xmpi-go/xmpi/xsk"
)

// Request asks for some ranks' sockets on one interface.
type Request struct {
	Ranks     int
	Interface string
	Address   netip.Addr
	Ports     ports.Range
	XDP       bool   // the xdp link: a receive ring, and AF_XDP if a queue is free
	Required  bool   // AF_XDP, in both directions
	Mode      string // of the XDP program; empty for auto
	TestKey   proto.JobKey
}

// Sockets describes one rank's files: the UDP socket, and then those of the xdp link.
type Sockets struct {
	Files int
	XDP   *xdp.Grant
	// XDPError says why there is no xdp link although it was asked for.
	XDPError string
}

// Broker makes sockets. What it attached stays until it is closed.
type Broker interface {
	// OpenSockets returns those of each rank in turn. The first ranks get the free queues.
	OpenSockets(Request) ([]Sockets, []*os.File, error)
	// AddSegment sets the segment's Slot, and returns its file.
	AddSegment(Segment) (Segment, []*os.File, error)
	RemoveSegment(Segment) (rpc.None, error)
	Close()
}

// localBroker uses this process's own privilege.
type localBroker struct {
	// unprivileged, if not nil, is why it need not even try XDP.
	unprivileged error

	mu       sync.Mutex
	attached map[string]attachment // by interface
}

type attachment struct {
	host    *xdp.Host
	err     error
	testKey proto.JobKey // of the world that came first; the programs answer no other's self-test
}

// Local returns a Broker that works within this process.
func Local() Broker { return &localBroker{} }

func (l *localBroker) OpenSockets(request Request) (all []Sockets, files []*os.File, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reclaim()
	var host *xdp.Host
	var xdpErr error
	if request.XDP {
		host, xdpErr = l.attach(request)
	}
	request.XDP = host != nil
	more := 0
	if request.XDP {
		more = host.FilesFor(request.Ranks)
	}
	if err := request.checkFiles(more); err != nil {
		return nil, nil, err
	}
	shares, err := listenForAll(request, xdpErr)
	if err != nil {
		return nil, nil, err
	}
	if request.XDP {
		host.Grant(slices.DeleteFunc(slices.Clone(shares), func(s *xdp.Share) bool { return s.Err != nil })...)
	}
	for _, s := range shares {
		if s.Grant != nil && l.attached[request.Interface].testKey != request.TestKey {
			s.Grant.TestWindow = nil
		}
		sockets, own := Sockets{XDP: s.Grant}, []*os.File{s.Bulk}
		if errors.Is(s.Err, xdp.ErrNoQueue) {
			s.Err = fmt.Errorf("ranks beyond the %d queues of %s get none; ethtool -L adds queues", host.Queues(), request.Interface)
		}
		if s.Err != nil {
			sockets.XDPError = explain(s.Err)
			s.Fast.Close()
		} else if request.XDP {
			own = append(append(own, s.Fast), s.Files...)
		}
		sockets.Files = len(own)
		all, files = append(all, sockets), append(files, own...)
	}
	return all, files, nil
}

// checkFiles makes sure that this process can have the ranks' UDP sockets and rings, and so many more files.
func (r Request) checkFiles(more int) error {
	if r.Ranks < 1 || r.Ranks > math.MaxUint16 {
		return fmt.Errorf("no host has ports for %d ranks", r.Ranks)
	}
	each := 1
	if r.XDP {
		each += 2 // the fast port and the ring
	}
	return proc.NeedFiles(r.Ranks*each+more, fmt.Sprintf("the links of %d ranks on %s", r.Ranks, r.Interface))
}

func (l *localBroker) reclaim() {
	for _, a := range l.attached {
		if a.err == nil {
			a.host.Reclaim()
		}
	}
}

// listenForAll gives a rank that gets no fast port the reason, which may be xdpErr.
func listenForAll(request Request, xdpErr error) (shares []*xdp.Share, err error) {
	for range request.Ranks {
		s := &xdp.Share{Err: xdpErr}
		s.Bulk, err = listen(request)
		if err != nil {
			for _, s := range shares {
				rpc.CloseAll([]*os.File{s.Bulk, s.Fast})
			}
			return nil, err
		}
		if request.XDP {
			s.Fast, s.Err = listen(request)
		}
		shares = append(shares, s)
	}
	return shares, nil
}

func listen(request Request) (*os.File, error) {
	return ports.Bind(request.Ports, func(port uint16) (*os.File, error) {
		return udp.Listen(netip.AddrPortFrom(request.Address, port))
	})
}

func (l *localBroker) attach(request Request) (*xdp.Host, error) {
	if l.unprivileged != nil {
		return nil, l.unprivileged
	}
	if request.Required && (proc.Capabilities{proc.NetRaw}).MissingFrom(0) != nil {
		return nil, xsk.ErrPrivilege // Attaching might reset the link, for a job that cannot start.
	}
	a, tried := l.attached[request.Interface]
	if !tried {
		if l.attached == nil {
			l.attached = map[string]attachment{}
		}
		a.host, a.err = xdp.Attach(request.Interface, xdp.Options{Mode: bpf.Mode(request.Mode), Required: request.Required, TestKey: request.TestKey})
		a.testKey = request.TestKey
		l.attached[request.Interface] = a
	}
	return a.host, a.err
}

func (l *localBroker) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, a := range l.attached {
		if a.err == nil {
			a.host.Close()
		}
	}
	clear(l.attached)
}
