package agent

import (
	"fmt"
	"net/netip"
	"os"
	"sync"

	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/ports"
	"github.com/xmpi-go/xmpi/internal/host/privsep"
)

// Host is what the agents of a job's worlds share on one host: the BPF programs, and the memory of windows. It is
// safe for concurrent use.
type Host struct {
	setup    Setup
	ports    ports.Range
	segments segments

	mu         sync.Mutex
	privileged privsep.Broker // nil until it is needed
}

// NewHost returns one that has touched no interface.
func NewHost(setup Setup) (*Host, error) {
	h := &Host{setup: setup}
	if err := h.ports.UnmarshalText([]byte(setup.Ports)); err != nil {
		return nil, fmt.Errorf("--ports: %w", err)
	}
	return h, nil
}

// broker returns one that stays the Host's.
func (h *Host) broker(xdp bool) privsep.Broker {
	if !xdp {
		return privsep.Local()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.privileged == nil {
		h.privileged = privsep.Privileged(h.setup.Self)
	}
	return h.privileged
}

// OpenRail is for a rank whose world has no network, and which meets another. It returns the sockets of one rail, on
// the interface that leads to an address.
func (h *Host) OpenRail(toward netip.Addr) (_ Links, _ []*os.File, err error) {
	path, xdp := loopback, h.setup.Link != LinkUDP && !toward.IsLoopback()
	if h.setup.Link == LinkSHM {
		return Links{}, nil, errOneHost
	}
	if !toward.IsLoopback() {
		path.Endpoint, err = netprobe.Toward(h.setup.Interfaces, toward)
		if err != nil {
			return Links{}, nil, err
		}
		path.PathMTU = path.MTU
	}
	sets, err := h.openSockets([]netprobe.Path{path}, xdp, 1)
	if err != nil {
		return Links{}, nil, err
	}
	return Links{Rails: sets[0].rails, TCPStreams: xdp}, sets[0].files, nil
}

// Close detaches the BPF programs. It does not wait for a helper that is starting.
func (h *Host) Close() {
	h.segments.close()
	if !h.mu.TryLock() {
		return
	}
	defer h.mu.Unlock()
	if h.privileged != nil {
		h.privileged.Close()
	}
}
