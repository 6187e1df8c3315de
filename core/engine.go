package core

import (
	"errors"
	"time"

	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/core/internal/rndv"
	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/slots"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// Buffer is the memory of one message.
type Buffer = datatype.Buffer

// Scheduler is the clock and the scheduler of a simulation.
type Scheduler = progress.Scheduler

// Config describes an Engine.
type Config struct {
	link.Identity
	// Links and Dialer pass to the engine, which closes them. With no Dialer, long messages travel
	// in frames.
	Links  []link.Link
	Dialer link.Dialer
	// Memory, if not nil, lets long messages within the host be copied once.
	Memory link.Memory
	// Overrides replace the thresholds that the links' costs suggest.
	Overrides Overrides
	// Oversubscribed says that ranks outnumber cores, so that spinning would keep a peer from running.
	Oversubscribed bool
	// Simulation, if set, replaces the real clock and the progress thread.
	Simulation Scheduler
}

// Engine is one rank's end of a set of links.
type Engine struct {
	loop      progress.Loop
	transport transport.Transport
	rndv      rndv.Rendezvous
	dialer    link.Dialer
	memory    link.Memory

	id     link.Identity
	limits limits
	peers  pool.Sparse[peer] // nil until first used

	requests requests
	tracer   tracer
	matcher  matcher
	handlers handlers
	failures failures
	eager    eagerPools
	loans    slots.Set
	bytes    pool.Bytes
	servers  int    // holders of KeepProgress
	flushes  uint32 // calls of Flush, which every wait makes

	device *Device // nil until first used
}

// New starts an engine. The caller does not hold its lock.
func New(config Config) (*Engine, error) {
	o := config.Overrides
	e := &Engine{id: config.Identity, dialer: config.Dialer, memory: config.Memory, limits: newLimits(o, config.Size)}
	e.requests = requests{loop: &e.loop, tracer: &e.tracer}
	e.matcher.engine = e
	e.loans = slots.Set{Size: maxLoans, Margin: e.limits.loan}
	e.handlers.init(e)
	e.handlers.byContext[controlContext] = e.hearOfFailure

	e.transport.Init(&e.loop, (*driver)(e), transport.Config{
		Identity: config.Identity, Links: config.Links, InPlace: o.InPlace, Bulk: o.Bulk, Oversubscribed: config.Oversubscribed,
	})
	rails, capacity := e.transport.Network()
	e.rndv.Init(&e.loop, &e.requests, rndv.Config{
		Dialer: config.Dialer, Memory: config.Memory, Oversubscribed: config.Oversubscribed, Rails: rails, Capacity: capacity,
		Get: o.Get, TCP: o.TCP, SingleCopy: o.SingleCopy, Quantum: o.Quantum, Depth: o.Depth,
	})
	loop := progress.Config{Descriptors: WorldsOf(e).descriptors(), Oversubscribed: config.Oversubscribed, Simulation: config.Simulation}
	if err := e.loop.Init((*driver)(e), loop); err != nil {
		return nil, errors.Join(err, (*driver)(e).close())
	}
	e.loop.Start()
	return e, nil
}

// Rank returns this engine's rank in its world.
func (e *Engine) Rank() int { return e.id.Rank }

// Size returns the number of ranks in that world.
func (e *Engine) Size() int { return e.id.Size }

// Memory returns that of the Config. A message that lies in its Shared is read there by a receiver on this host.
func (e *Engine) Memory() link.Memory { return e.memory }

// Now returns the time on the engine's clock.
func (e *Engine) Now() time.Duration { return time.Duration(e.loop.ReadClock()) }

// Close stops the engine at once and closes its links; Drain first to lose nothing. Whoever waits
// gets ErrClosed. The caller does not hold the lock.
func (e *Engine) Close() error {
	err := e.loop.Close()
	if errors.Is(err, ErrClosed) {
		return err
	}
	e.Lock()
	defer e.Unlock()
	e.peers.Clear()
	return errors.Join(err, (*driver)(e).close())
}

// Closed reports whether Close was called.
func (e *Engine) Closed() bool { return e.loop.Closed() }
