package udp

import (
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/proto"
)

// socketName is a struct sockaddr_in or sockaddr_in6. The kernel accepts the longer length for both.
type socketName [unix.SizeofSockaddrInet6]byte

func nameOf(socket netip.AddrPort, zone uint32) (name socketName) {
	binary.BigEndian.PutUint16(name[2:], socket.Port())
	if ip := socket.Addr(); ip.Is4() {
		binary.NativeEndian.PutUint16(name[:], unix.AF_INET)
		copy(name[4:], ip.AsSlice())
	} else {
		binary.NativeEndian.PutUint16(name[:], unix.AF_INET6)
		copy(name[8:], ip.AsSlice())
		binary.NativeEndian.PutUint32(name[24:], zone)
	}
	return name
}

// sendFrame sends one datagram. Like every syscall of the link it cannot block, so it need not
// tell the scheduler.
func sendFrame(fd int, to *socketName, frame []byte) unix.Errno {
	_, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(frame))),
		uintptr(len(frame)), unix.MSG_DONTWAIT, uintptr(unsafe.Pointer(to)), uintptr(len(to)))
	return errno
}

// outbox holds the arguments of the sends that take a whole train. Between calls it points at no
// memory of the caller's.
type outbox struct {
	segment struct {
		unix.Cmsghdr
		size uint16
	}
	parts [2 * proto.MaxTrainFrames]unix.Iovec
	each  [proto.MaxTrainFrames]struct {
		unix.Msghdr
		_ uint32 // struct mmsghdr's msg_len
	}
}

func (o *outbox) init() {
	o.segment.Level, o.segment.Type = unix.SOL_UDP, unix.UDP_SEGMENT
	o.segment.SetLen(unix.CmsgLen(int(unsafe.Sizeof(o.segment.size))))
}

// sendWhole sends the train as one datagram, for the kernel or the device to cut into frames.
func (o *outbox) sendWhole(fd int, to *socketName, train *proto.Train, frames int) unix.Errno {
	parts := o.parts[:1]
	if len(train.Body) == 0 {
		parts[0] = iovec(train.Heads)
	} else {
		parts = o.gather(train, frames)
	}
	message := messageOf(to, parts)
	if frames > 1 {
		o.segment.size = uint16(train.Stride())
		message.Control = (*byte)(unsafe.Pointer(&o.segment))
		message.SetControllen(int(unsafe.Sizeof(o.segment)))
	}
	_, _, errno := unix.RawSyscall(unix.SYS_SENDMSG, uintptr(fd), uintptr(unsafe.Pointer(&message)), unix.MSG_DONTWAIT)
	clear(parts)
	return errno
}

// sendEach sends each frame as a datagram of its own, and returns how many left.
func (o *outbox) sendEach(fd int, to *socketName, train *proto.Train, frames int) (int, unix.Errno) {
	parts := o.gather(train, frames)
	for i := range frames {
		o.each[i].Msghdr = messageOf(to, parts[2*i:2*i+2])
	}
	sent, _, errno := unix.RawSyscall6(unix.SYS_SENDMMSG, uintptr(fd), uintptr(unsafe.Pointer(&o.each)),
		uintptr(frames), unix.MSG_DONTWAIT, 0, 0)
	clear(parts)
	return int(sent), errno
}

// gather lists the head and the body of each frame.
func (o *outbox) gather(train *proto.Train, frames int) []unix.Iovec {
	for i := range frames {
		head, body := train.Frame(i)
		o.parts[2*i], o.parts[2*i+1] = iovec(head), iovec(body)
	}
	return o.parts[:2*frames]
}

func messageOf(to *socketName, parts []unix.Iovec) unix.Msghdr {
	return unix.Msghdr{Name: &to[0], Namelen: uint32(len(to)), Iov: &parts[0], Iovlen: uint64(len(parts))}
}

func iovec(b []byte) unix.Iovec { return unix.Iovec{Base: unsafe.SliceData(b), Len: uint64(len(b))} }
