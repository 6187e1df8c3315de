package nic

import (
	"fmt"
	"time"

	"github.com/vishvananda/netlink"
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

// AwaitCarrier returns once it can, with the time that it could not.
func (d Device) AwaitCarrier() (down time.Duration, err error) {
	for start := time.Now(); !d.HasCarrier(); down = time.Since(start) {
		if down > carrierTimeout {
			return down, fmt.Errorf("no carrier after %v", carrierTimeout)
		}
		time.Sleep(10 * time.Millisecond)
	}
	return down, nil
}
