package bootstrap

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"

	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/proto"
)

// ErrLauncher reports a launcher whose environment xmpi cannot start from.
var ErrLauncher = errors.New("unusable launcher")

// Join finds the launcher, gets this rank's links and publishes their addresses. Without a
// launcher it returns a job of one rank with no links. A failure ends the job.
func Join() (*Job, error) { return join(false) }

// JoinOnRails is Join, except that a job on one host opens links on its interfaces too. They have no
// host to be tested against.
func JoinOnRails() (*Job, error) { return join(true) }

func join(onRails bool) (*Job, error) {
	j := newJob()
	err := j.findLauncher()
	if err == nil && j.pmi == nil {
		j = newJob()
		j.Key, j.Size, j.Local = newKey(), 1, true
		j.place([]int{0})
		return j, nil
	}
	if err == nil {
		err = j.start(onRails)
	}
	if err != nil {
		err = errors.Join(err, j.closeAll())
		if j.pmi != nil || j.agent != nil {
			j.FailToStart(err)
		}
		return nil, err
	}
	return j, nil
}

func newJob() *Job {
	j := &Job{Identity: link.Identity{Others: new(link.Worlds)}, locality: locality()}
	j.Worlds = newWorlds(j)
	return j
}

// place takes any number for the host of each rank.
func (j *Job) place(hosts []int) {
	j.Hosts = group.Place(j.Size, func(rank int) int { return hosts[rank] }).Including(j.Size, j.Worlds.peers.hostOf)
}

// FailToStart tells the launcher why Init fails.
func (j *Job) FailToStart(err error) {
	j.fail(agent.Failure{Status: agent.StatusStart, Reason: strings.ReplaceAll(err.Error(), "\n", "; "), AtStart: true})
}

// step is a part of start-up that only some ranks or jobs need.
type step struct {
	wanted bool
	run    func() error
}

func runSteps(steps []step) error {
	for _, s := range steps {
		if !s.wanted {
			continue
		}
		if err := s.run(); err != nil {
			return err
		}
	}
	return nil
}

// start takes the ranks through their barriers: one to share the key and the hosts' addresses, one
// more between hosts to agree on the rails, one so that no self-test meets a host that is still
// attaching, and two for the links' addresses. An encrypted job has another, to share its secret.
func (j *Job) start(onRails bool) (err error) {
	placed, err := j.pmi.Hosts(j.Size)
	if err != nil {
		placed, err = j.findHosts()
	}
	if err != nil {
		return err
	}
	j.place(placed)
	host, hosts, leader := j.Hosts.Of(j.Rank), j.Hosts.Count(), j.isLeader()
	encrypt := j.setup.Encrypt && hosts > 1
	onRails = onRails || hosts > 1
	return runSteps([]step{
		{j.Rank == 0, func() error { return j.pmi.Put("key", newKey()) }},
		{leader && j.direct, j.startAgent},
		{leader && hosts > 1 && j.direct, func() error { return j.pmi.Put(numbered("version", host), agent.ProtocolVersion) }},
		{leader && onRails, func() error { return publish(j, "host", agent.ListenForProbes, rpc.None{}) }},
		{j.Rank == 0, func() error { return j.pmi.Put("encrypt", j.setup.Encrypt) }},
		{leader && encrypt, func() error { return publish(j, "recipient", agent.Recipient, rpc.None{}) }},
		{true, j.Barrier},
		{true, func() error { return j.pmi.Get("key", &j.Key) }},
		{!leader && j.direct, j.connectLeadersAgent},
		{leader && hosts > 1 && j.direct, j.checkVersions},
		{hosts > 1, j.agreeOnEncryption},
		{j.Rank == 0 && encrypt, func() error { return j.generateSecret(hosts) }},
		{encrypt, j.Barrier},
		{encrypt, j.fetchSecret},
		{leader && onRails, func() error {
			infos, err := gather[netprobe.HostInfo](j, "host", hosts)
			if err != nil {
				return err
			}
			return publish(j, "routes", agent.ProbeFirstHost, agent.ProbeRequest{Key: j.probeKey(), Host: host, Infos: infos})
		}},
		{onRails, j.Barrier},
		{leader, func() error { return j.selectRails(onRails) }},
		{leader && hosts > 1 && j.direct, func() error {
			go j.monitor.paths.findTCPHosts(j.ownAgent.Prober())
			return nil
		}},
		{onRails, j.Barrier},
		{true, j.openJournal},
		{true, j.openMainLinks},
		{leader && onRails, func() error {
			_, err := agent.EndProbing.Call(j.agent, rpc.None{})
			return err
		}},
	})
}

func newKey() proto.JobKey {
	var key [8]byte
	rand.Read(key[:])
	return proto.JobKey(binary.LittleEndian.Uint64(key[:]))
}

func (j *Job) selectRails(onRails bool) (err error) {
	var allRoutes []netprobe.Routes
	if onRails {
		if allRoutes, err = gather[netprobe.Routes](j, "routes", j.Hosts.Count()); err != nil {
			return err
		}
	}
	_, err = agent.SelectRails.Call(j.agent, allRoutes)
	return err
}

func numbered(name string, number int) string { return name + "-" + strconv.Itoa(number) }

// publish shares the agent's answer to a call with the other hosts.
func publish[In, Out any](j *Job, name string, method rpc.Method[In, Out], in In) error {
	out, err := method.Call(j.agent, in)
	if err != nil {
		return err
	}
	return j.pmi.Put(numbered(name, j.Hosts.Of(j.Rank)), out)
}

// gather returns what every host published under a name.
func gather[T any](j *Job, name string, hosts int) ([]T, error) {
	return pmi.Gather[T](j.pmi, name+"-", hosts)
}
