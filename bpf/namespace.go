package bpf

import (
	"os"
	"time"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// lockTimeout bounds the wait for a job that is stopped, or for anyone else: the lock needs no privilege.
const lockTimeout = 2 * time.Second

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

// lock excludes other jobs until unlock or Close, and reports whether it could.
func (n *namespace) lock() bool {
	for start := time.Now(); time.Since(start) < lockTimeout; time.Sleep(time.Millisecond) {
		if unix.Flock(int(n.file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
			return true
		}
	}
	return false
}

func (n *namespace) unlock() { _ = unix.Flock(int(n.file.Fd()), unix.LOCK_UN) } // It cannot fail.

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
	n.unlock() // A child that has yet to exec shares the file.
	n.Handle.Close()
	n.file.Close()
}
