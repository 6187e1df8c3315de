// Package rpc is how the processes of the control plane talk: by calls over a Unix socket, whose
// results may carry open files (Conn), or by messages over pipes (Stream). Both are JSON.
package rpc

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// ErrClosed reports that the other end has gone.
var ErrClosed = errors.New("connection closed")

type handler struct {
	run       func(argument json.RawMessage) (result any, files []*os.File, err error)
	withFiles bool
}

// Conn is one end of a connection. It is safe for concurrent use.
type Conn struct {
	// Turns, if set before Serve, bounds by its capacity how many calls for files are answered at once, on all
	// connections that share it. Their files are open until they are sent.
	Turns chan struct{}

	socket  *net.UnixConn
	writing sync.Mutex

	mu       sync.Mutex
	handlers map[string]handler
	lastID   uint64
	waiting  map[uint64]chan message // nil once Serve has returned
}

// New returns a connection that owns socket. Nothing is received until Serve runs.
func New(socket *net.UnixConn) *Conn {
	return &Conn{socket: socket, handlers: map[string]handler{}, waiting: map[uint64]chan message{}}
}

// Serve answers calls, each in a goroutine of its own, and delivers results. It returns when the
// connection breaks or is closed, and calls in progress then fail with ErrClosed.
func (c *Conn) Serve() {
	defer c.hangUp()
	for {
		m, err := receive(c.socket)
		if err != nil {
			return
		}
		if m.Method == "" {
			c.deliver(m)
			continue
		}
		CloseAll(m.files)
		go c.answer(m)
	}
}

// Peer returns the Credentials of the other end.
func (c *Conn) Peer() (*unix.Ucred, error) { return Credentials(c.socket) }

// Close ends the connection.
func (c *Conn) Close() error { return c.socket.Close() }

func (c *Conn) hangUp() {
	c.socket.Close()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, caller := range c.waiting {
		close(caller)
	}
	c.waiting = nil
}

func (c *Conn) deliver(result message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	caller, ok := c.waiting[result.ID]
	if !ok {
		CloseAll(result.files)
		return
	}
	delete(c.waiting, result.ID)
	caller <- result
}

func (c *Conn) answer(call message) {
	c.mu.Lock()
	handle, ok := c.handlers[call.Method]
	c.mu.Unlock()

	reply := message{ID: call.ID}
	var result any
	err := fmt.Errorf("unknown request %q: the two ends are different versions of xmpi", call.Method)
	if handle.withFiles && c.Turns != nil {
		c.Turns <- struct{}{}
		defer func() { <-c.Turns }()
	}
	if ok {
		result, reply.files, err = handle.run(call.Body)
		defer CloseAll(reply.files)
	}
	if err == nil {
		reply.Body, err = json.Marshal(result)
	}
	if err != nil {
		reply = message{ID: call.ID, Error: err.Error()}
	}
	if c.send(reply) != nil {
		c.Close() // Fails the call, which would otherwise wait for ever.
	}
}

func (c *Conn) call(method string, argument json.RawMessage) (message, error) {
	done := make(chan message, 1)
	c.mu.Lock()
	if c.waiting == nil {
		c.mu.Unlock()
		return message{}, ErrClosed
	}
	c.lastID++
	id := c.lastID
	c.waiting[id] = done
	c.mu.Unlock()

	if err := c.send(message{ID: id, Method: method, Body: argument}); err != nil {
		return message{}, fmt.Errorf("%w: %w", ErrClosed, err)
	}
	result, ok := <-done
	switch {
	case !ok:
		return message{}, ErrClosed
	case result.Error != "":
		CloseAll(result.files)
		return message{}, errors.New(result.Error)
	}
	return result, nil
}

func (c *Conn) send(m message) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	return send(c.socket, m)
}
