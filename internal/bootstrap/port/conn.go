package port

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	// maxProof bounds what a stranger can make a port read, and maxMessage what a peer can.
	maxProof, maxMessage = 256, 1 << 30
	// dialPatience is how long each of a port's addresses gets to take a connection.
	dialPatience = 5 * time.Second
)

var (
	errStranger = errors.New("the other end does not know the port's name")
	errHungUp   = errors.New("the other end has closed the port, or is gone")
)

// hello is the first that each end sends, in the clear.
type hello struct {
	Protocol, Wire uint32
	Nonce          [16]byte
}

// Conn carries messages between the two ends of a port. One goroutine may send while another receives.
type Conn struct {
	socket  net.Conn
	dialled bool
	out, in direction
}

// direction has a key of its own, and counts its messages for their nonces.
type direction struct {
	cipher.AEAD
	count uint64
}

func (d *direction) nonce() []byte {
	d.count++
	return binary.LittleEndian.AppendUint64(make([]byte, 4), d.count)
}

func newDirection(secret, purpose string, hellos [2]hello) (direction, error) {
	key, err := hkdf.Key(sha256.New, []byte(secret), append(hellos[0].Nonce[:], hellos[1].Nonce[:]...), "xmpi port "+purpose, 32)
	if err != nil {
		return direction{}, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return direction{}, err
	}
	aead, err := cipher.NewGCM(block)
	return direction{AEAD: aead}, err
}

// authenticate owns the socket.
func authenticate(ctx context.Context, socket net.Conn, secret string, dialled bool) (*Conn, error) {
	c := &Conn{socket: socket, dialled: dialled}
	if err := c.during(ctx, func() error { return c.handshake(secret) }); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Conn) handshake(secret string) error {
	ours, theirs := hello{Protocol: agent.ProtocolVersion, Wire: proto.Version}, hello{}
	rand.Read(ours.Nonce[:])
	if err := errors.Join(binary.Write(c.socket, binary.LittleEndian, ours), binary.Read(c.socket, binary.LittleEndian, &theirs)); err != nil {
		return errHungUp
	}
	if theirs.Protocol != ours.Protocol || theirs.Wire != ours.Wire {
		return errors.New("the other end is not this version of xmpi")
	}
	hellos, out, in := [2]hello{ours, theirs}, "dialled", "accepted"
	if !c.dialled {
		hellos, out, in = [2]hello{theirs, ours}, in, out
	}
	var outErr, inErr error
	c.out, outErr = newDirection(secret, out, hellos)
	c.in, inErr = newDirection(secret, in, hellos)
	if err := errors.Join(outErr, inErr); err != nil {
		return err
	}
	_, err := c.exchange(nil, maxProof)
	return err
}

// during lets a context end some I/O, after which the connection is of no use.
func (c *Conn) during(ctx context.Context, f func() error) error {
	stop := context.AfterFunc(ctx, c.Close)
	err := f()
	if !stop() {
		return context.Cause(ctx)
	}
	return err
}

// Send sends a message.
func (c *Conn) Send(message []byte) error {
	if rpc.Encode(c.socket, c.out.Seal(nil, c.out.nonce(), message, nil)) != nil {
		return errHungUp
	}
	return nil
}

// Receive waits for a message.
func (c *Conn) Receive() ([]byte, error) { return c.receive(maxMessage) }

func (c *Conn) receive(limit uint32) ([]byte, error) {
	var sealed []byte
	err := rpc.Decode(c.socket, limit, &sealed)
	if _, broken := errors.AsType[*net.OpError](err); broken || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errHungUp
	}
	message, err := c.in.Open(nil, c.in.nonce(), sealed, nil)
	if err != nil {
		return nil, errStranger
	}
	return message, nil
}

// Exchange sends a message, and returns the one that the other end gives to the same call.
func (c *Conn) Exchange(ctx context.Context, ours []byte) (theirs []byte, err error) {
	err = c.during(ctx, func() (err error) {
		theirs, err = c.exchange(ours, maxMessage)
		return err
	})
	return theirs, err
}

// exchange has the end that dialled go first, since both messages may be longer than the socket holds.
func (c *Conn) exchange(ours []byte, limit uint32) ([]byte, error) {
	if c.dialled {
		if err := c.Send(ours); err != nil {
			return nil, err
		}
		return c.receive(limit)
	}
	theirs, err := c.receive(limit)
	if err != nil {
		return nil, err
	}
	return theirs, c.Send(ours)
}

// Address returns the one at which the port was reached; none within a network namespace.
func (c *Conn) Address() netip.Addr {
	end := c.socket.LocalAddr()
	if c.dialled {
		end = c.socket.RemoteAddr()
	}
	if tcp, ok := end.(*net.TCPAddr); ok {
		return tcp.AddrPort().Addr().Unmap()
	}
	return netip.Addr{}
}

// Close ends the connection.
func (c *Conn) Close() { c.socket.Close() }

// Dial returns once the port's owner has accepted.
func Dial(ctx context.Context, port string) (*Conn, error) {
	n, err := parseName(port)
	if err != nil {
		return nil, err
	}
	c, err := n.dial(ctx)
	if err != nil {
		return nil, err
	}
	// The answer tells Accept that this end has not given up meanwhile.
	if err = c.during(ctx, func() error { _, err := c.Receive(); return err }); err == nil {
		err = c.Send(nil)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (n name) dial(ctx context.Context) (*Conn, error) {
	namespace, err := netprobe.Namespace()
	if err != nil {
		return nil, err
	}
	open := func(socket net.Conn, err error) (*Conn, error) {
		if err != nil {
			return nil, fmt.Errorf("the port is closed, or out of reach: %w", err)
		}
		return authenticate(ctx, socket, n.secret, true)
	}
	if n.namespace == digest(namespace) {
		return open(rpc.Dial(n.socket()))
	}
	if len(n.addresses) == 0 {
		return nil, errors.New("the port is on another host, which has no network interface that its job may use")
	}
	for _, address := range n.addresses {
		c, failure := open((&net.Dialer{Timeout: dialPatience}).DialContext(ctx, "tcp", address.String()))
		if failure == nil {
			return c, nil
		}
		err = errors.Join(err, failure)
	}
	return nil, err
}
