package bootstrap

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
)

// In a direct launch, srun or mpiexec starts the ranks itself. There is then no daemon on a host, so
// its leader runs the agent and a monitor.

// readSetup takes the options that xmpi-exec was given, if it started this rank.
func (j *Job) readSetup() error {
	if setup := os.Getenv(agent.EnvSetup); setup != "" {
		if err := json.Unmarshal([]byte(setup), &j.setup); err != nil {
			return fmt.Errorf("%w: %s: %w", ErrLauncher, agent.EnvSetup, err)
		}
	}
	return nil
}

// findHosts stands in for a launcher that does not say where the ranks are. Those that share a
// network namespace and a name share a host. Only rank 0 reads what every rank has put.
func (j *Job) findHosts() (hosts []int, err error) {
	name, nameErr := os.Hostname()
	namespace, err := netprobe.Namespace()
	if err = errors.Join(nameErr, err); err != nil {
		return nil, err
	}
	if err := j.pmi.Put(numbered("place", j.Rank), name+" "+namespace); err != nil {
		return nil, err
	}
	if err := j.Barrier(); err != nil {
		return nil, err
	}
	if j.Rank == 0 {
		if err := j.numberHosts(); err != nil {
			return nil, err
		}
	}
	if err := j.Barrier(); err != nil {
		return nil, err
	}
	err = j.pmi.Get("hosts", &hosts)
	return hosts, err
}

func (j *Job) numberHosts() error {
	hosts, numbers := make([]int, j.Size), map[string]int{}
	for rank := range hosts {
		var place string
		if err := j.pmi.Get(numbered("place", rank), &place); err != nil {
			return err
		}
		if _, known := numbers[place]; !known {
			numbers[place] = len(numbers)
		}
		hosts[rank] = numbers[place]
	}
	return j.pmi.Put("hosts", hosts)
}

// startAgent runs the host's agent in this process, since srun and mpiexec start nothing but ranks.
func (j *Job) startAgent() (err error) {
	config := agent.Config{Setup: j.setup, Ranks: j.LocalRanks(), UID: os.Getuid(), Probing: agent.ProbeByTCP}
	config.Name, err = os.Hostname()
	if err != nil {
		return err
	}
	j.monitor = newMonitor(j, config.PeerTimeout)
	config.Observer = j.monitor
	j.ownAgent, err = agent.Start(config)
	if err != nil {
		return err
	}
	if err := j.connectAgent(j.ownAgent.Ticket()); err != nil {
		return err
	}
	return j.pmi.Put(numbered("agent", j.Hosts.Of(j.Rank)), j.ownAgent.Ticket())
}

func (j *Job) connectLeadersAgent() error {
	var ticket string
	if err := j.pmi.Get(numbered("agent", j.Hosts.Of(j.Rank)), &ticket); err != nil {
		return err
	}
	return j.connectAgent(ticket)
}

// checkVersions does between hosts what an agent does for its own ranks: nothing else sees to it that
// they run one version. Rank 0 looks at every host, and the others at rank 0's.
func (j *Job) checkVersions() error {
	hosts := 1
	if j.Rank == 0 {
		hosts = j.Hosts.Count()
	}
	for host := range hosts {
		var version int
		err := j.pmi.Get(numbered("version", host), &version)
		if err != nil && !errors.Is(err, pmi.ErrRefused) { // Older ones publish none.
			return err
		}
		if version != agent.ProtocolVersion {
			return fmt.Errorf("ranks %d and %d are different versions of xmpi: install one on all hosts, and rebuild Go programs with it",
				j.Rank, j.Hosts.First(host))
		}
	}
	return nil
}

// awaitOutput gives the launcher a second to empty the rank's pipes: mpiexec drops what it has not
// read when the job is aborted, the reason included.
func awaitOutput() {
	start := time.Now()
	for _, fd := range []int{unix.Stdout, unix.Stderr} {
		for time.Since(start) < time.Second {
			if unread, err := unix.IoctlGetUint32(fd, unix.TIOCINQ); err != nil || unread == 0 {
				break
			}
			time.Sleep(time.Millisecond)
		}
	}
}
