package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/cpu"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// filesPerRank are its two pipes and a socket: first that of PMI, and from Hello on the agent's in its place.
const filesPerRank = 3

// start runs the agent and the ranks. A rank that cannot start is the launcher's to report.
func (d *daemon) start() error {
	cores, err := cpu.Allowed(0)
	if err != nil {
		return err
	}
	config := agent.Config{
		Setup: agent.Setup{Options: d.spec.Options, Self: fmt.Sprintf("/proc/%d/exe", os.Getpid())},
		Name:  d.spec.Name, UID: os.Getuid(), Oversubscribed: d.spec.Sharing > cpu.Usable(len(cores)),
		PMI: d.takeOverPMI, Probing: d.spec.Probing, Observer: relay{d.launcher, d.disconnected},
		Finalized: d.queryFinalized,
	}
	d.finalized = map[int]chan []int{}
	if d.spec.User != nil {
		config.UID = d.spec.User.UID
	}
	d.pmi = pmi.NewServer(d.spec.Hosts, d.spec.Host, pmiRelay{relay{d.launcher, d.disconnected}, d})
	for rank, host := range d.spec.Hosts {
		if host == d.spec.Host {
			d.finalized[rank], config.Ranks = make(chan []int, 1), append(config.Ranks, rank)
		}
	}
	refusal := d.checkFiles(len(config.Ranks))
	if refusal != nil {
		d.spec.Recording = agent.Recording{} // nothing will be, and the journals may not fit
	}
	if err := d.openJournals(&config); err != nil {
		return err
	}
	d.agent, err = agent.Start(config)
	if err != nil {
		return err
	}
	d.oom.sample()
	d.oom.sample() // it compares with the one before last
	d.input = make(chan []byte, InputWindow)

	var shares [][]int
	switch {
	case d.spec.Bind == BindNone:
	case !config.Oversubscribed:
		shares = cpu.Shares(cores, d.spec.Sharing)[d.spec.Before:]
	case 1 < d.spec.LabHosts && d.spec.LabHosts <= len(cores): // like real hosts, they do not run on each other's
		cores = cpu.Shares(cores, d.spec.LabHosts)[d.spec.Host]
	}
	for i, rank := range config.Ranks {
		share := cores
		if shares != nil {
			share = shares[i]
			if d.spec.Bind == BindSingle {
				share = share[:1]
			}
		}
		if err = cmp.Or(refusal, cpu.Bind(share)); err == nil {
			err = d.spawn(rank, i, len(config.Ranks))
		}
		if err != nil {
			d.launcher.Send(Failed{rank, agent.Failure{Status: statusOf(err), Reason: err.Error(), AtStart: true}})
			for _, unstarted := range config.Ranks[i:] {
				d.launcher.Send(Exited{Rank: unstarted})
			}
			break
		}
	}
	return cpu.Bind(cores)
}

func (d *daemon) checkFiles(ranks int) error {
	each := filesPerRank
	if d.spec.Recording != (agent.Recording{}) {
		each++ // its journal
	}
	return proc.NeedFiles(ranks*each+min(ranks, agent.MaxGreeting), fmt.Sprint(ranks, " ranks"))
}

func statusOf(err error) int {
	if _, ok := errors.AsType[*exec.Error](err); ok {
		return proc.StatusOfExec(err)
	}
	return agent.StatusStart
}

// servePMI returns the rank's end of its PMI socket.
func (d *daemon) servePMI(rank int) (*os.File, error) {
	ours, theirs, err := rpc.Pair()
	if err != nil {
		return nil, err
	}
	socket, err := rpc.Socket(ours)
	if err != nil {
		return nil, errors.Join(err, theirs.Close())
	}
	d.pmiSockets.Store(rank, socket)
	go func() {
		defer socket.Close()
		if err := d.pmi.Serve(socket, rank, d.programOf(rank)); err != nil {
			d.launcher.Send(Failed{rank, agent.Failure{Status: agent.StatusStart, Reason: err.Error(), AtStart: true}})
		}
	}()
	return theirs, nil
}

// takeOverPMI is for a rank that has xmpi's library, which speaks PMI through the agent.
func (d *daemon) takeOverPMI(rank int) func(string) (string, error) {
	if socket, ok := d.pmiSockets.LoadAndDelete(rank); ok {
		socket.(io.Closer).Close()
	}
	return func(request string) (string, error) { return d.pmi.Call(request, rank, d.programOf(rank)) }
}

func (d *daemon) programOf(rank int) int {
	program := len(d.spec.Programs) - 1
	for d.spec.Programs[program].First > rank {
		program--
	}
	return program
}
