// Package agent serves the ranks of one host, whoever launched them: it chooses the interfaces,
// and hands each rank its sockets and the host's shared memory. Under xmpi-run it lives beside the
// ranks; under another launcher, in the host's first rank.
package agent

import (
	"crypto/rand"
	"net"
	"sync"

	"github.com/xmpi-go/xmpi/internal/host/names"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

// Setup is the part of a Config that comes from the command line.
type Setup struct {
	Options
	// Self is a program that serves privsep.Role, or empty if no privilege is to be sought.
	Self string
}

// Config describes one host's part of a world.
type Config struct {
	Setup
	// Host stays the caller's. If it is nil, the agent has one of its own.
	Host  *Host
	Name  string // of the host
	Ranks []int  // on this host, ascending
	UID   int    // of the ranks
	// Oversubscribed says that ranks of other hosts share this machine's cores and outnumber them.
	Oversubscribed bool
	// PMI is called as a rank is let in, and returns what answers its calls of that name. It is nil unless
	// the agent's owner serves PMI.
	PMI      func(rank int) func(request string) (string, error)
	Probing  Probing
	Journals Journals
	Observer Observer
	// Finalized answers a rank's call of that name. It is nil where there is no xmpi-run to ask.
	Finalized func(caller int, ranks []int) []int
	// Launcher is nil likewise.
	Launcher Launcher
	// Spawned says that the Host outlives the world.
	Spawned bool
}

// Observer learns what the user should know. Each call returns before the rank is answered.
type Observer interface {
	Notice(text string)
	Reported(rank int, stats Stats)
	Failed(rank int, failure Failure)
	Disconnected(rank int)
	// Ready says that a rank is through Init.
	Ready()
	Stalled(rank int, lanes []stall.Lane)
}

// Agent is safe for concurrent use.
type Agent struct {
	config    Config
	host      *Host
	listener  *net.UnixListener
	secret    string
	recipient recipient
	turns     chan struct{} // of all connections

	mu       sync.Mutex
	clients  map[int]*client
	complete chan struct{} // closed when every rank has said Hello

	noticed     sync.Map // the texts that noticeOnce has passed on
	network     network
	addresses   *addressExchange
	names       names.Table // without a Launcher
	failedRanks failedRanks
	rings       rings
}

// Start returns an agent that waits for its ranks. It touches no interface until they ask.
func Start(config Config) (_ *Agent, err error) {
	a := &Agent{config: config, secret: rand.Text(), clients: map[int]*client{}, complete: make(chan struct{})}
	a.network.configured, a.turns = make(chan struct{}), make(chan struct{}, maxHandingOut)
	a.addresses = newAddressExchange(len(config.Ranks))
	a.failedRanks.grown.L = &a.failedRanks.mu
	a.host, a.names.UID = config.Host, config.UID
	if a.host == nil {
		a.host, err = NewHost(config.Setup)
		if err != nil {
			return nil, err
		}
	}
	// An abstract name leaves no file behind, and survives wrappers that close descriptors.
	a.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: "@xmpi-" + rand.Text()})
	if err != nil {
		return nil, err
	}
	if len(config.Ranks) > 1 && config.Link != LinkUDP { // now, while the ranks' own files leave room
		a.network.memory, a.network.memoryErr = newSharedMemory(len(config.Ranks))
	}
	go a.accept()
	return a, nil
}

// Ticket returns what a rank needs to reach the agent. It is a secret.
func (a *Agent) Ticket() string { return a.listener.Addr().String() + ":" + a.secret }

// Conn returns the connection to a rank, for the calls that an agent makes, or nil if the rank has
// not said Hello.
func (a *Agent) Conn(rank int) *rpc.Conn {
	a.mu.Lock()
	defer a.mu.Unlock()
	if c := a.clients[rank]; c != nil {
		return c.conn
	}
	return nil
}

// noticeOnce is for what each of the host's ranks may find.
func (a *Agent) noticeOnce(text string) {
	if _, again := a.noticed.LoadOrStore(text, true); !again {
		a.config.Observer.Notice(text)
	}
}

// Close releases what the agent holds.
func (a *Agent) Close() {
	if a.listener.Close() == nil { // the first time
		a.addresses.close()
		a.releaseRings()
		a.network.close()
		if a.config.Host == nil {
			a.host.Close()
		} else {
			a.releaseSegments()
			a.failedRanks.end()
		}
	}
}
