// Package nic tells what a network interface and its driver offer. It changes nothing, and needs no
// privilege. Every call is about the calling thread's network namespace.
package nic

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/safchain/ethtool"
	"github.com/vishvananda/netlink"
)

// ErrNotEthernet means that an interface can have neither a receive ring nor AF_XDP.
var ErrNotEthernet = errors.New("the receive ring and AF_XDP need an Ethernet interface")

// Device is an interface as it was at one moment. Attaching an XDP program may change its queues.
type Device struct {
	Name, Kind, Driver string
	Index, MTU         int
	// Queues counts those that both receive and transmit, and RSSQueues those of them that a flow may be
	// hashed to.
	Queues, RSSQueues int
	// Descriptors is the length of a queue's receive ring, or zero if the driver does not say.
	Descriptors int
	Features    Features
}

// Inspect returns ErrNotEthernet with all that it has found.
func Inspect(name string) (Device, error) {
	found, err := netlink.LinkByName(name)
	if _, absent := errors.AsType[netlink.LinkNotFoundError](err); absent {
		return Device{}, errors.New("there is no such interface; ip link lists them")
	}
	if err != nil {
		return Device{}, err
	}
	tool, err := ethtool.NewEthtool()
	if err != nil {
		return Device{}, err
	}
	defer tool.Close()
	// Drivers need not answer any of these.
	driver, _ := tool.DriverName(name)
	channels, _ := tool.GetChannels(name)
	indirection, _ := tool.GetIndir(name)
	ring, _ := tool.GetRing(name)

	attrs := found.Attrs()
	d := Device{
		Name: name, Kind: found.Type(), Driver: cmp.Or(driver, found.Type()), Index: attrs.Index, MTU: attrs.MTU,
		Queues:      max(1, int(channels.CombinedCount+min(channels.RxCount, channels.TxCount))),
		Descriptors: int(ring.RxPending), Features: featuresOf(attrs.Index),
	}
	d.Queues = d.transmitting(d.Queues)
	d.RSSQueues = d.Queues
	if table := indirection.RingIndex[:indirection.Size]; len(table) > 0 {
		d.RSSQueues = min(d.Queues, int(slices.Max(table))+1)
	}
	if attrs.EncapType != "ether" {
		return d, fmt.Errorf("link type is %s: %w", attrs.EncapType, ErrNotEthernet)
	}
	return d, nil
}

// Stacked reports whether the interface lies on others, and has no receive queues of its own.
func (d Device) Stacked() bool {
	return slices.Contains([]string{"bond", "team", "vlan", "bridge"}, d.Kind)
}

// Siblings returns the indices of the other Ethernet interfaces on its subnets. Linux answers ARP for any of
// its addresses on each, so a frame for this one may arrive there.
func (d Device) Siblings() (indices []int) {
	addresses, _ := netlink.AddrList(nil, netlink.FAMILY_V4) // With none, there is no sibling.
	for _, other := range addresses {
		shares := slices.ContainsFunc(addresses, func(own netlink.Addr) bool { return own.LinkIndex == d.Index && own.Contains(other.IP) })
		if !shares || other.LinkIndex == d.Index || slices.Contains(indices, other.LinkIndex) {
			continue
		}
		if found, err := netlink.LinkByIndex(other.LinkIndex); err == nil && found.Attrs().EncapType == "ether" {
			indices = append(indices, other.LinkIndex)
		}
	}
	return indices
}

// Hardware returns the interface itself or, if it is Stacked, those at the bottom.
func (d Device) Hardware() (devices []Device) {
	if !d.Stacked() {
		return []Device{d}
	}
	links, _ := netlink.LinkList()
	parent := 0
	if own, err := netlink.LinkByIndex(d.Index); err == nil && own.Attrs().NetNsID < 0 { // Otherwise the index is another namespace's.
		parent = own.Attrs().ParentIndex
	}
	for _, l := range links {
		if attrs := l.Attrs(); attrs.MasterIndex == d.Index || attrs.Index == parent {
			if lower, err := Inspect(attrs.Name); err == nil {
				devices = append(devices, lower.Hardware()...)
			}
		}
	}
	return devices
}

// Offloads returns the names of those that are on, as ethtool has them.
func (d Device) Offloads() (names []string) {
	tool, err := ethtool.NewEthtool()
	if err != nil {
		return nil
	}
	defer tool.Close()
	features, _ := tool.Features(d.Name)
	for name, on := range features {
		if on {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
