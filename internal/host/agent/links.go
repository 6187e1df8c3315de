package agent

import (
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/internal/host/cpu"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/privsep"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// linkSet is a rank's sockets on every rail.
type linkSet struct {
	rails []Rail
	files []*os.File
}

// prepare makes every rank's main links. Going in order gives scarce queues to the lowest ranks,
// which lead their host in collectives.
func (a *Agent) prepare() error {
	n := &a.network
	n.oversubscribed = a.config.Oversubscribed || a.oversubscribed()
	if n.memoryErr != nil {
		return n.memoryErr
	}
	n.broker = a.host.broker(a.wantsXDP())
	if n.prober == nil && a.config.Link != LinkUDP {
		return nil
	}

	sets, err := a.host.openSockets(n.paths, a.wantsXDP(), len(a.config.Ranks))
	if err != nil {
		return err
	}
	n.ready = map[int]linkSet{}
	for i, rank := range a.config.Ranks {
		n.ready[rank] = sets[i]
	}
	for _, rank := range a.config.Ranks {
		for _, rail := range n.ready[rank].rails {
			if rail.XDPError == "" {
				continue
			}
			if a.config.Link == LinkXDP {
				return fmt.Errorf("--link xdp finds no AF_XDP for rank %d: %s", rank, rail.XDPError)
			}
			a.noticeOnce("using udp in place of the receive ring and AF_XDP: " + rail.XDPError)
		}
	}
	return nil
}

// wantsXDP is about the xdp link, with its ring. It also decides on TCP streams: --link udp allows neither, and one host needs neither.
func (a *Agent) wantsXDP() bool { return a.network.prober != nil && a.config.Link != LinkUDP }

// openSockets returns a set for each of so many ranks.
func (h *Host) openSockets(paths []netprobe.Path, xdp bool, ranks int) ([]linkSet, error) {
	sets := make([]linkSet, ranks)
	for number, path := range paths {
		if path.Err != nil {
			continue
		}
		request := privsep.Request{
			Interface: path.Interface, Address: path.Address.Addr(), Ports: h.ports, Ranks: ranks,
			XDP: xdp, Required: h.setup.Link == LinkXDP, Mode: h.setup.XDPMode,
		}
		if path.Echo != nil && !h.setup.Encrypt { // The programs answer nothing of an encrypted job's.
			request.TestKey = path.Echo.Key
		}
		all, files, err := h.broker(xdp).OpenSockets(request)
		if err != nil {
			for _, set := range sets {
				rpc.CloseAll(set.files)
			}
			return nil, err
		}
		for i, sockets := range all {
			sets[i].rails = append(sets[i].rails, Rail{
				Number: number, Interface: path.Interface, MTU: path.PathMTU, LineRate: path.LineRate, SegmentsUDP: path.SegmentsUDP,
				Echo: path.Echo, Sockets: sockets,
			})
			sets[i].files, files = append(sets[i].files, files[:sockets.Files]...), files[sockets.Files:]
		}
	}
	return sets, nil
}

func (a *Agent) open(rank int, main bool, device Device) (Links, []*os.File, error) {
	n := &a.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if !main {
		return a.openDevice(device)
	}
	set := n.ready[rank]
	delete(n.ready, rank)
	var shared []*os.File
	var err error
	if n.memory != nil {
		shared, err = n.memory.fetch()
	}
	return Links{Rails: set.rails, TCPStreams: a.wantsXDP(), Oversubscribed: n.oversubscribed}, append(set.files, shared...), err
}

// oversubscribed reports whether this host's ranks outnumber the cores that they may use between them.
func (a *Agent) oversubscribed() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	cores := map[int]bool{}
	for _, c := range a.clients {
		allowed, _ := cpu.Allowed(c.pid) // A rank that has gone adds none.
		for _, core := range allowed {
			cores[core] = true
		}
	}
	return len(a.clients) > cpu.Usable(len(cores))
}
