package rpc

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// Park puts copies of files into the queues of sockets, and returns those: one for each 253. Whoever has the
// sockets can Unpark the files any number of times, so a process can hand out many while it holds few.
func Park(files []*os.File) (sockets []*os.File, err error) {
	for batch := range slices.Chunk(files, filesPerBatch) {
		socket, err := parkBatch(batch)
		if err != nil {
			CloseAll(sockets)
			return nil, err
		}
		sockets = append(sockets, socket)
	}
	return sockets, nil
}

func parkBatch(files []*os.File) (*os.File, error) {
	in, out, err := Pair()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	err = unix.Sendmsg(int(in.Fd()), []byte{0}, rights(files), nil, 0)
	if errors.Is(err, unix.ETOOMANYREFS) {
		err = fmt.Errorf("%w: this user's descriptors in transit exceed the limit on open files (ulimit -Hn)", err)
	}
	if err != nil {
		return nil, errors.Join(os.NewSyscallError("sendmsg", err), out.Close())
	}
	return out, nil
}

// Unpark returns copies of the files in some of Park's sockets, which it closes. Linux makes new copies for
// each peek at a message.
func Unpark(sockets []*os.File) (files []*os.File, err error) {
	defer CloseAll(sockets)
	control := make([]byte, unix.CmsgSpace(4*filesPerBatch))
	for _, socket := range sockets {
		_, size, flags, _, err := unix.Recvmsg(int(socket.Fd()), make([]byte, 1), control, unix.MSG_PEEK|unix.MSG_DONTWAIT|unix.MSG_CMSG_CLOEXEC)
		if err == nil {
			var batch []*os.File
			batch, err = parseRights(control[:size])
			files = append(files, batch...)
		}
		if err == nil && flags&unix.MSG_CTRUNC != 0 {
			err = fmt.Errorf("only %d descriptors arrived: %s", len(files), raiseLimit)
		}
		if err != nil {
			CloseAll(files)
			return nil, err
		}
	}
	return files, nil
}
