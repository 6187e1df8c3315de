package daemon

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/cpu"
	"github.com/xmpi-go/xmpi/internal/host/proc"
)

// filesPerRank are its two pipes and a socket: first that of PMI, and from Hello on the agent's in its place.
const filesPerRank = 3

// prepare makes what all worlds share.
func (d *daemon) prepare() (err error) {
	d.cores, err = cpu.Allowed(0)
	if err != nil {
		return err
	}
	d.setup = agent.Setup{Options: d.spec.Options, Self: fmt.Sprintf("/proc/%d/exe", os.Getpid())}
	d.host, err = agent.NewHost(d.setup)
	d.oom.sample()
	d.oom.sample() // it compares with the one before last
	d.input = make(chan []byte, InputWindow)
	return err
}

// start runs a world's agent and ranks. A rank that cannot start is the launcher's to report.
func (d *daemon) start(spec World) {
	w := &world{World: spec, spec: &d.spec, launcher: d.launcher, questions: &d.questions}
	var ranks []int
	for rank, host := range w.Hosts {
		if host == d.spec.Host {
			ranks = append(ranks, rank)
		}
	}
	err := d.startAgent(w, ranks)
	if err == nil {
		d.worlds[w.Number] = w
		defer d.retire(w)
		err = d.startRanks(w, ranks)
	}
	if unstarted := ranks[w.running:]; len(unstarted) > 0 {
		d.launcher.Send(Failed{w.First + unstarted[0], agent.Failure{Status: statusOf(err), Reason: err.Error(), AtStart: true}})
		for _, rank := range unstarted {
			d.launcher.Send(Exited{Rank: w.First + rank})
		}
	}
}

func (d *daemon) oversubscribed(w *world) bool { return w.Sharing > cpu.Usable(len(d.cores)) }

func (d *daemon) startAgent(w *world, ranks []int) (err error) {
	observer := relay{w, d.disconnected}
	config := agent.Config{
		Setup: d.setup, Host: d.host, Name: d.spec.Name, Ranks: ranks, UID: os.Getuid(), Oversubscribed: d.oversubscribed(w),
		PMI: w.takeOverPMI, Observer: observer, Finalized: w.finalized, Launcher: w, Spawned: w.Number > 0,
	}
	if w.Number == 0 {
		config.Probing = d.spec.Probing
	}
	if d.spec.User != nil {
		config.UID = d.spec.User.UID
	}
	w.pmi = pmi.NewServer(w.Hosts, d.spec.Host, observer)
	if err := d.checkFiles(len(ranks)); err != nil {
		return err
	}
	if err = d.openJournals(w, &config); err == nil {
		w.agent, err = agent.Start(config)
	}
	if err != nil {
		w.endJournals()
	}
	return err
}

// startRanks stops at the first that fails. Spawned ranks are bound to no core: the first world has shared them out.
func (d *daemon) startRanks(w *world, ranks []int) error {
	cores := d.cores
	var shares [][]int
	switch {
	case d.spec.Bind == BindNone:
	case !d.oversubscribed(w) && w.Parent == "":
		shares = cpu.Shares(cores, w.Sharing)[w.Before:]
	case d.oversubscribed(w) && 1 < d.spec.LabHosts && d.spec.LabHosts <= len(cores) && d.spec.Host < d.spec.LabHosts:
		cores = cpu.Shares(cores, d.spec.LabHosts)[d.spec.Host] // like real hosts, they do not run on each other's
	}
	defer cpu.Bind(cores) //nolint:errcheck // The daemon runs as well where its last rank does.
	for i, rank := range ranks {
		share := cores
		if shares != nil {
			share = shares[i]
			if d.spec.Bind == BindSingle {
				share = share[:1]
			}
		}
		if err := cpu.Bind(share); err != nil {
			return err
		}
		if err := d.spawn(w, rank, i, len(ranks)); err != nil {
			return err
		}
		w.running++
	}
	return nil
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
