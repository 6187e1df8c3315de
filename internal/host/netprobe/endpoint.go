// Package netprobe finds the networks over which a job's hosts really reach each other.
//
// Every host publishes a HostInfo of its addresses. Each then tries its own against those of host 0
// (ProbeFirstHost). An address of host 0 that everyone reached becomes a rail (Rails). Last, every host
// tries every other on each rail, and finds how large a packet gets through (ProbeRails).
//
// While the job runs, the same ports can show which host is cut off (Reachable, Dial).
package netprobe

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/safchain/ethtool"
)

// ErrNoInterface reports a host with no address that a job could use.
var ErrNoInterface = errors.New("no usable network interface")

// Endpoint is one address of a host, with the port where it answers probes.
type Endpoint struct {
	Interface string
	Address   netip.AddrPort
	TCPPort   uint16 `json:",omitempty"` // zero unless ListenTCP has opened one
	MTU       int
	Speed     int // Mbit/s, or zero if the driver does not say
	// LineRate is Speed in bytes a microsecond, or zero if no wire holds the interface to it.
	LineRate int `json:",omitempty"`
	// SegmentsUDP says that the interface cuts batches into frames, so that the kernel need not.
	SegmentsUDP bool `json:",omitempty"`

	index  int // of the interface; known on its own host only, as is subnet
	subnet netip.Prefix
}

// HostInfo is what a host tells the others.
type HostInfo struct {
	Name string
	// Namespace identifies the kernel and network namespace: two names may lead to one machine.
	Namespace string
	Endpoints []Endpoint // the most promising first
}

// Selector is a comma-separated list of interface names and subnets. The empty one selects all.
type Selector string

func (s Selector) matches(name string, address netip.Addr) bool {
	return s == "" || slices.ContainsFunc(strings.Split(string(s), ","), func(item string) bool {
		subnet, err := netip.ParsePrefix(item)
		return item == name || err == nil && subnet.Contains(address)
	})
}

// endpoints returns the selected addresses that other hosts might reach, without ports.
func endpoints(selector Selector) ([]Endpoint, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	tool, err := ethtool.NewEthtool()
	if err != nil {
		return nil, err
	}
	defer tool.Close()

	var found []Endpoint
	for _, device := range interfaces {
		if device.Flags&net.FlagUp == 0 || device.Flags&net.FlagLoopback != 0 {
			continue
		}
		addresses, err := device.Addrs()
		if err != nil {
			return nil, err
		}
		megabits := speed(tool, device.Name)
		features, _ := tool.Features(device.Name) // Drivers need not answer.
		for _, address := range addresses {
			subnet, err := netip.ParsePrefix(address.String())
			if ip := subnet.Addr(); err == nil && (ip.Is4() || ip.IsGlobalUnicast()) && selector.matches(device.Name, ip) {
				found = append(found, Endpoint{
					Interface: device.Name, Address: netip.AddrPortFrom(ip, 0), MTU: min(device.MTU, math.MaxUint16),
					Speed: megabits, LineRate: lineRate(tool, device.Name, megabits), SegmentsUDP: features["tx-udp-segmentation"],
					index: device.Index, subnet: subnet,
				})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Endpoint) int { return b.Speed - a.Speed })
	return found, nil
}

func speed(tool *ethtool.Ethtool, name string) int {
	megabits, err := tool.CmdGet(&ethtool.EthtoolCmd{}, name)
	if err != nil || megabits == math.MaxUint32 {
		return 0
	}
	return int(megabits)
}

// lineRate ignores the drivers that state a speed and are not bound by it.
func lineRate(tool *ethtool.Ethtool, name string, megabits int) int {
	driver, err := tool.DriverName(name)
	if err != nil || slices.Contains([]string{"veth", "bridge", "tun"}, driver) {
		return 0
	}
	return megabits / 8
}

// Namespace identifies this thread's kernel and network namespace.
func Namespace() (string, error) {
	boot, bootErr := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, err := os.Readlink("/proc/thread-self/ns/net")
	return fmt.Sprintf("%.36s %s", boot, namespace), errors.Join(bootErr, err)
}

// Addresses returns those of this host that others might reach, the most promising first.
func Addresses(selector Selector) (addresses []netip.Addr, err error) {
	found, err := endpoints(selector)
	for _, endpoint := range found {
		addresses = append(addresses, endpoint.Address.Addr())
	}
	return addresses, err
}

// Toward returns the endpoint from which the kernel would send to an address, which may be this host's own. It
// sends nothing.
func Toward(selector Selector, to netip.Addr) (Endpoint, error) {
	found, err := endpoints(selector)
	if err != nil {
		return Endpoint{}, err
	}
	if own := slices.IndexFunc(found, func(e Endpoint) bool { return e.Address.Addr() == to }); own >= 0 {
		return found[own], nil
	}
	if i, ok := routeTo(found, to); ok {
		return found[i], nil
	}
	return Endpoint{}, fmt.Errorf("%w: none has a route to %s; --iface chooses among them", ErrNoInterface, to)
}
