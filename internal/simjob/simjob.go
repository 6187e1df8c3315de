// Package simjob runs a job of production engines on the simulated network, for tests.
package simjob

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
)

// Rank is one simulated rank.
type Rank struct {
	Engine *core.Engine
	Node   *sim.Node
}

// Run runs program on every rank of a network, without the engine's lock. A rank that has returned
// goes on answering until all have. The error of a hung job says what its ranks wait for.
func Run(network *sim.Network, overrides core.Overrides, program func(Rank)) error {
	engines := make([]*core.Engine, network.Ranks)
	for i, node := range network.Nodes {
		var err error
		engines[i], err = core.New(core.Config{Identity: node.Identity, Links: node.Links(), Overrides: overrides, Host: node})
		if err != nil {
			return err
		}
	}
	var errs []error
	finished := 0
	err := network.Run(func(node *sim.Node) {
		e := engines[node.Rank]
		program(Rank{e, node})
		e.Lock()
		defer e.Unlock()
		errs = append(errs, e.Drain(context.Background()))
		if finished++; finished == network.Ranks {
			for _, other := range network.Nodes {
				other.Wake()
			}
		}
		errs = append(errs, e.Wait(context.Background(), core.ConditionFunc(func() bool { return finished == network.Ranks })))
	})
	if err != nil {
		for rank, e := range engines[:min(len(engines), 16)] {
			err = fmt.Errorf("%w\nrank %d waits for: %s", err, rank, strings.Join(e.Pending(), "; "))
		}
	}
	return errors.Join(append(errs, err)...)
}
