package agent

import (
	"errors"
	"fmt"
	"net/netip"
	"sync"

	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/privsep"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// loopback is the one rail of a job on one host.
var loopback = netprobe.Path{
	Endpoint: netprobe.Endpoint{Interface: "lo", Address: netip.MustParseAddrPort("127.0.0.1:0")},
	PathMTU:  65535,
}

var errOutOfOrder = errors.New("start-up request out of order")

// Probing says for how long an agent answers other hosts, and how.
type Probing int

const (
	// ProbeInInit closes the agent's ports when Init ends.
	ProbeInInit Probing = iota
	// ProbeByUDP keeps them, for a launcher that must find out which host is cut off.
	ProbeByUDP
	// ProbeByTCP adds a TCP port, for hosts that have no launcher to ask about each other.
	ProbeByTCP
)

// network is what the agent learns and builds while its ranks start.
type network struct {
	configured chan struct{} // closed once SelectRails has succeeded

	mu             sync.Mutex
	prober         *netprobe.Prober // nil in a job on one host
	infos          []netprobe.HostInfo
	paths          []netprobe.Path // by rail
	broker         privsep.Broker  // the Host's
	memory         *sharedMemory   // of the main links, if they have any
	memoryErr      error           // why not; it matters only to a program that calls Init
	devices        map[uint64]*sharedMemory
	ready          map[int]linkSet // the main links of each rank that has not fetched them
	oversubscribed bool
}

// Prober returns what reaches the other hosts after Init. It is nil in a job on one host.
func (a *Agent) Prober() *netprobe.Prober {
	a.network.mu.Lock()
	defer a.network.mu.Unlock()
	return a.network.prober
}

func (a *Agent) listenForProbes(rpc.None) (info netprobe.HostInfo, err error) {
	n := &a.network
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case n.prober != nil:
		return info, errOutOfOrder
	case a.config.Link == LinkSHM:
		return info, errOneHost
	}
	n.prober, err = netprobe.Listen(a.config.Name, a.config.Interfaces, a.host.ports)
	if err != nil {
		return info, err
	}
	if a.config.Probing == ProbeByTCP {
		n.prober.ListenTCP(a.config.Ports != "")
	}
	return n.prober.Info, nil
}

func (a *Agent) probeFirstHost(request ProbeRequest) (netprobe.Routes, error) {
	n := &a.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.prober == nil || n.infos != nil || request.Host < 0 || request.Host >= len(request.Infos) {
		return nil, errOutOfOrder
	}
	n.infos = request.Infos
	routes, err := n.prober.ProbeFirstHost(request.Key, request.Host, request.Infos)
	n.prober.ServeTCP(a.Poll)
	return routes, err
}

func (a *Agent) selectRails(allRoutes []netprobe.Routes) (_ rpc.None, err error) {
	<-a.complete
	n := &a.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.paths != nil || len(allRoutes) != len(n.infos) {
		return rpc.None{}, errOutOfOrder
	}
	n.paths = []netprobe.Path{loopback}
	if len(allRoutes) > 0 {
		err = a.probeRails(allRoutes)
	}
	if err == nil {
		err = a.prepare()
	}
	if err == nil {
		close(n.configured)
	}
	return rpc.None{}, err
}

func (a *Agent) probeRails(allRoutes []netprobe.Routes) error {
	n := &a.network
	rails, err := netprobe.Rails(n.infos, allRoutes, a.config.Interfaces != "" || len(n.infos) == 1) // A lone host cannot know which others reach.
	if err != nil {
		return err
	}
	n.paths = n.prober.ProbeRails(rails)
	var used []netprobe.Rail
	for rail, path := range n.paths {
		if path.Err == nil {
			used = append(used, rails[rail])
		}
		switch {
		case path.Err != nil && rail == 0:
			return path.Err
		case path.Err != nil:
			a.config.Observer.Notice(fmt.Sprintf("not using %s: %v", path.Interface, path.Err))
		case path.LimitedBy != "":
			a.config.Observer.Notice(fmt.Sprintf("the network drops packets that the MTU of %s allows; sending at most %d bytes until the switch's MTU is raised",
				path.Interface, path.PathMTU))
		}
	}
	n.prober.UseRails(used)
	return nil
}

func (a *Agent) endProbing(rpc.None) (rpc.None, error) {
	n := &a.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.prober == nil {
		return rpc.None{}, errOutOfOrder
	}
	if a.config.Probing == ProbeInInit {
		n.prober.Close()
	} else {
		n.prober.EndInit()
	}
	return rpc.None{}, nil
}

// close does nothing while start-up is at work, which only the agent's exit interrupts.
func (n *network) close() {
	if !n.mu.TryLock() {
		return
	}
	defer n.mu.Unlock()
	for _, set := range n.ready {
		rpc.CloseAll(set.files)
	}
	if n.prober != nil {
		n.prober.Close()
	}
	if n.memory != nil {
		n.memory.close()
	}
	for _, memory := range n.devices {
		memory.close()
	}
}
