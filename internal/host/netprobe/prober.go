package netprobe

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/host/ports"
	"github.com/xmpi-go/xmpi/proto"
)

// ErrBlocked reports two hosts that cannot exchange datagrams.
var ErrBlocked = errors.New("blocked path")

const (
	firstRetry = 4 * time.Millisecond
	lastRetry  = 50 * time.Millisecond
	// probeTimeout is how long a path may stay silent. It is counted in retries, not by the clock, so
	// that a host which is itself stalled does not blame the network.
	probeTimeout = 7 * time.Second
)

// probe tests whether a packet of one size reaches an address, and its answer comes back.
type probe struct {
	from      int // endpoint of this host
	host      int
	to        netip.AddrPort
	size      int // of the IP packet, or zero for the smallest
	answers   int
	number    uint32
	afterInit bool

	sent, answered uint32 // the last Try of each; an answer counts only once
}

// Prober sends and answers one host's probes. Its methods are called in turn: ProbeFirstHost, and then
// ProbeRails or ProbeAll. UseRails may follow ProbeRails.
type Prober struct {
	Info    HostInfo
	sockets []*net.UDPConn // one for each endpoint

	key     proto.JobKey
	testKey proto.JobKey
	host    int
	infos   []HostInfo
	probes  []*probe
	answers chan packet

	listeners map[int]*net.TCPListener // by endpoint
	rails     []Rail                   // that UseRails was given
	started   atomic.Bool              // Init is over
	probing   sync.Mutex
}

// Listen opens a port on every selected address of this host.
func Listen(name string, selector Selector, portRange ports.Range) (*Prober, error) {
	candidates, err := endpoints(selector)
	if err != nil {
		return nil, err
	}
	p := &Prober{Info: HostInfo{Name: name}, answers: make(chan packet, 4096), listeners: map[int]*net.TCPListener{}}
	p.Info.Namespace, err = Namespace()
	if err != nil {
		return nil, err
	}
	for _, endpoint := range candidates {
		socket, err := ports.Bind(portRange, func(port uint16) (*net.UDPConn, error) {
			return listen(netip.AddrPortFrom(endpoint.Address.Addr(), port))
		})
		if errors.Is(err, syscall.EADDRNOTAVAIL) { // An IPv6 address that is tentative or a duplicate.
			continue
		}
		if err != nil {
			p.Close()
			return nil, err
		}
		endpoint.Address = netip.AddrPortFrom(endpoint.Address.Addr(), socket.LocalAddr().(*net.UDPAddr).AddrPort().Port())
		p.sockets, p.Info.Endpoints = append(p.sockets, socket), append(p.Info.Endpoints, endpoint)
	}
	switch {
	case len(p.sockets) > 0:
		return p, nil
	case selector != "":
		return nil, fmt.Errorf("%w on %s: none that is up matches --iface %s", ErrNoInterface, name, selector)
	}
	return nil, fmt.Errorf("%w on %s: only loopback has an address", ErrNoInterface, name)
}

// listen returns a socket whose datagrams are never fragmented, here or on the way.
func listen(local netip.AddrPort) (*net.UDPConn, error) {
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(local))
	if err != nil {
		return nil, err
	}
	level, option, value := unix.IPPROTO_IP, unix.IP_MTU_DISCOVER, unix.IP_PMTUDISC_PROBE
	if local.Addr().Is6() {
		level, option, value = unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER, unix.IPV6_PMTUDISC_PROBE
	}
	var optionErr error
	raw, err := socket.SyscallConn()
	if err == nil {
		err = raw.Control(func(fd uintptr) { optionErr = unix.SetsockoptInt(int(fd), level, option, value) })
	}
	if err = errors.Join(err, optionErr); err != nil {
		socket.Close()
		return nil, err
	}
	return socket, nil
}

// Close stops answering probes.
func (p *Prober) Close() {
	for endpoint := range p.sockets {
		p.closeEndpoint(endpoint)
	}
}

func (p *Prober) closeEndpoint(endpoint int) {
	p.sockets[endpoint].Close()
	if listener := p.listeners[endpoint]; listener != nil {
		listener.Close()
	}
}

// Name returns that of a host of the job. It follows ProbeFirstHost.
func (p *Prober) Name(host int) string { return p.infos[host].Name }

func (p *Prober) serve(socket *net.UDPConn) {
	buffer, latest := make([]byte, math.MaxUint16), replayFilter{}
	for {
		n, from, err := socket.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return
		}
		switch got, ok := parsePacket(p.key, buffer[:n]); {
		case ok && got.Answer && int(got.Sender) == p.host:
			select {
			case p.answers <- got:
			default: // As good as lost on the wire.
			}
		case ok && !got.Answer && int(got.Host) == p.host && (!p.started.Load() || latest.accept(got)):
			got.Answer = true
			p.transmit(socket, got, 0, from)
		case !ok && p.echoes(buffer[:n], from):
			_, _ = socket.WriteToUDPAddrPort(buffer[:n], from) // The test tries again.
		}
	}
}

func (p *Prober) transmit(socket *net.UDPConn, head packet, size int, to netip.AddrPort) {
	headers := 20 + 8
	if to.Addr().Is6() {
		headers = 40 + 8
	}
	_, _ = socket.WriteToUDPAddrPort(head.encode(p.key, size-headers), to) // A refusal shows as silence.
}

func (p *Prober) newProbe(from, host int, to netip.AddrPort, size int) *probe {
	pr := &probe{from: from, host: host, to: to, size: size, number: uint32(len(p.probes))}
	p.probes = append(p.probes, pr)
	return pr
}

func (p *Prober) send(pr *probe) {
	pr.sent++
	p.transmit(p.sockets[pr.from], packet{Sender: uint32(p.host), Host: uint32(pr.host), Probe: pr.number, Try: pr.sent, AfterInit: pr.afterInit}, pr.size, pr.to)
}

// repeat sends the probes that open returns, again and again, until it returns none or probeTimeout
// is over. open is told how long the attempt has lasted.
func (p *Prober) repeat(open func(waited time.Duration) []*probe) {
	for waited, pause := time.Duration(0), firstRetry; waited < probeTimeout; {
		probes := open(waited)
		if len(probes) == 0 {
			return
		}
		for _, pr := range probes {
			p.send(pr)
		}
		for retry, due := time.After(pause), false; !due; {
			select {
			case <-retry:
				due = true
			case got := <-p.answers:
				if int(got.Probe) < len(p.probes) && got.Try > p.probes[got.Probe].answered {
					pr := p.probes[got.Probe]
					pr.answers, pr.answered = pr.answers+1, got.Try
				}
				if len(p.answers) == 0 && len(open(waited)) == 0 {
					return
				}
			}
		}
		// Many that are unanswered mean busy hosts rather than loss.
		waited, pause = waited+pause, min(2*pause, lastRetry*time.Duration(1+min(len(probes)/16, 4)))
	}
}

func (p *Prober) blocked(pr *probe) error {
	return fmt.Errorf("%w: %s (%s) got no answer from %s (%s, UDP port %d) in %v; let UDP pass between them (--ports fixes the range), or name another network with --iface",
		ErrBlocked, p.Info.Name, p.Info.Endpoints[pr.from].Address.Addr(), p.infos[pr.host].Name, pr.to.Addr(), pr.to.Port(), probeTimeout)
}
