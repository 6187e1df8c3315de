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
	if !j.direct { // The inherited descriptor is for other MPI libraries: a wrapper may have closed it.
		return j.dialThroughAgent(ticket)
	}
	socket, err := inheritedSocket(descriptor)
	if err != nil {
		return err
	}
	allowReaders(unix.GetsockoptUcred(int(socket.Fd()), unix.SOL_SOCKET, unix.SO_PEERCRED))
	j.pmi, err = pmi.Dial(socket)
	return err
}

func (j *Job) dialThroughAgent(ticket string) (err error) {
	if err := j.connectAgent(ticket); err != nil || j.agent == nil {
		return err
	}
	allowReaders(j.agent.Peer())
	j.pmi, err = pmi.DialBy(func(request string) (string, error) { return agent.PMI.Call(j.agent, request) })
	return err
}

// allowReaders takes the process that serves PMI, which has started all the ranks of this host.
func allowReaders(server *unix.Ucred, err error) {
	if err == nil {
		shm.AllowReaders(int(server.Pid))
	}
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

// connectAgent leaves j.agent nil if this process is only the rank's child.
func (j *Job) connectAgent(ticket string) error {
	conn, hello, err := agent.Dial(ticket, j.Rank)
	if err != nil {
		return err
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
	reply, err := agent.Hello.Call(conn, hello)
	if err != nil || reply.Child {
		conn.Close()
		return err
	}
	j.setup.Encrypt = j.setup.Encrypt || reply.Encrypt
	j.agent, j.Place = conn, reply.Place
	j.Local = j.Local || j.direct && os.Getenv("SLURM_JOB_NODELIST") == ""
	return nil
}
