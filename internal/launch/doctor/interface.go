package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/safchain/ethtool"
	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/link/nic"
	"github.com/xmpi-go/xmpi/internal/link/xdp"
)

// checkedNIC is an interface that is being checked.
type checkedNIC struct {
	Interface
	attrs    *netlink.LinkAttrs
	channels ethtool.Channels
	findings []Finding
}

// find takes the command word by word: an interface's name may hold almost any character.
func (n *checkedNIC) find(problem string, command ...string) {
	n.findings = append(n.findings, Finding{Interface: n.Name, Problem: problem, Command: shellquote.Join(command...)})
}

// checkInterfaces covers those with an address in info. Of the rest, it covers the ones that the
// user named, or else the hardware that is not part of a bond or bridge.
func (c *checker) checkInterfaces(info netprobe.HostInfo) error {
	links, err := netlink.LinkList()
	if err != nil {
		return err
	}
	tool, err := ethtool.NewEthtool()
	if err != nil {
		return err
	}
	defer tool.Close()
	for _, link := range links {
		attrs := link.Attrs()
		n := &checkedNIC{Interface: Interface{Name: attrs.Name, MTU: attrs.MTU, Addresses: []netip.Addr{}}, attrs: attrs}
		for _, endpoint := range info.Endpoints {
			if endpoint.Interface == n.Name {
				n.Addresses, n.Speed = append(n.Addresses, endpoint.Address.Addr()), endpoint.Speed
			}
		}
		named := slices.Contains(strings.Split(string(c.options.Interfaces), ","), n.Name)
		spare := c.options.Interfaces == "" && link.Type() == "device" && attrs.MasterIndex == 0 && attrs.EncapType == "ether"
		if len(n.Addresses) == 0 && !named && !spare {
			continue
		}
		// Drivers need not answer either question.
		driver, _ := tool.DriverName(n.Name)
		n.Driver = cmp.Or(driver, link.Type())
		n.channels, _ = tool.GetChannels(n.Name)
		c.checkInterface(n)
		c.Interfaces, c.Findings = append(c.Interfaces, n.Interface), append(c.Findings, n.findings...)
	}
	return nil
}

func (c *checker) checkInterface(n *checkedNIC) {
	device, err := nic.Inspect(n.Name)
	if err == nil && c.mode != bpf.Auto {
		err = xdp.CheckSteering(device)
	}
	n.Queues = device.Queues
	if !n.usable() {
		return
	}
	n.Link = agent.LinkUDP
	if err != nil {
		if errors.Is(err, nic.ErrNotEthernet) || c.hostAllows {
			n.find(err.Error())
		}
		return
	}
	mode, works := "ring", true
	if c.mode != bpf.Auto {
		mode, works = string(c.mode), n.checkNoProgram()
	}
	if c.mode == bpf.Native {
		works = n.checkNative(device.Features) && works
	}
	if works && c.hostAllows {
		n.Link, n.Mode = agent.LinkXDP, mode
	}
	n.checkQueues(c.Cores)
}

func (n *checkedNIC) usable() bool {
	switch {
	case n.attrs.Flags&net.FlagUp == 0:
		n.find("it is down", "ip", "link", "set", "dev", n.Name, "up")
	case n.attrs.OperState == netlink.OperDown || n.attrs.OperState == netlink.OperLowerLayerDown:
		n.find("it has no carrier")
	case len(n.Addresses) == 0:
		n.find("it has no address that a job could use")
	default:
		return true
	}
	return false
}

func (n *checkedNIC) checkNoProgram() bool {
	if n.attrs.Xdp == nil || !n.attrs.Xdp.Attached {
		return true
	}
	mode := "xdpdrv"
	switch n.attrs.Xdp.AttachMode {
	case nl.XDP_ATTACHED_SKB:
		mode = "xdpgeneric"
	case nl.XDP_ATTACHED_HW:
		mode = "xdpoffload"
	}
	n.find(bpf.Occupant(n.attrs.Index)+" is attached, and xmpi never replaces one: end its owner or, if it has none and nothing needs it, detach it",
		"ip", "link", "set", "dev", n.Name, mode, "off")
	return false
}

// linearMTU is about the most that drivers take in native mode when a frame must fit one page of
// 4 KiB, beside the headroom and the kernel's own bookkeeping. Some take less.
const linearMTU = 3498

func (n *checkedNIC) checkNative(features nic.Features) bool {
	tooLarge := features.Redirect && n.MTU > linearMTU && !features.MultiBuffer
	if tooLarge {
		n.find(fmt.Sprintf("an MTU of %d is too large for native mode in this driver", n.MTU), "ip", "link", "set", "dev", n.Name, "mtu", strconv.Itoa(linearMTU))
	}
	half := n.halfQueues()
	switch {
	case half > 0:
		n.find("this driver allows native mode only with half its queues in use", n.setQueues(half)...)
	case !features.Redirect:
		n.find("the driver offers no native XDP with redirection")
	}
	return features.Redirect && !tooLarge && half == 0
}

func (n *checkedNIC) checkQueues(cores int) {
	if most := min(cores, n.mostQueues()); n.Queues < most {
		n.find(fmt.Sprintf("only %d of the ranks on its %d cores would get a queue for AF_XDP", n.Queues, cores), n.setQueues(most)...)
	}
}

// reservesHalf says that the driver keeps half its queues for XDP to transmit on.
func (n *checkedNIC) reservesHalf() bool { return n.Driver == "ena" || n.Driver == "gve" }

func (n *checkedNIC) mostQueues() int {
	most := int(cmp.Or(n.channels.MaxCombined, min(n.channels.MaxRx, n.channels.MaxTx)))
	if n.reservesHalf() {
		return most / 2
	}
	return most
}

// halfQueues returns the number of queues to go down to, or zero if there is no need or no way.
func (n *checkedNIC) halfQueues() int {
	if most := n.mostQueues(); n.reservesHalf() && int(n.channels.CombinedCount+n.channels.TxCount) > most {
		return most
	}
	return 0
}

func (n *checkedNIC) setQueues(count int) []string {
	number := strconv.Itoa(count)
	if n.channels.MaxCombined > 0 {
		return []string{"ethtool", "-L", n.Name, "combined", number}
	}
	return []string{"ethtool", "-L", n.Name, "rx", number, "tx", number}
}
