package doctor

import (
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
)

// checkInterfaces covers those with an address in info. Of the rest, it covers the ones that the
// user named, or else the hardware that is not part of a bond or bridge.
func (c *checker) checkInterfaces(info netprobe.HostInfo) error {
	links, err := netlink.LinkList()
	if err != nil {
		return err
	}
	for _, link := range links {
		attrs := link.Attrs()
		i := Interface{Name: attrs.Name, MTU: attrs.MTU, Addresses: []netip.Addr{}}
		for _, endpoint := range info.Endpoints {
			if endpoint.Interface == i.Name {
				i.Addresses, i.Speed = append(i.Addresses, endpoint.Address.Addr()), endpoint.Speed
			}
		}
		named := slices.Contains(strings.Split(string(c.options.Interfaces), ","), i.Name)
		spare := c.options.Interfaces == "" && link.Type() == "device" && attrs.MasterIndex == 0 && attrs.EncapType == "ether"
		if len(i.Addresses) == 0 && !named && !spare {
			continue
		}
		a := inspect(i.Name)
		i.Driver, i.Queues = a.Driver, a.Queues
		c.Interfaces = append(c.Interfaces, i)
		c.checkState(i, attrs)
		c.diagnoseOccupant(attrs)
		c.diagnoseRefusal(a)
	}
	return nil
}

func (c *checker) checkState(i Interface, attrs *netlink.LinkAttrs) {
	switch {
	case attrs.Flags&net.FlagUp == 0:
		c.find(finding(i.Name, "it is down", "ip", "link", "set", "dev", i.Name, "up"))
	case attrs.OperState == netlink.OperDown || attrs.OperState == netlink.OperLowerLayerDown:
		c.find(finding(i.Name, "it has no carrier"))
	case len(i.Addresses) == 0:
		c.find(finding(i.Name, "it has no address that a job could use"))
	}
}

func (c *checker) diagnoseOccupant(attrs *netlink.LinkAttrs) {
	if attrs.Xdp == nil || !attrs.Xdp.Attached {
		return
	}
	c.occupied = append(c.occupied, attrs.Name)
	mode := "xdpdrv"
	switch attrs.Xdp.AttachMode {
	case nl.XDP_ATTACHED_SKB:
		mode = "xdpgeneric"
	case nl.XDP_ATTACHED_HW:
		mode = "xdpoffload"
	}
	problem := bpf.Occupant(attrs.Index) + " is attached, and xmpi never replaces one: end its owner or, if it has none and nothing needs it, detach it"
	c.diagnose(finding(attrs.Name, problem, "ip", "link", "set", "dev", attrs.Name, mode, "off"), bpf.ErrOccupied.Error())
}

// diagnoseRefusal is for a driver that refuses native mode, on which --link xdp falls back to generic mode.
func (c *checker) diagnoseRefusal(a adapter) {
	if c.options.XDPMode == string(bpf.Generic) {
		return
	}
	for _, f := range a.judgeNative() {
		for _, symptom := range []string{"the driver refuses XDP in native mode", "generic XDP has a cost"} {
			c.Diagnoses = append(c.Diagnoses, diagnosis{Symptom: symptom, Finding: f, Follows: true})
		}
	}
}
