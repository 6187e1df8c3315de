package nic

import (
	"fmt"
	"time"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"
)

// carrierTimeout allows for 10GBASE-T, which takes the longest to train.
const carrierTimeout = 30 * time.Second

// HasCarrier reports whether the interface can transmit now.
func (d Device) HasCarrier() bool {
	const up = unix.IFF_LOWER_UP | unix.IFF_RUNNING
	found, err := netlink.LinkByIndex(d.Index)
	return err == nil && found.Attrs().RawFlags&up == up
}

// AwaitCarrier returns once it can.
func (d Device) AwaitCarrier() error {
	for start := time.Now(); !d.HasCarrier(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > carrierTimeout {
			return fmt.Errorf("no carrier after %v", carrierTimeout)
		}
	}
	return nil
}

// CarrierLosses counts the times that the link has gone down, however briefly.
func (d Device) CarrierLosses() uint32 {
	request, message := nl.NewNetlinkRequest(unix.RTM_GETLINK, 0), nl.NewIfInfomsg(unix.AF_UNSPEC)
	message.Index = int32(d.Index)
	request.AddData(message)
	replies, err := request.Execute(unix.NETLINK_ROUTE, unix.RTM_NEWLINK)
	if err != nil || len(replies) == 0 {
		return 0
	}
	attributes, _ := nl.ParseRouteAttrAsMap(replies[0][unix.SizeofIfInfomsg:]) // The kernel wrote them.
	if count, told := attributes[unix.IFLA_CARRIER_DOWN_COUNT]; told {
		return nl.NativeEndian().Uint32(count.Value)
	}
	return 0
}
