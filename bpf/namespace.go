package bpf

import (
	"os"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// namespace is a network namespace, which any thread can use once it is open.
//
// Jobs coordinate by locks on its file. All who see its interfaces see those, whatever their user or
// container, and they go with their process. To look into another's program would take CAP_SYS_ADMIN.
type namespace struct {
	*netlink.Handle
	file *os.File
}

// openNamespace opens that of the calling thread.
func openNamespace() (*namespace, error) {
	file, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return nil, err
	}
	handle, err := netlink.NewHandle(unix.NETLINK_ROUTE)
	if err != nil {
		file.Close()
		return nil, err
	}
	return &namespace{handle, file}, nil
}

// hold tells other jobs that the filter with this handle is in use, by a lock on the byte at that offset.
func (n *namespace) hold(handle uint32) error {
	return unix.FcntlFlock(n.file.Fd(), unix.F_OFD_SETLK, byteLock(unix.F_RDLCK, handle))
}

func (n *namespace) release(handle uint32) error {
	return unix.FcntlFlock(n.file.Fd(), unix.F_OFD_SETLK, byteLock(unix.F_UNLCK, handle))
}

// held reports whether another holds a handle, or may.
func (n *namespace) held(handle uint32) bool {
	lock := byteLock(unix.F_WRLCK, handle)
	return unix.FcntlFlock(n.file.Fd(), unix.F_OFD_GETLK, lock) != nil || lock.Type != unix.F_UNLCK
}

func byteLock(kind int16, offset uint32) *unix.Flock_t {
	return &unix.Flock_t{Type: kind, Start: int64(offset), Len: 1}
}

func (n *namespace) Close() {
	n.Handle.Close()
	n.file.Close()
}
