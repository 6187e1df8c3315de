package xmpi

import (
	"slices"

	"github.com/xmpi-go/xmpi/internal/mpit"
)

// What a rank shows to tools, as MPI_T does. It belongs to the process, not to a session, and may be
// used at any time from any goroutine, but not from a hook of Trace or a Buffer's callbacks.
type (
	// ControlVariable is a threshold, with a Name and a Description. Read and Write take its value as
	// XMPI_THRESHOLDS has it, or Automatic. A Write applies at once, and to this rank alone.
	ControlVariable = mpit.ControlVariable
	// PerformanceVariable is a counter of --stats or the depth of a queue, with a Name, a Description
	// and a Class. Read returns its value.
	PerformanceVariable = mpit.PerformanceVariable
	// Event is a Stage of requests, with a Name and a Description.
	Event = mpit.Event
	// EventQueue keeps the events given to Listen until Take returns them, so that unlike a hook of
	// Trace their reader may call xmpi. The zero EventQueue listens for none.
	EventQueue = mpit.EventQueue
	// EventInstance is a TraceEvent with its Time, on CLOCK_MONOTONIC.
	EventInstance = mpit.EventInstance
)

// Automatic is the value of a ControlVariable that the costs of the links decide. Comm.Thresholds
// shows the result.
const Automatic = mpit.Automatic

// The values of PerformanceVariable.Class: a count, a sum of bytes, and how much there is now.
const (
	ClassCounter   = mpit.Counter
	ClassAggregate = mpit.Aggregate
	ClassLevel     = mpit.Level
)

// ErrUnwritable means that a ControlVariable cannot be written.
var ErrUnwritable = mpit.ErrUnwritable

// ControlVariables returns them all.
func ControlVariables() []*ControlVariable { return slices.Clone(mpit.ControlVariables) }

// PerformanceVariables returns them all.
func PerformanceVariables() []*PerformanceVariable { return slices.Clone(mpit.PerformanceVariables) }

// Events returns them all, in the order of their stages.
func Events() []*Event { return slices.Clone(mpit.Events) }

// LookupControlVariable returns the one with a name, or nil.
func LookupControlVariable(name string) *ControlVariable { return lookup(mpit.ControlVariables, name) }

// LookupPerformanceVariable returns the one with a name, or nil.
func LookupPerformanceVariable(name string) *PerformanceVariable {
	return lookup(mpit.PerformanceVariables, name)
}

func lookup[T mpit.Entry](all []T, name string) (found T) {
	if i := mpit.Index(all, name); i >= 0 {
		found = all[i]
	}
	return found
}
