// Package mpit is the registry of what a rank shows to tools: its thresholds as control variables, its
// counters and the depths of its queues as performance variables, and the stages of its requests as
// events. MPI_T, the Go API and --stats all read it.
//
// The lists never change, and all of it works before the rank has joined its job, and after it has left.
package mpit

import (
	"slices"
	"sync"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/rma"
)

// Info describes a variable, an event or a category.
type Info struct {
	Name, Description string
	Category          string
}

// Entry is a variable, an event or a category.
type Entry interface{ info() Info }

func (i Info) info() Info { return i }

// Index returns the place of a name in a list, or -1.
func Index[T Entry](all []T, name string) int {
	return slices.IndexFunc(all, func(entry T) bool { return entry.info().Name == name })
}

// InCategory returns the places in a list of a category's members.
func InCategory[T Entry](all []T, category *Info) (indices []int) {
	for i, entry := range all {
		if entry.info().Category == category.Name {
			indices = append(indices, i)
		}
	}
	return indices
}

const thresholds, links, oneSided, queues, requests = "thresholds", "links", "one_sided", "queues", "requests"

// Categories lists those that the variables and events are in.
var Categories = []*Info{
	{Name: thresholds, Description: "The sizes at which protocols change"},
	{Name: links, Description: "What the links have carried and refused"},
	{Name: oneSided, Description: "Who has served this rank's one-sided operations"},
	{Name: queues, Description: "What waits in the engine"},
	{Name: requests, Description: "The stages of sends and receives"},
}

// rank is the process's state. Its mutex is taken inside the engine's lock, never around it, since
// releasing that may run the application.
var rank struct {
	sync.Mutex
	engine    *core.Engine // nil until Attach
	windows   *rma.Service
	initial   core.Overrides
	written   map[*core.Threshold]int // control variables, in place of initial
	listeners []*EventQueue

	// The engine's lock guards the rest.
	tuned     core.Overrides
	stopTrace func()        // nil while nobody listens
	reports   []link.Report // for when the links are closed
}

// Attach gives the registry the engine of a rank that has joined its job, with the overrides that it
// was made with. The caller does not hold its lock.
func Attach(engine *core.Engine, overrides core.Overrides, windows *rma.Service) {
	rank.Lock()
	rank.engine, rank.initial, rank.tuned, rank.windows = engine, overrides, overrides, windows
	rank.Unlock()
	update()
}

// withEngine calls use under the engine's lock, if there is an engine.
func withEngine(use func(*core.Engine)) {
	rank.Lock()
	e := rank.engine
	rank.Unlock()
	if e != nil {
		e.Lock()
		defer e.Unlock()
		use(e)
	}
}

// update makes the engine follow the control variables and the listeners.
func update() {
	withEngine(func(e *core.Engine) {
		if o, err := Overrides(); err == nil && o != rank.tuned && !e.Closed() {
			rank.tuned = o
			core.Retune(e, o)
		}
		rank.Lock()
		defer rank.Unlock()
		switch listening := len(rank.listeners) > 0; {
		case listening && rank.stopTrace == nil:
			rank.stopTrace = e.Trace(raise)
		case !listening && rank.stopTrace != nil: // a hook takes messages off the fastest path
			rank.stopTrace()
			rank.stopTrace = nil
		}
	})
}
