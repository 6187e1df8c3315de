package bootstrap

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link/shm"
)

// findLauncher connects to the launcher, and learns this rank's place. It leaves j.pmi nil if the
// process is a job of its own.
func (j *Job) findLauncher() (err error) {
	ticket, descriptor, port := os.Getenv(agent.EnvTicket), os.Getenv(pmi.EnvFD), os.Getenv(pmi.EnvPort)
	byPort := ticket == "" && descriptor == ""
	switch {
	case byPort && port == "":
		return checkSingleton()
	case byPort && proc.AncestorMarked(labelFor(port)):
		return nil
	}
	j.direct = ticket == ""
	if err := errors.Join(claimRank(), j.readSetup()); err != nil {
		return err
	}
	if byPort {
		return j.dialPort(port)
	}
	j.Rank, j.Size, err = pmi.ParsePlace(os.Getenv(pmi.EnvRank), os.Getenv(pmi.EnvSize))
	if err != nil {
		return fmt.Errorf("%w: %s and %s: %w", ErrLauncher, pmi.EnvRank, pmi.EnvSize, err)
	}
	var socket *os.File
	if j.direct {
		socket, err = inheritedSocket(descriptor)
	} else { // The inherited descriptor is for other MPI libraries: a wrapper may have closed it.
		socket, err = j.connectAgent(ticket)
	}
	if socket != nil {
		// The process that made the socket has started all the ranks of this host.
		if maker, err := unix.GetsockoptUcred(int(socket.Fd()), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
			shm.AllowReaders(int(maker.Pid))
		}
		j.pmi, err = pmi.Dial(socket)
	}
	return err
}

func inheritedSocket(descriptor string) (*os.File, error) {
	fd, err := strconv.Atoi(descriptor)
	if err == nil {
		_, err = unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s=%s is not an open socket; did a wrapper close it?", ErrLauncher, pmi.EnvFD, descriptor)
	}
	return os.NewFile(uintptr(fd), pmi.EnvFD), nil
}

func (j *Job) dialPort(port string) error {
	text := os.Getenv(pmi.EnvID)
	id, err := strconv.Atoi(text)
	if err != nil {
		return fmt.Errorf("%w: %s needs a number in %s, not %q; %s", ErrLauncher, pmi.EnvPort, pmi.EnvID, text, useAnother)
	}
	j.pmi, j.Rank, j.Size, err = pmi.DialPort(port, id)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrLauncher, err)
	}
	return nil
}

// connectAgent returns the PMI socket that the agent holds for this rank, if it holds one.
func (j *Job) connectAgent(ticket string) (*os.File, error) {
	conn, hello, err := agent.Dial(ticket, j.Rank)
	if err != nil {
		return nil, err
	}
	agent.Query.Handle(conn, func(rpc.None) (string, error) {
		switch describe := j.describe.Load(); {
		case describe == nil:
			return "the other ranks, in Init", nil
		case j.inBarrier.Load():
			return "the other ranks, in Finalize", nil
		default:
			return (*describe)(), nil
		}
	})
	go conn.Serve()
	reply, files, err := agent.Hello.CallFiles(conn, hello)
	if err != nil || reply.Child {
		conn.Close()
		return nil, err
	}
	j.setup.Encrypt = j.setup.Encrypt || reply.Encrypt
	j.agent = conn
	if len(files) == 0 {
		return nil, nil
	}
	return files[0], nil
}
