package launch

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/daemon"
)

const (
	// failureGrace is the time between SIGTERM and SIGKILL when a job fails.
	failureGrace = time.Second
	// cleanUpTimeout is how long a host gets to say that its processes are gone.
	cleanUpTimeout = 10 * time.Second
	// queryTimeout is how long ranks get to say what they are waiting for.
	queryTimeout = 500 * time.Millisecond
	// outputGrace is how long output may hold up a job that a signal or the timeout has ended.
	outputGrace = 2 * time.Second
	// lastFlush is how long each flush may take after that.
	lastFlush = 200 * time.Millisecond
)

// shutdown is how far a job has come. Each step is taken once, in this order.
type shutdown struct {
	started   bool // the hosts have their JobSpecs
	stopping  bool // the ranks have been asked to end, or have ended
	finishing bool // the hosts have been told to kill what is left
	abandoned bool // output that is not written by now never will be

	status int
	cause  string // the first cause of failure
}

// recordFailure records a failure, unless an earlier one has caused it.
func (j *job) recordFailure(status int, cause string) {
	if j.status == 0 {
		j.status, j.cause = status, cause
	}
}

func (j *job) fail(status int, cause string) {
	j.recordFailure(status, cause)
	j.stop(syscall.SIGTERM, failureGrace)
}

// stop sends the ranks a signal, and kills those that outlive it by grace.
func (j *job) stop(signal syscall.Signal, grace time.Duration) {
	if j.stopping {
		return
	}
	j.stopping = true
	if !j.started {
		j.hangUp()
		return
	}
	j.broadcast(daemon.Signal{Signal: signal})
	j.broadcast(daemon.Signal{Signal: syscall.SIGCONT})
	j.after(grace, j.finish)
}

func (j *job) finish() {
	if j.finishing || !j.started {
		return
	}
	j.stopping, j.finishing = true, true
	j.broadcast(daemon.CleanUp{})
	for _, h := range j.hosts {
		if !h.connected { // It was for a spawn.
			h.hangUp()
		}
	}
	j.after(cleanUpTimeout, func() {
		if silent := j.firstHost(func(h *host) bool { return !h.cleanedUp && !h.gone }); silent != nil {
			j.recordFailure(StatusLostHost, fmt.Sprintf("lost host %s: no answer in %v", silent.name, cleanUpTimeout))
			j.hangUp()
		}
	})
}

// abandon stops waiting for hosts and for the reader of the output.
func (j *job) abandon() {
	j.recordFailure(StatusTimeout, "timed out while its output waited for a reader")
	j.abandoned = true
	j.hangUp()
}

func (j *job) timedOut() {
	if j.stopping || j.status != 0 {
		j.stop(syscall.SIGTERM, failureGrace)
		j.after(failureGrace+outputGrace, j.abandon)
		return
	}
	j.recordFailure(StatusTimeout, fmt.Sprint("timed out after ", j.options.Timeout))
	if !j.started {
		j.cause += ", still waiting for " + j.firstHost(func(h *host) bool { return !h.connected }).name
		j.timedOut()
		return
	}
	j.broadcast(daemon.Query{})
	j.after(queryTimeout, func() {
		var report strings.Builder
		for number, r := range j.ranks {
			fmt.Fprintf(&report, "\n  %s: %s", j.nameOf(number), r.state())
		}
		j.cause += report.String()
		j.timedOut()
	})
}

func (r rank) state() string {
	switch {
	case r.exited:
		return "has exited"
	case r.left:
		return "has called Finalize"
	case !r.joined:
		return "has not called Init"
	}
	return cmp.Or(r.answer, "does not answer; it may be stopped")
}

func (j *job) outputFailed(err error) {
	if errors.Is(err, syscall.EPIPE) {
		j.fail(statusSignal+int(syscall.SIGPIPE), "the reader of the job's output has closed it")
		return
	}
	j.fail(StatusLauncher, "cannot keep the job's output: "+err.Error())
}
