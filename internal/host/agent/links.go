package agent

import (
	"fmt"
	"os"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/cpu"
	"github.com/xmpi-go/xmpi/internal/host/privsep"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link/shm"
)

// linkSet is a rank's sockets on every rail.
type linkSet struct {
	rails []Rail
	files []*os.File
}

// prepare makes every rank's main links. Going in order gives scarce queues to the lowest ranks,
// which lead their host in collectives.
func (a *Agent) prepare() (err error) {
	n := &a.network
	n.oversubscribed = a.config.Oversubscribed || a.oversubscribed()
	if len(a.config.Ranks) > 1 && a.config.Link != LinkUDP {
		n.segment, err = shm.NewSegment(len(a.config.Ranks))
		if err != nil {
			return err
		}
	}
	n.broker = privsep.Local()
	if a.wantsXDP() {
		n.broker = privsep.Privileged(a.config.Self)
	}
	if n.prober == nil && a.config.Link != LinkUDP {
		return nil
	}

	n.ready = map[int]linkSet{}
	for _, rank := range a.config.Ranks {
		n.ready[rank], err = a.openSockets()
		if err != nil {
			return err
		}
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

func (a *Agent) openSockets() (set linkSet, err error) {
	for number, path := range a.network.paths {
		if path.Err != nil {
			continue
		}
		request := privsep.Request{
			Interface: path.Interface, Address: path.Address.Addr(), Ports: a.ports,
			XDP: a.wantsXDP(), Required: a.config.Link == LinkXDP, Mode: a.config.XDPMode,
		}
		if path.Echo != nil && !a.config.Encrypt { // The programs answer nothing of an encrypted job's.
			request.TestKey = path.Echo.Key
		}
		sockets, files, err := a.network.broker.OpenSockets(request)
		if err != nil {
			rpc.CloseAll(set.files)
			return linkSet{}, err
		}
		set.rails = append(set.rails, Rail{
			Number: number, Interface: path.Interface, MTU: path.PathMTU, LineRate: path.LineRate, SegmentsUDP: path.SegmentsUDP,
			Files: len(files), Echo: path.Echo, Sockets: sockets,
		})
		set.files = append(set.files, files...)
	}
	return set, nil
}

// beginTransfer waits until links can be handed out. A transfer lasts until they are received, but a
// rank that is stopped or dead holds up the others for a second only.
func (a *Agent) beginTransfer(received <-chan struct{}) {
	<-a.network.configured
	a.transfers <- struct{}{}
	go func() {
		select {
		case <-received:
			<-a.transfers
		case <-time.After(time.Second):
			<-a.transfers
			<-received
		}
	}()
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
	if n.segment != nil {
		shared, err = rpc.Copies(n.segment.Files()...)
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
