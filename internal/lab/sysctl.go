package lab

import (
	"errors"
	"io/fs"
	"os"
)

// setSysctl writes a setting under net/ in the calling thread's namespace.
func setSysctl(name, value string) error {
	return os.WriteFile("/proc/sys/net/"+name, []byte(value), 0)
}

// disableSysctl turns off a part of the kernel, if the kernel has that part.
func disableSysctl(name, value string) error {
	if err := setSysctl(name, value); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// configureIPv6 makes an interface that is still down either silent in IPv6,
// or ready for it as soon as it is up.
func configureIPv6(name string, enabled bool) error {
	dir := "ipv6/conf/" + name + "/"
	if !enabled {
		return disableSysctl(dir+"disable_ipv6", "1")
	}
	return errors.Join(
		setSysctl(dir+"disable_ipv6", "0"),
		setSysctl(dir+"accept_dad", "0"),
		setSysctl(dir+"router_solicitations", "0"),
		setSysctl(dir+"keep_addr_on_down", "1"), // as IPv4 does
	)
}
