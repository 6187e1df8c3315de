package daemon

import (
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/names"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// world is a host's part of one. Its methods take ranks of the world, and it tells the launcher job ranks. It
// implements agent.Launcher.
type world struct {
	World
	spec      *JobSpec
	launcher  *rpc.Stream
	questions *questions

	pmi *pmi.Server
	// pmiSockets holds this end of each rank's, until it is taken over.
	pmiSockets sync.Map
	agent      *agent.Agent

	// These belong to the daemon's loop.
	running     int
	endJournals func()
}

func (w *world) has(jobRank int) bool { return w.First <= jobRank && jobRank < w.First+len(w.Hosts) }

// worldOf returns nil once a spawned world's ranks on this host have all ended.
func (d *daemon) worldOf(jobRank int) *world {
	for _, w := range d.worlds {
		if w.has(jobRank) {
			return w
		}
	}
	return nil
}

// connTo returns nil unless a rank has greeted its agent.
func (d *daemon) connTo(jobRank int) *rpc.Conn {
	if w := d.worldOf(jobRank); w != nil {
		return w.agent.Conn(jobRank - w.First)
	}
	return nil
}

// retire releases a spawned world that has no rank left. The first world's agent answers probes for the whole job.
func (d *daemon) retire(w *world) {
	if w.running == 0 && w.Number > 0 {
		delete(d.worlds, w.Number)
		w.endJournals()
		go w.agent.Close()
	}
}

// notify leaves out a world's own ranks that have finalized: they do that together.
func (w *world) notify(ranks []agent.FailedRank) {
	w.agent.NotifyFailed(slices.DeleteFunc(slices.Clone(ranks), func(r agent.FailedRank) bool { return r.Finalized && w.has(r.Rank) }))
}

// servePMI returns the rank's end of its PMI socket.
func (w *world) servePMI(rank int) (*os.File, error) {
	ours, theirs, err := rpc.Pair()
	if err != nil {
		return nil, err
	}
	socket, err := rpc.Socket(ours)
	if err != nil {
		return nil, errors.Join(err, theirs.Close())
	}
	w.pmiSockets.Store(rank, socket)
	go func() {
		defer socket.Close()
		if err := w.pmi.Serve(socket, rank, w.programOf(rank)); err != nil {
			w.launcher.Send(Failed{w.First + rank, agent.Failure{Status: agent.StatusStart, Reason: err.Error(), AtStart: true}})
		}
	}()
	return theirs, nil
}

// takeOverPMI is for a rank that has xmpi's library, which speaks PMI through the agent.
func (w *world) takeOverPMI(rank int) func(string) (string, error) {
	if socket, ok := w.pmiSockets.LoadAndDelete(rank); ok {
		socket.(io.Closer).Close()
	}
	return func(request string) (string, error) { return w.pmi.Call(request, rank, w.programOf(rank)) }
}

func (w *world) programOf(rank int) int {
	program := len(w.Programs) - 1
	for w.Programs[program].First > rank {
		program--
	}
	return program
}

func (w *world) Place(rank int) agent.Place {
	return agent.Place{First: w.First, Program: w.programOf(rank), Universe: w.spec.Universe, Parent: w.Parent, Local: w.Local}
}

func (w *world) Job() agent.Job {
	job, seen := agent.Job{ID: w.spec.Job}, map[int]bool{}
	for _, host := range w.Hosts {
		if !seen[host] {
			seen[host], job.Hosts = true, append(job.Hosts, host)
		}
	}
	return job
}

func (w *world) Spawn(caller int, request agent.SpawnRequest) (int, error) {
	answer := w.ask(caller, Question{Spawn: &request})
	return answer.World, answer.err()
}

func (w *world) AwaitSpawn(caller, spawned int) error {
	return w.ask(caller, Question{Await: spawned}).err()
}

func (w *world) CancelSpawn(caller, spawned int) error {
	return w.ask(caller, Question{Cancel: spawned}).err()
}

func (w *world) Connected(rank int) { w.launcher.Send(Connected{w.First + rank}) }

func (w *world) Names(caller int, request names.Request) names.Reply {
	return w.ask(caller, Question{Name: &request}).Name
}

func (w *world) finalized(caller int, jobRanks []int) []int {
	return w.ask(caller, Question{Finalized: jobRanks}).Finalized
}

func (w *world) ask(caller int, q Question) Answer {
	answer := make(chan Answer, 1)
	q.ID, q.Caller = w.questions.last.Add(1), w.First+caller
	w.questions.open.Store(q.ID, answer)
	w.launcher.Send(q)
	return <-answer
}

func (a Answer) err() error {
	if a.Error != "" {
		return errors.New(a.Error)
	}
	return nil
}

// questions are those that the launcher has yet to answer.
type questions struct {
	last atomic.Uint64
	open sync.Map // of chan Answer, by ID
}

func (q *questions) answer(a Answer) {
	if asker, ok := q.open.LoadAndDelete(a.ID); ok {
		asker.(chan Answer) <- a
	}
}
