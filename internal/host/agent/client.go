package agent

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// client is the process that is a rank: the first to claim to be.
type client struct {
	pid  int
	conn *rpc.Conn
	gone bool // so that pid may be another's

	pollCall *pollCall // nil if none is under way
}

// Dial connects to the agent of a ticket, and returns the HelloRequest to send.
func Dial(ticket string, rank int) (*rpc.Conn, HelloRequest, error) {
	name, secret, _ := strings.Cut(ticket, ":")
	socket, err := rpc.Dial(name)
	if err != nil {
		return nil, HelloRequest{}, fmt.Errorf("cannot reach this host's agent, which must be in the same network namespace: %w", err)
	}
	return rpc.New(socket), HelloRequest{Version: ProtocolVersion, Secret: secret, Rank: rank}, nil
}

// MaxGreeting bounds the connections that have yet to say Hello, each of which is an open file.
const MaxGreeting = 16

// maxHandingOut bounds the replies with files, each of which holds copies until it is sent. All ranks ask at
// once, and a host of many cores would answer them all at once. Those that wait for SelectRails may take
// every turn, since it needs none.
const maxHandingOut = 4

func (a *Agent) accept() {
	for greeting := make(chan struct{}, MaxGreeting); ; {
		greeting <- struct{}{}
		greeted := sync.OnceFunc(func() { <-greeting })
		socket, err := a.listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			a.config.Observer.Failed(a.config.Ranks[0], Failure{Status: StatusStart, Reason: err.Error(), AtStart: true})
			return
		}
		if peer, err := rpc.Credentials(socket); err == nil && (peer.Uid == 0 || int(peer.Uid) == a.config.UID) {
			go a.serve(&client{pid: int(peer.Pid), conn: rpc.New(socket)}, greeted)
		} else {
			socket.Close()
			greeted()
		}
	}
}

func (a *Agent) serve(c *client, greeted func()) {
	Hello.Handle(c.conn, func(hello HelloRequest) (HelloReply, error) {
		defer greeted()
		return a.authenticate(c, hello)
	})
	c.conn.Turns = a.turns
	c.conn.Serve()
	greeted()
	a.mu.Lock()
	defer a.mu.Unlock()
	c.gone = true
	for rank, other := range a.clients {
		if other == c {
			a.config.Observer.Disconnected(rank)
		}
	}
}

func (a *Agent) authenticate(c *client, hello HelloRequest) (HelloReply, error) {
	rank := hello.Rank
	if subtle.ConstantTimeCompare([]byte(hello.Secret), []byte(a.secret)) == 0 || !slices.Contains(a.config.Ranks, rank) {
		return HelloReply{}, errors.New("this process is not a rank of the job")
	}
	if hello.Version != ProtocolVersion {
		return HelloReply{}, fmt.Errorf("the program and its launcher are different versions of xmpi (protocols %d and %d): rebuild the older", hello.Version, ProtocolVersion)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if first := a.clients[rank]; first != nil {
		if proc.Descends(c.pid, first.pid) {
			return HelloReply{Child: true}, nil
		}
		return HelloReply{}, fmt.Errorf("process %d has already been rank %d: a job runs one MPI program for each rank", first.pid, rank)
	}
	a.clients[rank] = c
	if len(a.clients) == len(a.config.Ranks) {
		close(a.complete)
	}
	a.serveRank(c.conn, rank)
	reply := HelloReply{Encrypt: a.config.Encrypt}
	if a.config.Launcher != nil {
		reply.Place = a.config.Launcher.Place(rank)
	}
	return reply, nil
}

// serveRank opens the rest of the protocol to a rank.
func (a *Agent) serveRank(conn *rpc.Conn, rank int) {
	if rank == a.config.Ranks[0] {
		ListenForProbes.Handle(conn, a.listenForProbes)
		ProbeFirstHost.Handle(conn, a.probeFirstHost)
		SelectRails.Handle(conn, a.selectRails)
		EndProbing.Handle(conn, a.endProbing)
	}
	if a.config.PMI != nil {
		PMI.Handle(conn, a.config.PMI(rank))
	}
	a.recipient.serve(conn)
	var opened atomic.Bool
	OpenLinks.HandleFiles(conn, func(d Device) (Links, []*os.File, error) {
		<-a.network.configured
		return a.keepRings(a.open(rank, !opened.Swap(true), d))
	})
	Notify.Handle(conn, func(lines []string) (rpc.None, error) {
		for _, line := range lines {
			a.noticeOnce(line)
		}
		return rpc.None{}, nil
	})
	a.addresses.serve(conn, rank)
	a.serveSegments(conn)
	a.serveFailures(conn, rank)
	a.serveWorlds(conn, rank)
	a.config.Journals.serve(conn, rank)
	Leave.Handle(conn, func(stats Stats) (rpc.None, error) {
		a.config.Observer.Reported(rank, stats)
		return rpc.None{}, nil
	})
	Abort.Handle(conn, func(failure Failure) (rpc.None, error) {
		a.config.Observer.Failed(rank, failure)
		return rpc.None{}, nil
	})
}
