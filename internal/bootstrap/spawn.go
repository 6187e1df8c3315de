package bootstrap

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"

	"github.com/xmpi-go/xmpi/internal/bootstrap/port"
	"github.com/xmpi-go/xmpi/internal/cli/install"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// Spawn has a new world started, which connects to the port that it returns. started gets one value: nil once all its
// ranks have called Connected, or why they never will.
func (w *Worlds) Spawn(commands []agent.Command) (_ *port.Listener, started <-chan error, err error) {
	named := slices.ContainsFunc(commands, func(c agent.Command) bool { return c.Hosts != "" || c.HostFile != "" })
	listener, err := w.listen(named || !w.job.Local)
	if err != nil {
		return nil, nil, err
	}
	request, outcome := agent.SpawnRequest{Commands: commands, Parent: listener.Name()}, make(chan error, 1)
	go func() {
		if !w.job.UnderXmpiRun() {
			outcome <- w.spawners.start(agent.SpawnOrder{SpawnRequest: request, Options: w.options})
			return
		}
		_, err := agent.Spawn.Call(w.job.agent, request)
		outcome <- err
	}()
	return listener, outcome, nil
}

// Connected tells the launcher that this rank, which was spawned, can reach its parents.
func (w *Worlds) Connected() error {
	_, err := agent.Connected.Call(w.job.agent, rpc.None{})
	return err
}

// spawners are the launchers that a process has started because it has no xmpi-run to ask.
type spawners struct {
	running sync.WaitGroup
	mutex   sync.Mutex
	failure error // of the first job that started and then failed
}

func (s *spawners) start(order agent.SpawnOrder) error {
	path, err := install.Launcher()
	if err != nil {
		return err
	}
	ours, theirs, err := rpc.Pair()
	if err != nil {
		return err
	}
	cmd := exec.Command(path, agent.SpawnerRole)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Stdout, os.Stderr, []*os.File{theirs}
	err = cmd.Start()
	theirs.Close()
	if err != nil {
		return errors.Join(err, ours.Close())
	}
	order.Version = agent.ProtocolVersion
	var refusal string
	if rpc.Encode(ours, order) != nil || rpc.Decode(ours, agent.MaxSpawnOrder, &refusal) != nil {
		refusal = path + " has ended without an answer; it must be this version of xmpi's"
	}
	s.running.Go(func() {
		defer ours.Close()
		// A program that reaps its children itself leaves no status.
		if exit, failed := errors.AsType[*exec.ExitError](cmd.Wait()); failed && refusal == "" {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.failure = cmp.Or(s.failure, fmt.Errorf("xmpi: the job of the spawned ranks has failed: %w", exit))
		}
	})
	if refusal != "" {
		return errors.New(refusal)
	}
	return nil
}

// wait returns once their ranks have ended, and all their output is out.
func (s *spawners) wait() (err error) {
	s.running.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err, s.failure = s.failure, nil
	return err
}
