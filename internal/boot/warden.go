package boot

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/xmpi-go/xmpi/internal/agent"
	"github.com/xmpi-go/xmpi/internal/stall"
)

// launchersTurn lets srun or mpiexec end the job first, since they know how a rank died.
const launchersTurn = 500 * time.Millisecond

// warden is the agent's Observer where there is no xmpi-run to tell. It sees one host only.
type warden struct {
	job     *Job
	timeout stall.Timeout // zero if the user gave none
	staying sync.WaitGroup

	mu     sync.Mutex
	left   map[int]bool
	ledger *stall.Ledger
}

func newWarden(j *Job, timeout stall.Timeout) *warden {
	w := &warden{job: j, timeout: timeout, left: map[int]bool{}, ledger: stall.NewLedger(timeout)}
	w.staying.Add(len(j.Neighbours()))
	return w
}

func say(text string) {
	host, _ := os.Hostname() // The text matters more.
	fmt.Fprintf(os.Stderr, "xmpi: %s: %s\n", host, text)
}

func sayFailure(rank int, failure agent.Failure) { say(fmt.Sprintf("rank %d %s", rank, failure)) }

func (*warden) Notice(text string) { say(text) }

func (*warden) Failed(rank int, failure agent.Failure) { sayFailure(rank, failure) }

func (*warden) Ready() {}

func (w *warden) Reported(rank int, _ agent.Stats) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.left[rank] {
		w.left[rank] = true
		w.staying.Done()
	}
}

func (w *warden) Disconnected(rank int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.left[rank] {
		go w.job.abortFor(rank)
	}
}

// Stalled cannot ask the other end whether it is merely stopped. So it ends the job only if the
// user has said how long to wait.
func (w *warden) Stalled(rank int, lanes []stall.Lane) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, lane := range lanes {
		w.ledger.Answered(lane.Rank)
	}
	for _, f := range w.ledger.Report(rank, lanes) {
		text := fmt.Sprintf("rank %d has had no answer from rank %d (%s) for ", rank, f.Rank, f.Lane)
		if f.Verdict == stall.Warn {
			say(fmt.Sprint(text, w.timeout.Warning(), ": that rank is stopped or dead, or the path is cut"))
		} else if w.timeout != 0 {
			w.job.end(agent.StatusLost, fmt.Sprint(text, w.timeout.Limit(), " (--peer-timeout)"))
		}
	}
}

// abortFor ends the job because a neighbour has gone, if the launcher does not.
func (j *Job) abortFor(rank int) {
	time.Sleep(launchersTurn)
	j.end(1, fmt.Sprintf("rank %d ended without calling Finalize", rank))
}

func (j *Job) end(status int, cause string) {
	say(cause)
	j.abortLauncher(status)
	os.Exit(status)
}

func (j *Job) abortLauncher(status int) {
	if j.pmi != nil {
		awaitOutput()
		_ = j.pmi.Abort(status) // The exit status says the same.
	}
}
