// Package process holds what a process has once, however many instances of xmpi it runs: its place
// in the job, and the engine on its links.
package process

import (
	"fmt"
	"strings"
	"sync"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/bootstrap"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/ulfm"
	"github.com/xmpi-go/xmpi/internal/mpit"
	"github.com/xmpi-go/xmpi/rma"
)

// Process is a rank that has joined its job.
type Process struct {
	Job         *bootstrap.Job
	Engine      *core.Engine
	Engines     *Engines
	Collectives *coll.Runtime
	Windows     *rma.Service
	Recovery    *ulfm.Service
	Overrides   core.Overrides

	sessions
}

// Join joins the job on the first call, and returns the same on every other.
var Join = sync.OnceValues(func() (*Process, error) {
	overrides, err := mpit.Overrides()
	if err != nil {
		return nil, err
	}
	job, err := bootstrap.Join()
	if err != nil {
		return nil, err
	}
	engine, err := core.New(core.Config{
		Identity: job.Identity, Links: job.Links, Dialer: job.Dialer, Memory: job.Memory, Oversubscribed: job.Oversubscribed, Overrides: overrides,
	})
	if err != nil {
		return nil, fmt.Errorf("xmpi: %w", err)
	}
	p := &Process{Job: job, Engine: engine, Collectives: &coll.Runtime{Engine: engine, Hosts: job.Hosts}, Overrides: overrides}
	p.Windows = rma.NewService(engine, job.Hosts, job.Segments())
	p.Recovery = ulfm.New(engine)
	mpit.Attach(engine, overrides, p.Windows)
	job.Trace(engine)
	job.OnQuery(p.describe)
	p.Engines = newEngines()
	p.Engines.Add(engine)
	job.WatchFailures(engine, p.Engines)
	return p, nil
})

func (p *Process) describe() string {
	const shown = 4
	p.Engine.Lock()
	pending := p.Engine.Pending()
	p.Engine.Unlock()
	if len(pending) > shown {
		pending = append(pending[:shown], fmt.Sprintf("%d more", len(pending)-shown))
	}
	return strings.Join(pending, "; ")
}
