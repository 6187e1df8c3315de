// Package daemon is what xmpi-run starts on each host. It talks to the launcher over its standard
// input and output, runs the host's ranks and their agent, and leaves no process behind when that
// stream ends, however it ends. Its parent, the reaper, sees to that if the daemon is killed.
package daemon

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/cli/version"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

const (
	// wrapperGrace is how long a rank's wrapper has to pass on how the rank ended.
	wrapperGrace = 500 * time.Millisecond
	// filterGrace is how long a rank's children, such as a tee, have to finish its output.
	filterGrace = 250 * time.Millisecond
)

// daemon belongs to the goroutine that runs its loop, but for launcher, watchdog and questions.
type daemon struct {
	launcher  *rpc.Stream
	spec      JobSpec
	watchdog  watchdog
	questions questions

	setup  agent.Setup
	host   *agent.Host
	cores  []int
	worlds map[int]*world // by number

	running      map[int]int // the job rank of each process that has not been reaped
	disconnected chan int
	input        chan []byte
	acked        map[Source]chan struct{}
	forwarders   sync.WaitGroup
	oom          oomWatch
}

// Run serves one job.
func Run() error {
	// Children inherit this thread's affinity and signal mask, and die with it. A launcher that the C library has
	// started comes with most signals blocked.
	runtime.LockOSThread()
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &unix.Sigset_t{}, nil); err != nil {
		return err
	}
	if err := proc.Adopt(DaemonName); err != nil {
		return err
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	fmt.Printf("\n%s%s\n", Banner, version.String())

	d := &daemon{launcher: NewStream(os.Stdin, os.Stdout), worlds: map[int]*world{}, running: map[int]int{}, disconnected: make(chan int), acked: map[Source]chan struct{}{}}
	first, err := d.launcher.Receive()
	for first == (Heartbeat{}) { // Other hosts have yet to answer.
		first, err = d.launcher.Receive()
	}
	if err != nil {
		return nil // The launcher gave up before the start.
	}
	var ok bool
	d.spec, ok = first.(JobSpec)
	if !ok {
		return fmt.Errorf("the launcher sent %T in place of a JobSpec", first)
	}
	defer d.cleanUp()
	if d.spec.Via != ViaPipe {
		go d.watchdog.run(&d.spec)
		go d.sendHeartbeats()
	}
	children := make(chan os.Signal, 1)
	signal.Notify(children, syscall.SIGCHLD)
	if err := d.prepare(); err != nil {
		return err
	}
	d.loop(children)
	return nil
}

func (d *daemon) loop(children <-chan os.Signal) {
	commands := make(chan any)
	go func() {
		defer close(commands)
		for command, err := d.launcher.Receive(); err == nil; command, err = d.launcher.Receive() {
			d.watchdog.reset(command)
			if command != (Heartbeat{}) {
				commands <- command
			}
		}
	}()
	drained := make(chan struct{})

	var quiet, done <-chan struct{}
	var graceOver <-chan time.Time
	for sample := time.Tick(time.Second); ; {
		select {
		case <-children:
			proc.Reap(d.reaped)
			continue
		case rank := <-d.disconnected:
			d.rankDisconnected(rank)
			continue
		case <-sample:
			d.oom.sample()
			continue
		case command, ok := <-commands:
			if !ok {
				return
			}
			if command == (CleanUp{}) {
				d.signal(syscall.SIGKILL)
				quiet, graceOver = drained, time.After(filterGrace)
				go func() {
					d.forwarders.Wait()
					close(drained)
				}()
			}
			d.execute(command)
			continue
		case <-done:
			d.launcher.Send(Done{})
			return
		case <-quiet:
		case <-graceOver:
		}
		d.cleanUp()
		d.launcher.Send(CleanedUp{})
		quiet, graceOver, done = nil, nil, drained
	}
}

func (d *daemon) rankDisconnected(rank int) {
	w := d.worldOf(rank)
	if w == nil {
		return
	}
	if _, unwrapped := d.running[w.agent.PID(rank-w.First)]; !unwrapped { // else its exit will say more
		d.launcher.Send(Disconnected{rank})
	}
}

func (d *daemon) sendHeartbeats() {
	for range time.Tick(d.spec.Options.PeerTimeout.Interval()) {
		d.launcher.Send(Heartbeat{})
	}
}

// cleanUp closes the host first, because only that ends a helper which runs as root.
func (d *daemon) cleanUp() {
	d.signal(syscall.SIGKILL)
	if d.host != nil {
		d.host.Close()
	}
	for _, w := range d.worlds {
		w.agent.Close()
	}
	proc.Sweep(d.reaped)
}

func (d *daemon) reaped(pid int, status unix.WaitStatus) {
	if rank, ok := d.running[pid]; ok {
		delete(d.running, pid)
		// A shell reports its child's death by a signal as 128 plus the signal.
		killed := status.Signal() == unix.SIGKILL || status.ExitStatus() == 128+int(unix.SIGKILL)
		d.launcher.Send(Exited{rank, syscall.WaitStatus(status), killed && d.oom.killedRecently()})
		w := d.worldOf(rank)
		w.running--
		d.retire(w)
	}
}
