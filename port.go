package xmpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/xmpi-go/xmpi/internal/bootstrap/port"
	"github.com/xmpi-go/xmpi/internal/host/names"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

var (
	// ErrPort means that a port could not be opened, or that no connection came about through it.
	ErrPort = errors.New("xmpi: no connection through the port")
	// ErrName means that Lookup found no such service.
	ErrName = errors.New("xmpi: no such name is published")
	// ErrService means that a service cannot be published, or unpublished.
	ErrService = errors.New("xmpi: invalid service")
)

// wrap gives an error a class, unless it is nil.
func wrap(class, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", class, err)
}

// OpenPort returns the name of a new port, at which this process can Accept ranks of any job. The name is a secret:
// whoever has it can connect, and nobody else. The port belongs to the process, and closes with its last session.
func (s *Session) OpenPort() (string, error) {
	worlds, err := s.worlds()
	if err != nil {
		return "", err
	}
	name, err := worlds.OpenPort()
	return name, wrap(ErrPort, err)
}

// ClosePort refuses those who wait at a port, or come later. Those who were accepted stay connected.
func (s *Session) ClosePort(name string) error {
	worlds, err := s.worlds()
	if err != nil {
		return err
	}
	return wrap(ErrPort, worlds.ClosePort(name))
}

// Accept waits for a group to Connect to a port that the root has opened, and returns the intercommunicator with it.
// It is collective, and only the root's name counts.
func (c *Comm) Accept(ctx context.Context, name string, root int) (*Comm, error) {
	return c.meet(ctx, "Accept", ErrPort, meeting{root: root, open: func(ctx context.Context) (channel, error) {
		listener, err := c.session.process.Job.Worlds.Port(name)
		if err != nil {
			return nil, err
		}
		return asChannel(listener.Accept(ctx))
	}})
}

// Connect is the other side of Accept. It waits until it is accepted, the port is closed or the root's context ends.
func (c *Comm) Connect(ctx context.Context, name string, root int) (*Comm, error) {
	return c.meet(ctx, "Connect", ErrPort, meeting{root: root, open: dial(name)})
}

func dial(name string) func(context.Context) (channel, error) {
	return func(ctx context.Context) (channel, error) { return asChannel(port.Dial(ctx, name)) }
}

func asChannel(conn *port.Conn, err error) (channel, error) {
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// meet holds a meeting, and has Finalize wait for the other group until it is disconnected.
func (c *Comm) meet(ctx context.Context, call string, class error, m meeting) (*Comm, error) {
	if err := cmp.Or(c.usableIntra(call), c.derivable()); err != nil {
		return nil, err
	}
	if uint(m.root) >= uint(c.Size()) {
		return nil, fmt.Errorf("%w: %d is not from 0 to %d", ErrRoot, m.root, c.Size()-1)
	}
	m.comm = c
	inter, err := m.run(ctx)
	if err != nil {
		return nil, wrap(class, err)
	}
	c.engine.Lock()
	defer c.engine.Unlock()
	inter, err = c.session.connect(ctx, inter)
	return inter, wrap(class, err)
}

// Join returns the intercommunicator of this process and the one at the other end of a connection, which makes the
// same call. It sends the name of a port there, and leaves nothing unread. The context does not end that I/O.
func (s *Session) Join(ctx context.Context, conn io.ReadWriter) (*Comm, error) {
	ours, err := s.OpenPort()
	if err != nil {
		return nil, errors.Join(err, rpc.Encode(conn, ""))
	}
	defer s.ClosePort(ours) //nolint:errcheck // It is open, unless Finalize has closed it.
	var theirs string
	if err = rpc.Encode(conn, ours); err == nil {
		err = rpc.Decode(conn, names.MaxLength, &theirs)
	}
	switch {
	case err != nil:
		return nil, wrap(ErrPort, err)
	case theirs == ours:
		return nil, fmt.Errorf("%w: the connection leads back to this call", ErrPort)
	case ours < theirs:
		return s.Self().Accept(ctx, ours, 0)
	}
	return s.Self().Connect(ctx, theirs, 0)
}

// Publish lets the job's ranks Lookup a port under the name of a service, until Unpublish or the job's end. So can
// the same user's other jobs whose launcher is on the same machine. Under srun or mpiexec, only those on this host can.
func (s *Session) Publish(service, port string) error {
	if service == "" || port == "" || max(len(service), len(port)) > names.MaxLength {
		return fmt.Errorf("%w: a service and its port have from 1 to %d bytes", ErrService, names.MaxLength)
	}
	_, err := s.askNames(names.Publish, service, port, fmt.Errorf("%w: %q is published already", ErrService, service))
	return err
}

// Unpublish undoes a Publish of this job's.
func (s *Session) Unpublish(service, port string) error {
	_, err := s.askNames(names.Unpublish, service, port, fmt.Errorf("%w: %q is not published with that port", ErrService, service))
	return err
}

// Lookup returns the port of a service. It does not wait for one to be published.
func (s *Session) Lookup(service string) (port string, err error) {
	return s.askNames(names.Lookup, service, "", fmt.Errorf("%w: %q", ErrName, service))
}

func (s *Session) askNames(action names.Action, service, port string, refusal error) (string, error) {
	worlds, err := s.worlds()
	if err != nil {
		return "", err
	}
	reply, err := worlds.Names(names.Request{Action: action, Service: rpc.String(service), Port: rpc.String(port)})
	if reply.Error != "" {
		refusal = fmt.Errorf("%w: %q cannot be published: %s", ErrService, service, reply.Error)
	}
	if err == nil && !reply.OK {
		err = refusal
	}
	return string(reply.Port), err
}
