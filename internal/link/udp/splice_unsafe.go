package udp

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// mapHugePage returns a mapping and stageBytes of it that the kernel can back with a huge page.
func mapHugePage() (mapping, aligned []byte, err error) {
	mapping, err = unix.Mmap(-1, 0, 2*stageBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, nil, err
	}
	aligned = mapping[-uintptr(unsafe.Pointer(&mapping[0]))%stageBytes:][:stageBytes]
	_ = unix.Madvise(aligned, unix.MADV_HUGEPAGE)
	return mapping, aligned, nil
}

// renew gives memory fresh pages. Whatever refers to the old ones keeps them as they are.
func renew(memory []byte) error { return unix.Madvise(memory, unix.MADV_DONTNEED) }

// spliceThrough lends the pages of a datagram to a non-blocking socket, and returns how many bytes
// the socket took. The rest may be left in the pipe.
func spliceThrough(pipe [2]int, socket int, datagram []byte) int {
	part := iovec(datagram)
	n, _, errno := unix.RawSyscall6(unix.SYS_VMSPLICE, uintptr(pipe[1]), uintptr(unsafe.Pointer(&part)), 1, unix.SPLICE_F_NONBLOCK, 0, 0)
	if errno != 0 || int(n) < len(datagram) {
		return 0
	}
	n, _, errno = unix.RawSyscall6(unix.SYS_SPLICE, uintptr(pipe[0]), 0, uintptr(socket), 0, n, unix.SPLICE_F_NONBLOCK)
	if errno != 0 {
		return 0
	}
	return int(n)
}

// setSegment sets UDP_SEGMENT without telling the scheduler.
func setSegment(fd, stride int) error {
	value := int32(stride)
	_, _, errno := unix.RawSyscall6(unix.SYS_SETSOCKOPT, uintptr(fd), unix.SOL_UDP, unix.UDP_SEGMENT,
		uintptr(unsafe.Pointer(&value)), unsafe.Sizeof(value), 0)
	if errno != 0 {
		return errno
	}
	return nil
}
