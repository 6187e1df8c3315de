// Package bootstrap is a rank's side of start-up: it finds the launcher, gets the rank's links from
// the host's agent, and exchanges their addresses with the other ranks.
package bootstrap

import (
	"fmt"
	"os"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/internal/bootstrap/addrtable"
	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/aead"
	"github.com/xmpi-go/xmpi/internal/link/rail"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// Job is one rank's view of its job. Its methods are safe for concurrent use.
type Job struct {
	link.Identity
	agent.Place
	Hosts group.Hosts
	Network
	Worlds    *Worlds
	locality  link.Locality       // as at Init
	addresses addrtable.Table     // of every rank's Network; mapped before any link is used
	faults    map[int]rail.Faults // by rail, as the self-tests of Init found them

	setup  agent.Setup  // from xmpi-exec, but for an Encrypt that may be xmpi-run's
	secret *aead.Secret // nil unless the job is Encrypted

	recorder

	pmi   *pmi.Client // nil without a launcher, as is agent
	agent *rpc.Conn
	// direct says that srun or mpiexec started this rank, so that there is no xmpi-run to report to.
	direct bool
	// ownAgent and monitor are nil but in a host's leader under a direct launch.
	ownAgent  *agent.Agent
	monitor   *monitor
	leaving   atomic.Bool
	inBarrier atomic.Bool
	describe  atomic.Pointer[func() string]
}

// Barrier blocks until every rank has called it. It does not use the links.
func (j *Job) Barrier() error {
	if j.pmi == nil {
		return nil
	}
	j.inBarrier.Store(true)
	defer j.inBarrier.Store(false)
	return j.pmi.Barrier()
}

// Leave says that Finalize is done, and hands over what --stats prints.
func (j *Job) Leave(reports []link.Report, counters map[string]uint64) error {
	if j.pmi == nil {
		return nil
	}
	defer j.agent.Close()
	j.leaving.Store(true)
	if j.ownAgent != nil {
		j.monitor.paths.stop() // Other hosts may now exit.
	}
	// The rank that runs the agent may exit before the last answer is out.
	if _, err := agent.Leave.Call(j.agent, agent.Stats{Links: reports, Counters: counters}); err != nil && !j.direct {
		return fmt.Errorf("leaving the job: %w", err)
	}
	if j.ownAgent != nil {
		j.monitor.remaining.Wait() // The host's other ranks would take its exit for a failure.
		j.ownAgent.Close()
	}
	return j.pmi.Finalize()
}

// Abort ends the whole job with that status. It does not return.
func (j *Job) Abort(status int, reason string) {
	status = agent.AbortStatus(status)
	j.fail(agent.Failure{Status: status, Reason: reason})
	os.Exit(status)
}

// fail tells the user and the launcher that the job is over.
func (j *Job) fail(failure agent.Failure) {
	if j.UnderXmpiRun() {
		if _, err := agent.Abort.Call(j.agent, failure); err == nil {
			return
		}
	}
	printFailure(j.Rank, failure)
	j.abortLauncher(failure.Status)
}

// OnQuery sets the function that says what the rank is waiting for, when --timeout asks. It is
// called on a goroutine of its own.
func (j *Job) OnQuery(describe func() string) { j.describe.Store(&describe) }

// LocalRanks returns the ranks on this rank's host, itself included, in ascending order.
func (j *Job) LocalRanks() (ranks []int) {
	for rank := range j.Size {
		if j.Hosts.Of(rank) == j.Hosts.Of(j.Rank) {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}

// UnderXmpiRun reports whether that has started this rank.
func (j *Job) UnderXmpiRun() bool { return j.agent != nil && !j.direct }

// isLeader reports whether this rank is its host's first, which speaks for the host during Init.
func (j *Job) isLeader() bool { return j.Hosts.First(j.Hosts.Of(j.Rank)) == j.Rank }
