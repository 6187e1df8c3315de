package bootstrap

import (
	"crypto/ecdh"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"sync"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/bootstrap/addrtable"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/names"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link/aead"
)

// Worlds is a rank's dealings with worlds other than its own. It is safe for concurrent use, and opens nothing until
// the rank meets one.
type Worlds struct {
	job      *Job
	engine   *core.Engine
	engines  Engines
	peers    peers
	describe func() error // sets options, and most of self, on its first call
	options  agent.Options

	mutex sync.Mutex // taken before the engine's lock
	self  Member
	host  *agent.Host // stands in for the agent of a process without a launcher, as names does
	names names.Table

	// The engine's lock guards these two.
	memory  *sharedMemory // nil until there is a segment
	crowded map[int]bool  // the peers on this machine that came when it had no core for them

	departures departures
	otherJobs  otherJobs
	ports      openPorts
	spawners   spawners
}

func newWorlds(j *Job) *Worlds {
	w := &Worlds{job: j, crowded: map[int]bool{}}
	w.names.UID, w.describe = os.Getuid(), sync.OnceValue(w.describeSelf)
	return w
}

func (w *Worlds) describeSelf() (err error) {
	j, self := w.job, &w.self
	var job agent.Job
	if j.agent != nil {
		if job, err = agent.DescribeJob.Call(j.agent, rpc.None{}); err != nil {
			return err
		}
	}
	if job.ID == 0 {
		job.ID, job.Hosts = uint64(j.Key), make([]int, j.Hosts.Count())
		for host := range job.Hosts {
			job.Hosts[host] = host
		}
	}
	w.options = job.Options
	self.Name, self.Size, self.Job, self.JobRank, self.Host = j.Name(j.Rank), j.Size, job.ID, j.First+j.Rank, job.Hosts[j.Hosts.Of(j.Rank)]
	self.UID, self.Locality, self.UDP, self.Oversubscribed = os.Geteuid(), j.locality, job.Options.Link == agent.LinkUDP, j.Oversubscribed

	w.peers.mutex.Lock()
	defer w.peers.mutex.Unlock()
	w.peers.byNumber, w.peers.hosts = map[int]*peer{}, map[jobHost]int{}
	for number, host := range job.Hosts {
		w.peers.hosts[jobHost{job.ID, host}] = number
	}
	if j.setup.Encrypt {
		if w.peers.key, err = ecdh.X25519().GenerateKey(rand.Reader); err != nil {
			return err
		}
		self.PublicKey = w.peers.key.PublicKey().Bytes()
	}
	self.Namespace, err = netprobe.Namespace()
	return err
}

// A meeting gives some ranks, of any worlds, links to each other. They all take three steps, and tell each other how
// each went before the next: Describe, Prepare and Attach. Only then may they send.

// Describe returns this rank as it is now.
func (w *Worlds) Describe() (Member, error) {
	if err := w.describe(); err != nil {
		return Member{}, err
	}
	w.mutex.Lock()
	self := w.self
	w.mutex.Unlock()
	w.engine.Lock()
	defer w.engine.Unlock()
	self.Segments = w.memory.ids()
	return self, nil
}

// Prepare opens what this rank lacks to reach the members, and describes it again. via is an address that both sides
// have reached, if there is one. The caller calls done when the meeting is over, whatever the error.
func (w *Worlds) Prepare(members []Member, via netip.Addr) (self Member, done func(), err error) {
	members, done = byName(members), func() {}
	before, err := w.Describe()
	if err != nil {
		return self, done, err
	}
	spread := slices.ContainsFunc(members, func(m Member) bool { return m.Namespace != before.Namespace })
	if err := w.openRails(&before, members, spread, via); err != nil {
		return self, done, err
	}
	if self, err = w.Describe(); err != nil {
		return self, done, err
	}
	if self.Port, err = w.speakFor(&self, members, spread); err != nil {
		return self, done, err
	}
	if sharers := sharersOf(&self, members); needsSegment(sharers) && sharers[0].Name == self.Name {
		self.Offer, done, err = offerSegment(len(sharers))
	}
	return self, done, err
}

func byName(members []Member) []Member {
	return slices.SortedFunc(slices.Values(members), func(a, b Member) int { return a.Compare(b.Name) })
}

var errSomeEncrypted = errors.New("only some of the jobs were given --encrypt; give it to all")

// openRails is for a world on one host, which has started with no network.
func (w *Worlds) openRails(self *Member, members []Member, spread bool, via netip.Addr) error {
	others := slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return m.World == self.World })
	if len(others) == 0 {
		return nil
	}
	if spread && slices.ContainsFunc(members, func(m Member) bool { return (m.PublicKey == nil) != (self.PublicKey == nil) }) {
		return errSomeEncrypted
	}
	if i := slices.IndexFunc(members, func(m Member) bool { return m.Address.IsValid() }); i >= 0 {
		via = members[i].Address
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if spread && w.self.Network == nil {
		var secret *aead.Secret
		if w.job.setup.Encrypt {
			secret = new(aead.Secret) // It is for ranks of this world, which the rail does not reach.
			rand.Read(secret[:])
		}
		own, address, err := w.openRail(via, w.peers.onNetwork, secret)
		if err != nil {
			return err
		}
		w.self.Network, w.self.Address = own, address
	}
	var err error
	if w.self.Loopback == nil && slices.ContainsFunc(others, func(m Member) bool { return m.Namespace == self.Namespace && !m.sharesMemory(self) }) {
		w.self.Loopback, _, err = w.openRail(netip.AddrFrom4([4]byte{127, 0, 0, 1}), w.peers.onLoopback, nil)
	}
	return err
}

func (w *Worlds) openRail(toward netip.Addr, records recordSource, secret *aead.Secret) (addrtable.Record, netip.Addr, error) {
	sockets, files, err := w.socketsToward(toward)
	if err != nil {
		return nil, netip.Addr{}, err
	}
	n, own, _, err := w.job.openRails(w.job.Identity, sockets, files, records, secret)
	if err != nil {
		return nil, netip.Addr{}, err
	}
	address := n.Rails[0].Bulk.Local().Addr().WithZone("")
	w.engine.Lock()
	defer w.engine.Unlock()
	return own, address, core.WorldsOf(w.engine).Extend(core.Extension{Links: n.Links, Dialer: n.Dialer})
}

func (w *Worlds) socketsToward(address netip.Addr) (_ agent.Links, _ []*os.File, err error) {
	if w.job.agent != nil {
		return agent.OpenRail.CallFiles(w.job.agent, address)
	}
	if w.host == nil {
		if w.host, err = agent.NewHost(agent.Setup{}); err != nil {
			return agent.Links{}, nil, err
		}
	}
	return w.host.OpenRail(address)
}

// Attach numbers the members, as Prepare has described them, and lets the engine reach them.
func (w *Worlds) Attach(members []Member) error {
	members = byName(members)
	self, err := w.Describe()
	if err != nil {
		return err
	}
	for _, m := range members {
		if m.Size < 1 || m.Size > agent.MaxRanks || uint(m.Rank) >= uint(m.Size) || w.job.Meet(m.World, m.Size).Size != m.Size {
			return fmt.Errorf("the other side has sent a rank %d of %d that there is not", m.Rank, m.Size)
		}
		if m.World != self.World {
			w.peers.add(w.Number(m), m, m.Namespace != self.Namespace)
		}
	}
	if err := w.attachSegment(sharersOf(&self, members)); err != nil {
		return err
	}
	w.noteCrowding(&self, members)
	w.followWorlds(&self, members)
	return w.watchOtherJobs(&self, members)
}

// Number returns that of a member, once it is attached.
func (w *Worlds) Number(m Member) int {
	rank, _ := w.job.Number(m.Name)
	return rank
}

// noteCrowding keeps this rank from spinning on a core that a newcomer needs.
func (w *Worlds) noteCrowding(self *Member, members []Member) {
	w.engine.Lock()
	defer w.engine.Unlock()
	for _, m := range members {
		if m.Oversubscribed && m.World != self.World && m.Namespace == self.Namespace {
			w.crowded[w.Number(m)] = true
		}
	}
	core.WorldsOf(w.engine).SetOversubscribed(w.job.Oversubscribed || len(w.crowded) > 0)
}

// Pause is for a process that has finalized its last session, and may exit. together says that all its world has. It
// waits for the jobs that the process has started.
func (w *Worlds) Pause(together bool) error {
	w.ports.closeAll()
	w.otherJobs.announce(news{State: map[bool]state{false: finalizedAlone, true: finalizedTogether}[together]})
	return w.spawners.wait()
}

// Resume undoes Pause.
func (w *Worlds) Resume() { w.otherJobs.announce(news{State: running}) }
