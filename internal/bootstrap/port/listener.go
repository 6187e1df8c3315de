package port

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/ports"
)

const (
	// Strangers hold at most maxUnproven of each socket's connections, each for at most proofPatience.
	maxUnproven   = 64
	proofPatience = 10 * time.Second
	// acceptPause lets a process that is out of descriptors get some back.
	acceptPause = 100 * time.Millisecond
)

var errClosed = errors.New("the port was closed")

// Listener is an open port. It is safe for concurrent use.
type Listener struct {
	name    name
	sockets []net.Listener
	proven  chan *Conn
	open    context.Context
	cancel  context.CancelFunc
}

// Listen opens a port for this network namespace, and by TCP on the first few of some addresses of its own.
func Listen(addresses []netip.Addr, within ports.Range) (*Listener, error) {
	namespace, err := netprobe.Namespace()
	if err != nil {
		return nil, err
	}
	l := &Listener{name: name{secret: rand.Text(), namespace: digest(namespace)}, proven: make(chan *Conn)}
	l.open, l.cancel = context.WithCancel(context.Background())
	local, err := net.Listen("unix", l.name.socket())
	if err != nil {
		return nil, err
	}
	l.sockets = append(l.sockets, local)
	for _, address := range addresses[:min(len(addresses), maxAddresses)] {
		socket, failure := ports.Bind(within, func(port uint16) (*net.TCPListener, error) {
			return net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(address, port)))
		})
		err = errors.Join(err, failure)
		if failure == nil {
			l.sockets = append(l.sockets, socket)
			l.name.addresses = append(l.name.addresses, netip.AddrPortFrom(address, socket.Addr().(*net.TCPAddr).AddrPort().Port()))
		}
	}
	if err != nil && len(l.name.addresses) == 0 {
		l.Close()
		return nil, err
	}
	for _, socket := range l.sockets {
		go l.serve(socket)
	}
	return l, nil
}

// Name returns what Dial needs. It is a secret.
func (l *Listener) Name() string { return l.name.String() }

func (l *Listener) serve(listener net.Listener) {
	for unproven := make(chan struct{}, maxUnproven); l.open.Err() == nil; {
		socket, err := listener.Accept()
		if err != nil {
			time.Sleep(acceptPause)
			continue
		}
		unproven <- struct{}{}
		go func() {
			ctx, cancel := context.WithTimeout(l.open, proofPatience)
			c, err := authenticate(ctx, socket, l.name.secret, false)
			cancel()
			<-unproven
			if err == nil {
				l.hold(c)
			}
		}()
	}
}

// hold keeps a connection until it is accepted.
func (l *Listener) hold(c *Conn) {
	select {
	case l.proven <- c:
	case <-l.open.Done():
		c.Close()
	}
}

// Accept returns the connection that has waited longest, of those whose Dial still does.
func (l *Listener) Accept(ctx context.Context) (*Conn, error) {
	for {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-l.open.Done():
			return nil, errClosed
		case c := <-l.proven:
			err := c.during(ctx, func() error {
				sendErr := c.Send(nil)
				_, err := c.Receive()
				return errors.Join(sendErr, err)
			})
			if err == nil {
				return c, nil
			}
			c.Close()
		}
	}
}

// Close refuses those that wait. Connections that were accepted stay.
func (l *Listener) Close() {
	l.cancel()
	for _, socket := range l.sockets {
		socket.Close()
	}
}
