package agent

import (
	"sync"
	"syscall"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

// What a rank and its agent say about ranks that do not answer.
const (
	// InitDone says that the rank is through Init.
	InitDone = rpc.Method[rpc.None, stall.Timeout]("init-done")
	// AwaitFailures takes how many failed ranks the caller knows of, and returns more once there are
	// any. A rank that is stopped thus has nothing piling up for it.
	AwaitFailures = rpc.Method[int, []FailedRank]("await-failures")
	// Stalled reports as stall.Detector.Report wants.
	Stalled = rpc.Method[[]stall.Lane, rpc.None]("stalled")
	// Finalized returns those of some ranks that the launcher knows to have no session open.
	Finalized = rpc.Method[[]int, []int]("finalized")
	// Poll, which the agent calls, has the rank poll its links.
	Poll = rpc.Method[rpc.None, rpc.None]("poll")
)

// maxFailuresPerReply keeps an answer to AwaitFailures well within the size of a message.
const maxFailuresPerReply = 256

// FailedRank is a job rank that has gone: one that a job under --keep-going has lost, or one of another world that
// has Finalized.
type FailedRank struct {
	Rank      int
	Reason    string `json:",omitempty"`
	Finalized bool   `json:",omitempty"`
}

// failedRanks only grow, by at most one for each rank of the job.
type failedRanks struct {
	mu    sync.Mutex
	grown sync.Cond
	list  []FailedRank
	ended bool // nobody is left to tell
}

// NotifyFailed tells every rank of this host, now or whenever it next listens.
func (a *Agent) NotifyFailed(more []FailedRank) {
	f := &a.failedRanks
	f.mu.Lock()
	defer f.mu.Unlock()
	f.list = append(f.list, more...)
	f.grown.Broadcast()
}

func (f *failedRanks) await(known int) ([]FailedRank, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for known = max(known, 0); len(f.list) <= known; {
		if f.ended {
			return nil, rpc.ErrClosed
		}
		f.grown.Wait()
	}
	return f.list[known:min(len(f.list), known+maxFailuresPerReply)], nil
}

func (f *failedRanks) end() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ended = true
	f.grown.Broadcast()
}

// PID returns the process that said Hello as a rank.
func (a *Agent) PID(rank int) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.clients[rank].pid
}

// Kill ends the process that is a rank, wherever a wrapper may have put it.
func (a *Agent) Kill(rank int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if c := a.clients[rank]; c != nil && !c.gone {
		_ = syscall.Kill(c.pid, syscall.SIGKILL) // It may be dying already.
	}
}

func (a *Agent) serveFailures(conn *rpc.Conn, rank int) {
	InitDone.Handle(conn, func(rpc.None) (stall.Timeout, error) {
		a.config.Observer.Ready()
		return a.config.PeerTimeout, nil
	})
	AwaitFailures.Handle(conn, a.failedRanks.await)
	Stalled.Handle(conn, func(lanes []stall.Lane) (rpc.None, error) {
		a.config.Observer.Stalled(rank, lanes)
		return rpc.None{}, nil
	})
	if a.config.Finalized != nil {
		Finalized.Handle(conn, func(ranks []int) ([]int, error) { return a.config.Finalized(rank, ranks), nil })
	}
}
