// Package privsep is all of xmpi that needs privilege on a cluster's host: it attaches the BPF
// programs and makes a rank's sockets and its windows' memory.
// It starts no program and opens no file that a caller names.
package privsep

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"sync"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/host/ports"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/internal/link/xdp"
	"github.com/xmpi-go/xmpi/proto"
)

// Request asks for one rank's sockets on one interface.
type Request struct {
	Interface string
	Address   netip.Addr
	Ports     ports.Range
	XDP       bool   // the xdp link: a receive ring, and AF_XDP if a queue is free
	Required  bool   // AF_XDP, in both directions
	Mode      string // of the XDP program; empty for auto
	TestKey   proto.JobKey
}

// Sockets describes the files that come with it: the UDP socket, and then those of the xdp link.
type Sockets struct {
	XDP *xdp.Grant
	// XDPError says why there is no xdp link although it was asked for.
	XDPError string
}

// Broker makes sockets. What it attached stays until it is closed.
type Broker interface {
	OpenSockets(Request) (Sockets, []*os.File, error)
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
	host *xdp.Host
	err  error
}

// Local returns a Broker that works within this process.
func Local() Broker { return &localBroker{} }

func (l *localBroker) OpenSockets(request Request) (Sockets, []*os.File, error) {
	l.reclaim()
	udpSocket, err := listen(request)
	if err != nil {
		return Sockets{}, nil, err
	}
	if !request.XDP {
		return Sockets{}, []*os.File{udpSocket}, nil
	}
	grant, files, xdpErr := l.openXDP(request, udpSocket)
	if xdpErr != nil {
		return Sockets{XDPError: explain(xdpErr)}, []*os.File{udpSocket}, nil
	}
	return Sockets{XDP: grant}, append([]*os.File{udpSocket}, files...), nil
}

func (l *localBroker) reclaim() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, a := range l.attached {
		if a.err == nil {
			a.host.Reclaim()
		}
	}
}

func listen(request Request) (*os.File, error) {
	return ports.Bind(request.Ports, func(port uint16) (*os.File, error) {
		return udp.Listen(netip.AddrPortFrom(request.Address, port))
	})
}

// openXDP returns the socket of the xdp link's port, and then the grant's files.
func (l *localBroker) openXDP(request Request, udpSocket *os.File) (*xdp.Grant, []*os.File, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	host, err := l.attach(request)
	if err != nil {
		return nil, nil, err
	}
	xdpSocket, err := listen(request)
	if err != nil {
		return nil, nil, err
	}
	grant, files, err := host.Grant(xdpSocket, udpSocket)
	if errors.Is(err, xdp.ErrNoQueue) {
		err = fmt.Errorf("ranks beyond the %d queues of %s get none; ethtool -L adds queues", host.Queues(), request.Interface)
	}
	if err != nil {
		return nil, nil, errors.Join(err, xdpSocket.Close())
	}
	return grant, append([]*os.File{xdpSocket}, files...), nil
}

func (l *localBroker) attach(request Request) (*xdp.Host, error) {
	if l.unprivileged != nil {
		return nil, l.unprivileged
	}
	a, tried := l.attached[request.Interface]
	if !tried {
		if l.attached == nil {
			l.attached = map[string]attachment{}
		}
		a.host, a.err = xdp.Attach(request.Interface, xdp.Options{Mode: bpf.Mode(request.Mode), Required: request.Required, TestKey: request.TestKey})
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
