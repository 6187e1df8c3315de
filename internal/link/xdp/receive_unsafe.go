package xdp

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// receive reads one datagram without blocking, allocating or telling the Go scheduler.
func receive(fd int, buffer []byte) (int, unix.Errno) {
	size, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(fd),
		uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(size), 0
}
