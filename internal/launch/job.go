// Package launch is xmpi-run: it places a job's ranks, starts a daemon on each host, carries
// their barriers, input and output, and decides how the job ends.
package launch

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/names"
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
	worlds  []*world
	id      uint64
	names   names.Table

	events    chan event
	timers    chan func()
	hangUp    context.CancelFunc
	startHost func(*host)

	connected, gone, exited int                // how many hosts or ranks have got that far
	finalized               []agent.FailedRank // that the other worlds are yet to be told of
	heartbeats              bool               // are being checked
	inputRoom               chan struct{}
	noticed                 map[string]bool
	recorder                recorder
	paths
	recovery
	shutdown
}

// Run runs a job and returns its exit status. An error means that it never started.
func Run(options *Options) (status int, err error) {
	j := &job{options: options, events: make(chan event), timers: make(chan func()), id: rand.Uint64() | 1, noticed: map[string]bool{}}
	j.layout, err = options.layout()
	if err != nil {
		return StatusUsage, err
	}
	if options.Link == agent.LinkSHM && len(j.layout.hosts) > 1 {
		return StatusUsage, errOneHost
	}
	j.paths = paths{stall.NewDetector(options.PeerTimeout), map[hostPair]time.Time{}, make([]hostProbe, len(j.layout.hosts))}
	j.user, err = proc.Caller()
	if err != nil {
		return StatusLauncher, err
	}
	j.names.UID = os.Getuid()
	if j.user != nil {
		j.names.UID = j.user.UID
	}
	if err = j.checkFiles(); err != nil {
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
	var parent string
	if options.Spawn != nil {
		parent = options.Spawn.Parent
	}
	if _, err = j.addWorld(options.Programs, parent); err != nil {
		return StatusLauncher, err
	}
	if err = j.user.Do(j.openOutput); err != nil {
		return StatusLauncher, err
	}
	if err = j.user.Do(j.openRecords); err != nil {
		return StatusLauncher, err
	}
	return j.run(), nil
}

func (j *job) checkFiles() error {
	files, purpose := filesPerHost*len(j.layout.hosts), fmt.Sprint(len(j.layout.hosts), " hosts")
	if j.options.OutputDir != "" {
		files, purpose = files+2*len(j.layout.hostOf), fmt.Sprint("--output-dir with ", len(j.layout.hostOf), " ranks")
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
	j.startHost = func(h *host) {
		var hostCtx context.Context
		hostCtx, h.hangUp = context.WithCancel(ctx)
		go h.run(hostCtx, startups, j.options.StartTimeout, j.events)
	}
	for _, h := range j.hosts {
		j.startHost(h)
	}
	if j.options.Spawn != nil {
		j.followParent()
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
		if h.connected && !h.lost {
			h.send(command)
		}
	}
}

// isRank checks a number that a rank has sent.
func (j *job) isRank(number int) bool { return uint(number) < uint(len(j.ranks)) }

func (j *job) hostOf(rank int) *host { return j.hosts[j.layout.hostOf[rank]] }

func (j *job) nameOf(rank int) string { return j.describeRank(rank) + " on " + j.hostOf(rank).name }

func (j *job) firstHost(where func(*host) bool) *host {
	if i := slices.IndexFunc(j.hosts, where); i >= 0 {
		return j.hosts[i]
	}
	return nil
}
