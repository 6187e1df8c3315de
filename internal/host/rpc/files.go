package rpc

import (
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Pair returns the two ends of a new Unix stream socket.
func Pair() (a, b *os.File, err error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	return os.NewFile(uintptr(fds[0]), "socket"), os.NewFile(uintptr(fds[1]), "socket"), nil
}

// Dial connects to a Unix socket. It waits while more are connecting than net.core.somaxconn.
func Dial(name string) (*net.UnixConn, error) {
	for {
		socket, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: name})
		if !errors.Is(err, unix.EAGAIN) {
			return socket, err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Socket turns a file, which it closes, into a connection.
func Socket(file *os.File) (*net.UnixConn, error) {
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, errors.Join(fmt.Errorf("%s is not a Unix socket", file.Name()), conn.Close())
	}
	return socket, nil
}

// Credentials returns those of the process at the other end, as it connected or listened.
func Credentials(socket *net.UnixConn) (peer *unix.Ucred, err error) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return nil, err
	}
	controlErr := raw.Control(func(fd uintptr) { peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	return peer, errors.Join(err, controlErr)
}

// Copies returns duplicates of files, for a handler that keeps the originals.
func Copies(files ...*os.File) (copies []*os.File, err error) {
	for _, file := range files {
		fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
		if err != nil {
			CloseAll(copies)
			return nil, os.NewSyscallError("dup", err)
		}
		copies = append(copies, os.NewFile(uintptr(fd), file.Name()))
	}
	return copies, nil
}

// CloseAll closes files that hold no unwritten data.
func CloseAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}
