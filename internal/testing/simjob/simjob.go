// Package simjob runs a job of production engines on the simulated network, for tests.
package simjob

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/sim"
)

// Rank is one simulated rank.
type Rank struct {
	Engine *core.Engine
	Node   *sim.Node

	job *job
}

type job struct {
	hosts  []*host
	worlds int // zero for one
	// unfinished holds the ranks that are alive and have not returned and drained.
	unfinished map[int]bool
	// unsettled keeps the ranks answering after that, until the network is idle.
	unsettled bool
}

// Run runs program on every rank of a network, without the engine's lock. A rank that has returned
// goes on answering until all have. The error of a hung job says what its ranks wait for.
func Run(network *sim.Network, overrides core.Overrides, program func(Rank)) error {
	return RunOver(network, (*sim.Node).Links, overrides, program)
}

// RunOver is Run on the links that a function makes of each node's.
func RunOver(network *sim.Network, links func(*sim.Node) []link.Link, overrides core.Overrides, program func(Rank)) error {
	return new(job).run(network, links, overrides, program)
}

// RunAndAudit is Run, but goes on until no frame or timer is left. It then returns what the engines
// of the living ranks still hold, also of a job that hangs: see core.Audit.
func RunAndAudit(network *sim.Network, overrides core.Overrides, program func(Rank)) (leaks []string, err error) {
	j := &job{unsettled: true}
	network.Idle = func() {
		j.unsettled = len(j.unfinished) > 0
		j.release()
	}
	err = j.run(network, (*sim.Node).Links, overrides, program)
	living := map[int]*core.Engine{}
	for rank, h := range j.hosts {
		if !h.Dead() {
			living[rank] = h.engine
		}
	}
	return core.Audit(living), err
}

func (j *job) run(network *sim.Network, links func(*sim.Node) []link.Link, overrides core.Overrides, program func(Rank)) error {
	j.unfinished = map[int]bool{}
	for _, node := range network.Nodes {
		h := &host{Node: node}
		var err error
		config := core.Config{Identity: node.Identity, Links: links(node), Dialer: node.Dialer(), Memory: node.Memory(), Overrides: overrides, Simulation: h}
		if j.worlds > 0 {
			h.numbers = divide(&config, j.worlds)
		}
		h.engine, err = core.New(config)
		if err != nil {
			return err
		}
		j.hosts, j.unfinished[node.Rank] = append(j.hosts, h), true
	}
	var errs []error
	err := network.Run(func(node *sim.Node) {
		e := j.hosts[node.Rank].engine
		program(Rank{e, node, j})
		e.Lock()
		defer e.Unlock()
		errs = append(errs, e.Drain(context.Background()))
		j.finish(node.Rank)
		errs = append(errs, e.Wait(context.Background(), j))
	})
	if err != nil {
		for rank, h := range j.hosts[:min(len(j.hosts), 16)] {
			err = fmt.Errorf("%w\nrank %d waits for: %s", err, rank, strings.Join(h.engine.Pending(), "; "))
		}
	}
	return errors.Join(append(errs, err)...)
}

func (j *job) Done() bool { return len(j.unfinished) == 0 && !j.unsettled }

func (j *job) finish(rank int) {
	delete(j.unfinished, rank)
	j.release()
}

func (j *job) release() {
	if j.Done() {
		for _, h := range j.hosts {
			h.Wake()
		}
	}
}
