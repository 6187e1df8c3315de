// Package launch is xmpi-run: it places a job's ranks, starts a daemon on each host, carries
// their barriers, input and output, and decides how the job ends.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/stall"
	"github.com/xmpi-go/xmpi/internal/lab"
)

// Exit statuses besides the ranks' own.
const (
	StatusEarlyExit = 1 // a rank exited with 0, but without Init or Finalize
	StatusUsage     = 2
	StatusLostHost  = agent.StatusLost
	StatusTimeout   = 124
	StatusLauncher  = agent.StatusStart
	statusSignal    = 128 // plus the signal
)

// job belongs to the goroutine in its loop.
type job struct {
	options *Options
	layout  layout
	user    *proc.User
	lab     *lab.Lab
	output  *output
	hosts   []*host
	ranks   []rank

	events chan event
	timers chan func()
	hangUp context.CancelFunc

	connected, gone, joined, exited int               // how many hosts or ranks have got that far
	neverJoined                     int               // a rank that exited without Init, or -1
	barrier                         map[string]string // the values brought to the PMI barrier under way
	inputRoom                       chan struct{}
	noticed                         map[string]bool
	recorder                        recorder
	paths
	recovery
	shutdown
}

// Run runs a job and returns its exit status. An error means that it never started.
func Run(options *Options) (status int, err error) {
	j := &job{options: options, events: make(chan event), timers: make(chan func()), neverJoined: -1, noticed: map[string]bool{}, barrier: map[string]string{}}
	j.layout, err = options.layout()
	if err != nil {
		return StatusUsage, err
	}
	if options.Link == agent.LinkSHM && len(j.layout.hosts) > 1 {
		return StatusUsage, errors.New("--link shm needs all ranks on one host")
	}
	j.paths = paths{stall.NewDetector(options.PeerTimeout), map[hostPair]time.Time{}, make([]hostProbe, len(j.layout.hosts))}
	j.ranks = make([]rank, len(j.layout.hostOf))
	j.user, err = proc.Caller()
	if err != nil {
		return StatusLauncher, err
	}
	if err = j.checkFiles(); err != nil {
		return StatusLauncher, err
	}
	if err = j.user.Do(j.openOutput); err != nil {
		return StatusLauncher, err
	}
	if err = j.user.Do(j.openRecords); err != nil {
		return StatusLauncher, err
	}
	if err = j.buildLab(); errors.Is(err, lab.ErrConfig) {
		return StatusUsage, err
	} else if err != nil {
		return StatusLauncher, err
	}
	if j.lab != nil {
		defer j.lab.Close()
	}
	if err = j.planHosts(); err != nil {
		return StatusLauncher, err
	}
	return j.run(), nil
}

func (j *job) checkFiles() error {
	files, purpose := filesPerHost*len(j.layout.hosts), fmt.Sprint(len(j.layout.hosts), " hosts")
	if j.options.OutputDir != "" {
		files, purpose = files+2*len(j.ranks), fmt.Sprint("--output-dir with ", len(j.ranks), " ranks")
	}
	return proc.NeedFiles(files, purpose)
}

func (j *job) buildLab() (err error) {
	config := j.options.Lab
	if config.Hosts == 0 {
		return nil
	}
	config.Native = j.options.XDPMode == "native"
	j.lab, err = lab.New(config)
	return err
}

func (j *job) run() int {
	signals := watchSignals()
	var ctx context.Context
	ctx, j.hangUp = context.WithCancel(context.Background())
	defer j.hangUp()
	startups := newStartups()
	for _, h := range j.hosts {
		var hostCtx context.Context
		hostCtx, h.hangUp = context.WithCancel(ctx)
		go h.run(hostCtx, startups, j.options.StartTimeout, j.events)
	}
	if j.options.Timeout > 0 {
		j.after(j.options.Timeout, j.timedOut)
	}

	j.loopUntil(signals, func() bool { return j.gone == len(j.hosts) })
	j.setRecoveryStatus()
	j.closeRecords(signals)
	j.flush(signals)
	if err := j.output.closeFiles(); err != nil {
		j.outputFailed(err)
	}
	j.reportStats()
	if j.cause != "" {
		j.output.say(j.cause)
	}
	j.flush(signals)
	return j.status
}

func (j *job) loopUntil(signals <-chan os.Signal, done func() bool) {
	for !done() {
		select {
		case e := <-j.events:
			j.handle(e.from, e.message)
		case due := <-j.timers:
			due()
		case signal := <-signals:
			j.signalled(signal)
		case err := <-j.output.failures:
			j.outputFailed(err)
		}
	}
}

// flush waits until all output is written, however slow its reader, unless a signal or the
// timeout ends the wait.
func (j *job) flush(signals <-chan os.Signal) { j.await(signals, j.output.flush) }

func (j *job) await(signals <-chan os.Signal, flush func()) {
	flushed := false
	go func() {
		flush()
		j.timers <- func() { flushed = true }
	}()
	if j.abandoned {
		j.after(lastFlush, func() { flushed = true })
	}
	wasAbandoned := j.abandoned
	j.loopUntil(signals, func() bool { return flushed || j.abandoned != wasAbandoned })
}

// after runs f in the loop, after a while.
func (j *job) after(wait time.Duration, f func()) {
	time.AfterFunc(wait, func() { j.timers <- f })
}

func (j *job) broadcast(command any) {
	for _, h := range j.hosts {
		if !h.lost {
			h.send(command)
		}
	}
}

func (j *job) hostOf(rank int) *host { return j.hosts[j.layout.hostOf[rank]] }

func (j *job) nameOf(rank int) string { return fmt.Sprintf("rank %d on %s", rank, j.hostOf(rank).name) }

func (j *job) firstHost(where func(*host) bool) *host {
	if i := slices.IndexFunc(j.hosts, where); i >= 0 {
		return j.hosts[i]
	}
	return nil
}
