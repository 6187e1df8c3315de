package nic

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// HashesAddressesOnly reports whether the NIC is known to leave the ports out when it picks a queue for a
// UDP datagram, as igb and ixgbe do by default. All frames from one host then arrive on one queue.
func (d Device) HashesAddressesOnly(ipv6 bool) bool {
	const sourcePort = 1 << 6 // RXH_L4_B_0_1
	query := struct {         // struct ethtool_rxnfc
		command, flow uint32
		fields        uint64
		_             [176]byte
	}{command: unix.ETHTOOL_GRXFH, flow: unix.UDP_V4_FLOW}
	if ipv6 {
		query.flow = unix.UDP_V6_FLOW
	}
	request := struct { // struct ifreq
		name [unix.IFNAMSIZ]byte
		data unsafe.Pointer
		_    [16]byte
	}{data: unsafe.Pointer(&query)}
	copy(request.name[:], d.Name)

	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), unix.SIOCETHTOOL, uintptr(unsafe.Pointer(&request)))
	return errno == 0 && query.fields != 0 && query.fields&sourcePort == 0
}
