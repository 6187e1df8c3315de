package doctor

import (
	"cmp"
	"errors"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/link/rail"
	"github.com/xmpi-go/xmpi/xsk"
)

// modeRing is the Mode of an xdp link that no XDP program redirects to.
const modeRing = "ring"

// checkRails records what the start-up has opened, and judges the settings under it.
func (c *checker) checkRails(rails []*rail.Rail) {
	for _, r := range rails {
		if i := c.interfaceNamed(r.Config().Interface); i != nil { // unless it has appeared since the survey
			c.recordRail(i, r)
			c.checkAdapter(*i, r.Bulk.Local().Addr().Is6())
		}
		c.find(judgeUDPBuffers(udpBuffers(r.Bulk.Descriptors()[0]))...)
	}
	if c.options.Link != agent.LinkUDP {
		c.checkTCPBuffers()
	}
}

func (c *checker) recordRail(i *Interface, r *rail.Rail) {
	i.Link, i.Tested = agent.LinkUDP, r.Tested()
	if echo := r.Config().Echo; echo != nil && !i.Tested {
		c.find(finding(i.Name, "a rank's own port got no answer from "+echo.Remote.Addr().String()+
			", so a job may stall: let UDP pass on all ports, or on all of --ports"))
	}
	if r.Fast == nil {
		return
	}
	i.Link, i.Mode = agent.LinkXDP, modeRing
	if socket := r.Fast.Socket(); socket != nil {
		i.Mode, i.ZeroCopy = cmp.Or(string(r.Config().Grant.Mode), modeRing), socket.Config().ZeroCopy
	} else if !r.Faults.Socket && c.Privilege != "" { // Either has a finding already.
		c.find(finding(i.Name, "small frames leave by a kernel socket, since "+whyNoSocket()))
	}
}

// whyNoSocket needs no privilege: the kernel looks for the family first.
func whyNoSocket() string {
	fd, err := unix.Socket(unix.AF_XDP, unix.SOCK_RAW|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		unix.Close(fd)
	}
	if errors.Is(err, unix.EAFNOSUPPORT) {
		return xsk.ErrUnsupported.Error()
	}
	return "AF_XDP could be bound to no queue: another job may hold them all"
}

func (c *checker) checkAdapter(i Interface, ipv6 bool) {
	a := inspect(i.Name)
	if i.Link == agent.LinkXDP {
		c.find(a.judgeQueues(c.Cores)...)
		if !slices.Contains(c.occupied, i.Name) {
			c.Advice = append(c.Advice, a.adviseAttach()...)
		}
	}
	for _, device := range a.Hardware() {
		port := inspect(device.Name)
		if port.HashesAddressesOnly(ipv6) {
			c.find(port.judgeHash(ipv6, i.Link == agent.LinkXDP && i.Mode != modeRing, c.Cores)...)
		}
		c.find(port.judgeModeration()...)
	}
}
