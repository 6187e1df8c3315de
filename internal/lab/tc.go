package lab

import (
	"errors"
	"fmt"
	"time"

	"github.com/cilium/ebpf"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// attachIngress runs program on every frame that link receives. It uses a
// classic filter, since a tcx link costs an RCU grace period each to attach
// and to close.
func attachIngress(link netlink.Link, program *ebpf.Program) error {
	index := link.Attrs().Index
	err := netlink.QdiscAdd(&netlink.Clsact{QdiscAttrs: netlink.QdiscAttrs{
		LinkIndex: index, Parent: netlink.HANDLE_CLSACT, Handle: netlink.MakeHandle(0xffff, 0),
	}})
	if err == nil {
		err = netlink.FilterAdd(&netlink.BpfFilter{
			FilterAttrs:  netlink.FilterAttrs{LinkIndex: index, Parent: netlink.HANDLE_MIN_INGRESS, Protocol: unix.ETH_P_ALL},
			Fd:           program.FD(),
			DirectAction: true,
		})
	}
	if err != nil {
		return fmt.Errorf("attach a tc program to %s: %w", link.Attrs().Name, err)
	}
	return nil
}

const (
	// burstTime of traffic may pass at once, which makes up for late timers.
	burstTime = 500 * time.Microsecond

	// portQueueTime of traffic waits in front of a host: 1 MiB at 1 Gbit/s.
	portQueueTime  = 8389 * time.Microsecond
	minQueueFrames = 64

	// senderQueueBytes is more than a socket's buffer, so that a sender is
	// held back, as by its own NIC, before it loses anything.
	senderQueueBytes = 64 << 20

	ethernetHeaderBytes = 14
)

// limitRate shapes both directions of a port: the lane transmits what the
// host sends, and the leg what it is to receive.
func limitRate(lane, leg netlink.Link, config Config) error {
	rate := config.Rate / 8
	frame := uint64(config.MTU + ethernetHeaderBytes)
	bytesIn := func(d time.Duration) uint64 { return uint64(float64(rate) * d.Seconds()) }
	burst := max(bytesIn(burstTime), 2*frame)
	return errors.Join(
		addTokenBucket(lane, rate, burst, senderQueueBytes),
		addTokenBucket(leg, rate, burst, max(bytesIn(portQueueTime), minQueueFrames*frame)),
	)
}

func addTokenBucket(link netlink.Link, bytesPerSecond, burst, queue uint64) error {
	err := netlink.QdiscAdd(&netlink.Tbf{
		QdiscAttrs: netlink.QdiscAttrs{LinkIndex: link.Attrs().Index, Parent: netlink.HANDLE_ROOT},
		Rate:       bytesPerSecond,
		Buffer:     netlink.Xmittime(bytesPerSecond, uint32(burst)),
		Limit:      uint32(queue),
	})
	if err != nil {
		return fmt.Errorf("limit the rate of %s: %w", link.Attrs().Name, err)
	}
	return nil
}
