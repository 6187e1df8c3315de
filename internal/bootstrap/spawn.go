package bootstrap

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/internal/bootstrap/port"
	"github.com/xmpi-go/xmpi/internal/cli/install"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// Spawned is a world that is being started.
type Spawned struct {
	// Await returns nil once all its ranks have called Connected, or why they never will.
	Await func() error
	// Cancel kills its ranks, and returns when they are gone.
	Cancel func()
}

// Spawn has a new world started, which connects to the port that it returns.
func (w *Worlds) Spawn(commands []agent.Command) (_ *port.Listener, spawned Spawned, err error) {
	named := slices.ContainsFunc(commands, func(c agent.Command) bool { return c.Hosts != "" || c.HostFile != "" })
	listener, err := w.listen(named || !w.job.Local)
	if err != nil {
		return nil, spawned, err
	}
	request := agent.SpawnRequest{Commands: commands, Parent: listener.Name()}
	if w.job.UnderXmpiRun() {
		spawned, err = spawnInJob(w.job.agent, request)
	} else {
		spawned, err = w.spawners.start(agent.SpawnOrder{SpawnRequest: request, Options: w.options})
	}
	if err != nil {
		listener.Close()
		return nil, spawned, err
	}
	return listener, spawned, nil
}

func spawnInJob(conn *rpc.Conn, request agent.SpawnRequest) (Spawned, error) {
	world, err := agent.Spawn.Call(conn, request)
	return Spawned{
		Await: func() error {
			_, err := agent.AwaitSpawn.Call(conn, world)
			return err
		},
		Cancel: func() { _, _ = agent.CancelSpawn.Call(conn, world) }, // Without the agent, the job is ending anyway.
	}, err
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

func (s *spawners) start(order agent.SpawnOrder) (Spawned, error) {
	path, err := install.Launcher()
	if err != nil {
		return Spawned{}, err
	}
	ours, theirs, err := rpc.Pair()
	if err != nil {
		return Spawned{}, err
	}
	cmd := exec.Command(path, agent.SpawnerRole)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Stdout, os.Stderr, []*os.File{theirs}
	err = cmd.Start()
	theirs.Close()
	if err != nil {
		return Spawned{}, errors.Join(err, ours.Close())
	}
	order.Version = agent.ProtocolVersion
	sendErr := rpc.Encode(ours, order)
	await := sync.OnceValue(func() error {
		var refusal string
		if sendErr != nil || rpc.Decode(ours, agent.MaxSpawnOrder, &refusal) != nil {
			refusal = path + " has ended without an answer; it must be this version of xmpi's"
		}
		if refusal != "" {
			return errors.New(refusal)
		}
		return nil
	})
	var cancelled atomic.Bool
	ended := make(chan struct{})
	s.running.Go(func() {
		defer close(ended)
		defer ours.Close()
		started := await() == nil
		// A program that reaps its children itself leaves no status.
		if exit, failed := errors.AsType[*exec.ExitError](cmd.Wait()); failed && started && !cancelled.Load() {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.failure = cmp.Or(s.failure, fmt.Errorf("xmpi: the job of the spawned ranks has failed: %w", exit))
		}
	})
	return Spawned{Await: await, Cancel: func() {
		cancelled.Store(true)
		_, _ = ours.Write([]byte{0}) // The launcher may have ended already.
		<-ended
	}}, nil
}

// wait returns once their ranks have ended, and all their output is out.
func (s *spawners) wait() (err error) {
	s.running.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err, s.failure = s.failure, nil
	return err
}
