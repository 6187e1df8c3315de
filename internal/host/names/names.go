// Package names keeps the port names that a job has published. The user's other jobs on the same machine find each
// at an abstract socket, which leaves nothing behind.
package names

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"syscall"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

const (
	// MaxLength bounds a service's name, and a port's.
	MaxLength = 1024
	// patience is how long another job gets to answer. It may be stopped.
	patience = 2 * time.Second
	// maxJobs is how many jobs can publish one name at once. Each takes a socket of its own, and a lookup tries all.
	maxJobs = 256
	// acceptPause lets a process that is out of descriptors get some back.
	acceptPause = 100 * time.Millisecond
)

// Action is what a Request does.
type Action int

// The values of Request.Action.
const (
	Lookup Action = iota
	Publish
	Unpublish
)

// Request is about one service. Lookup takes no Port.
type Request struct {
	Action        Action
	Service, Port rpc.String
}

// Reply is not OK if the service to publish is published, or the one to look up or unpublish is not.
type Reply struct {
	OK    bool
	Port  rpc.String
	Error string `json:",omitempty"` // why a service that is not published cannot be
}

// Table is one job's names. It is safe for concurrent use.
type Table struct {
	UID int // of the user

	mutex     sync.Mutex
	published map[rpc.String]entry
}

type entry struct {
	port     rpc.String
	listener *net.UnixListener
}

// Do carries out a request. A job's own names come before those of others, so jobs that know nothing of each other
// may use the same.
func (t *Table) Do(r Request) Reply {
	if len(r.Service) > MaxLength || len(r.Port) > MaxLength {
		return Reply{}
	}
	reply := t.local(r)
	for slot := 0; r.Action == Lookup && !reply.OK && slot < maxJobs; slot++ {
		reply.Port = t.fetch(t.address(r.Service, slot))
		reply.OK = reply.Port != ""
	}
	return reply
}

func (t *Table) local(r Request) Reply {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	e, found := t.published[r.Service]
	switch {
	case r.Action == Lookup:
		return Reply{OK: found, Port: e.port}
	case r.Action == Publish && !found:
		listener, err := t.listen(r.Service)
		if err != nil {
			return Reply{Error: err.Error()}
		}
		go t.serve(listener, r.Port)
		if t.published == nil {
			t.published = map[rpc.String]entry{}
		}
		t.published[r.Service] = entry{r.Port, listener}
	case r.Action == Unpublish && found && e.port == r.Port:
		delete(t.published, r.Service)
		e.listener.Close()
	default:
		return Reply{}
	}
	return Reply{OK: true}
}

func (t *Table) address(service rpc.String, slot int) *net.UnixAddr {
	return &net.UnixAddr{Name: fmt.Sprintf("@xmpi-name-%d-%x-%d", t.UID, sha256.Sum256([]byte(service)), slot)}
}

// trusts keeps a port's secret from other users, and this user from their ports.
func (t *Table) trusts(socket *net.UnixConn) bool {
	peer, err := rpc.Credentials(socket)
	return err == nil && (peer.Uid == 0 || int(peer.Uid) == t.UID)
}

func (t *Table) listen(service rpc.String) (*net.UnixListener, error) {
	for slot := range maxJobs {
		if listener, err := net.ListenUnix("unix", t.address(service, slot)); !errors.Is(err, syscall.EADDRINUSE) {
			return listener, err
		}
	}
	return nil, fmt.Errorf("%d other jobs on this machine publish it", maxJobs)
}

func (t *Table) serve(listener *net.UnixListener, port rpc.String) {
	for {
		socket, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(acceptPause)
			continue
		}
		if t.trusts(socket) {
			_, _ = io.WriteString(socket, string(port)) // It fits the socket's buffer.
		}
		socket.Close()
	}
}

func (t *Table) fetch(address *net.UnixAddr) rpc.String {
	socket, err := net.DialUnix("unix", nil, address)
	if err != nil {
		return ""
	}
	defer socket.Close()
	if !t.trusts(socket) || socket.SetDeadline(time.Now().Add(patience)) != nil {
		return ""
	}
	port, err := io.ReadAll(io.LimitReader(socket, MaxLength))
	if err != nil {
		return ""
	}
	return rpc.String(port)
}
