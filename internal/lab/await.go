package lab

import (
	"fmt"
	"net/netip"
	"time"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

const (
	awaitTimeout  = 30 * time.Second
	awaitInterval = 200 * time.Microsecond
)

func awaitCarrier(name string) error {
	return await("the carrier of "+name, func() (bool, error) {
		link, err := netlink.LinkByName(name)
		return err == nil && link.Attrs().OperState == netlink.OperUp, err
	})
}

// awaitAddress waits until the kernel takes frames for addr as its own.
func awaitAddress(addr netip.Addr) error {
	return await("the address "+addr.String(), func() (bool, error) {
		routes, err := netlink.RouteGet(addr.AsSlice())
		return len(routes) > 0 && routes[0].Type == unix.RTN_LOCAL, err
	})
}

func await(what string, ready func() (bool, error)) error {
	for start := time.Now(); time.Since(start) < awaitTimeout; time.Sleep(awaitInterval) {
		ok, err := ready()
		if err != nil {
			return fmt.Errorf("wait for %s: %w", what, err)
		}
		if ok {
			return nil
		}
	}
	return fmt.Errorf("%s is not ready after %v", what, awaitTimeout)
}
