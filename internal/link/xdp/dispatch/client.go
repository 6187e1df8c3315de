// Package dispatch lets jobs share an XDP program that an administrator has attached. Its holder,
// xmpi-attach, listens on a socket of the interface's network namespace. A job gives it a program to run
// for each of its ports, and that lasts as long as the job's connection.
package dispatch

import (
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// The holder outlives upgrades, so these never change.
const (
	callTerms   = rpc.Method[rpc.None, Terms]("terms")
	callAdd     = rpc.Method[uint16, rpc.None]("add")
	callProgram = rpc.Method[rpc.None, rpc.None]("program") // of the job, which returns its file
)

// callTimeout keeps a stopped holder from stopping jobs.
const callTimeout = 2 * time.Second

// Terms are what a job must keep to.
type Terms struct {
	Frags    bool // its program must be loaded with that flag
	ZeroCopy bool // the administrator allows it, though a bind then restarts a queue
}

func addressOf(ifindex int) *net.UnixAddr {
	return &net.UnixAddr{Name: fmt.Sprintf("@xmpi-attach/%d", ifindex)}
}

// Client is a job's connection to the holder.
type Client struct {
	Terms
	conn *rpc.Conn
}

// Dial fails unless root holds a program on an interface of the calling thread's namespace.
func Dial(ifindex int) (*Client, error) {
	socket, err := net.DialUnix("unix", nil, addressOf(ifindex))
	if err != nil {
		return nil, err
	}
	if peer, err := rpc.Credentials(socket); err != nil || peer.Uid != 0 { // Anyone can take an abstract name.
		return nil, errors.Join(os.ErrPermission, err, socket.Close())
	}
	c := &Client{conn: rpc.New(socket)}
	go c.conn.Serve()
	c.Terms, err = call(c, callTerms, rpc.None{})
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func call[In, Out any](c *Client, method rpc.Method[In, Out], in In) (Out, error) {
	defer time.AfterFunc(callTimeout, func() { c.conn.Close() }).Stop()
	return method.Call(c.conn, in)
}

// Offer names the job's program. It comes before Add.
func (c *Client) Offer(program func() (*os.File, error)) {
	callProgram.HandleFiles(c.conn, func(rpc.None) (rpc.None, []*os.File, error) {
		file, err := program()
		if err != nil {
			return rpc.None{}, nil, err
		}
		return rpc.None{}, []*os.File{file}, nil
	})
}

// Add has the program run for the datagrams to a port.
func (c *Client) Add(port uint16) error {
	if _, err := call(c, callAdd, port); err != nil {
		return fmt.Errorf("xmpi-attach: %w", err)
	}
	return nil
}

// Close gives up the job's ports.
func (c *Client) Close() error {
	if err := c.conn.Close(); !errors.Is(err, net.ErrClosed) { // The holder may have gone first.
		return err
	}
	return nil
}
