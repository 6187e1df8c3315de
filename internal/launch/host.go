package launch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/xmpi-go/xmpi/internal/cli/version"
	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/lab"
)

const (
	// hangUpTimeout is how long a host's command gets to end by itself once its stream is closed.
	hangUpTimeout = 2 * time.Second
	// filesPerHost are the command's three pipes, and its pidfd.
	filesPerHost = 4
)

// host is the launcher's end of one daemon.
type host struct {
	name string
	spec daemon.JobSpec

	command func() *exec.Cmd
	cmd     *exec.Cmd // the last that it made
	start   func(*exec.Cmd) error
	stderr  proc.Tail
	hangUp  context.CancelFunc
	sendQueue

	// These belong to the job's loop.
	connected, cleanedUp, gone bool
	lost                       bool // for good, whatever it may yet say
	running                    int  // its ranks that have not exited
	heard                      bool // in this heartbeat interval
	silence                    time.Duration
}

// connection is the standard output and input of a host's command.
type connection struct {
	from   *bufio.Reader
	to     io.Writer
	hangUp func()
}

// event is a message from a host's daemon, or one of the two below.
type event struct {
	from    *host
	message any
}

type (
	connected struct{}
	// disconnected is a host's last event. It has no error if the daemon was done.
	disconnected struct{ err error }
)

func newHost(name string) *host {
	return &host{name: name, start: (*exec.Cmd).Start, sendQueue: sendQueue{filled: make(chan struct{}, 1)}}
}

// runHere gives the reaper a process group of its own, to outlive a SIGKILL of the launcher's. A
// session of its own would also put the ranks in another scheduling group than the user's.
func (h *host) runHere() {
	h.command = func() *exec.Cmd {
		return &exec.Cmd{
			Path: "/proc/self/exe", Args: []string{daemon.ReaperName, daemon.ReaperRole},
			SysProcAttr: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM},
		}
	}
}

func (h *host) runInLab(where *lab.Host) {
	h.runHere()
	h.start = where.Start
}

// run turns the life of the host's daemon into events. Cancelling ctx hangs up, on which the
// daemon kills all that it started.
func (h *host) run(ctx context.Context, startups *startups, limit time.Duration, events chan<- event) {
	c, err := h.connect(ctx, startups, limit)
	if err == nil {
		err = h.serve(ctx, c, events)
		c.hangUp()
		err = h.reap(err, hangUpTimeout)
	}
	events <- event{h, disconnected{err}}
}

// connect tries again while an sshd drops the connection.
func (h *host) connect(ctx context.Context, startups *startups, limit time.Duration) (*connection, error) {
	for tries := 1; ; tries++ {
		end := startups.begin()
		c, dropped, err := h.try(ctx, limit)
		end(dropped)
		if !dropped {
			return c, err
		}
		if tries == maxTries {
			return nil, fmt.Errorf("%w (%d tries: see MaxStartups in sshd_config)", err, tries)
		}
		select {
		case <-time.After(pauseAfter(tries)):
		case <-ctx.Done():
			return nil, err
		}
	}
}

// try returns once the daemon has answered, or the host's command has ended.
func (h *host) try(ctx context.Context, limit time.Duration) (c *connection, dropped bool, err error) {
	c, err = h.open(ctx)
	if err != nil {
		return nil, false, err
	}
	timeout := time.AfterFunc(limit, c.hangUp)
	err = awaitBanner(c.from, c.to)
	if !timeout.Stop() {
		err = fmt.Errorf("no answer in %v (--start-timeout)", limit)
	}
	if err == nil {
		return c, false, nil
	}
	c.hangUp()
	sshEnded := h.spec.Via == daemon.ViaSSH && errors.Is(err, io.EOF)
	err = h.reap(err, hangUpTimeout/10)
	return nil, sshEnded && wasDropped(h.cmd.ProcessState.ExitCode(), h.stderr.String()), err
}

func (h *host) serve(ctx context.Context, c *connection, events chan<- event) (err error) {
	h.stderr.Reset() // ssh's banner explains no later failure.
	stream := daemon.NewStream(c.from, c.to)
	var heartbeats <-chan time.Time
	if h.spec.Via != daemon.ViaPipe {
		heartbeats = time.Tick(h.spec.Options.PeerTimeout.Interval())
	}
	go h.deliver(ctx, stream, heartbeats)
	for message := any(connected{}); err == nil; message, err = stream.Receive() {
		if message == (daemon.Done{}) {
			return nil
		}
		events <- event{h, message}
	}
	return err
}

// opening has one command at a time hold the further files that starting it takes.
var opening sync.Mutex

func (h *host) open(ctx context.Context) (*connection, error) {
	opening.Lock()
	defer opening.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	h.cmd = h.command()
	h.stderr.Reset()
	h.cmd.Stderr, h.cmd.WaitDelay = &h.stderr, 100*time.Millisecond // An ssh control master keeps the pipe.
	in, inErr := h.cmd.StdinPipe()
	out, outErr := h.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := h.start(h.cmd); err != nil {
		return nil, err
	}
	closeBoth := func() { in.Close(); out.Close() }
	stop := context.AfterFunc(ctx, closeBoth)
	return &connection{bufio.NewReader(out), in, func() { stop(); closeBoth() }}, nil
}

// reap waits for the host's command, and returns the best explanation of a failure.
func (h *host) reap(cause error, grace time.Duration) error {
	group := -h.cmd.Process.Pid
	// SIGTERM lets a reaper clean up, and srun cancel its step.
	for _, last := range []*time.Timer{
		time.AfterFunc(grace, func() { _ = syscall.Kill(group, syscall.SIGTERM) }),
		time.AfterFunc(grace+hangUpTimeout, func() { _ = syscall.Kill(group, syscall.SIGKILL) }),
	} {
		defer last.Stop()
	}
	exit := h.cmd.Wait()
	stderr := h.stderr.String()
	switch {
	case cause == nil:
		return nil
	case errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) || errors.Is(cause, syscall.EPIPE):
		return errors.New(cmp.Or(stderr, fmt.Sprintf("%s ended: %v", h.cmd.Args[0], cmp.Or(exit, cause))))
	case stderr != "":
		return fmt.Errorf("%w: %s", cause, stderr)
	}
	return cause
}

// awaitBanner skips what a login prints, and sends this program if the host asks for it.
func awaitBanner(from *bufio.Reader, to io.Writer) error {
	for {
		text, err := from.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		line := strings.TrimSpace(string(text))
		if theirs, ok := strings.CutPrefix(line, daemon.Banner); ok {
			if theirs != version.String() {
				return fmt.Errorf("its xmpi-run is version %s, not %s", theirs, version.String())
			}
			return nil
		}
		if line == copyRequest {
			if err := sendSelf(to); err != nil {
				return err
			}
		}
	}
}

func sendSelf(to io.Writer) error {
	self, err := os.Open("/proc/self/exe")
	if err != nil {
		return err
	}
	defer self.Close()
	_, err = io.Copy(to, self)
	return err
}
