package xmpi

import (
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// Status is the outcome of an operation. Source, Tag, Count and Bytes describe a received message.
type Status struct {
	Source, Tag int
	// Count is the number of elements received; Undefined if the message ended inside one. After
	// a probe, which knows no element type, use the function Count.
	Count     int
	Bytes     int
	Cancelled bool
	Err       error
}

// Count returns the number of Ts in a message, or Undefined if it is not a whole number.
func Count[T any](s Status) int { return elements(s.Bytes, sizeOf[T]()) }

func sizeOf[T any]() int {
	var one [1]T
	return datatype.Of(one[:]).Size
}

func elements(bytes, unit int) int {
	switch {
	case unit == 1 || bytes == 0:
		return bytes
	case unit == 0 || bytes%unit != 0:
		return Undefined
	default:
		return bytes / unit
	}
}

// emptyStatus is that of an operation which received nothing.
func emptyStatus(s *core.Status) Status {
	return Status{Source: AnySource, Tag: AnyTag, Cancelled: s.Cancelled, Err: s.Err}
}

// fromNullRank is the outcome of a receive from NullRank.
var fromNullRank = core.Status{Source: NullRank, Tag: AnyTag}

// status translates the outcome of a receive into elements of unit bytes.
func (c *Comm) status(outcome *core.Status, unit int) (s Status) {
	c.describe(&s, outcome, unit)
	return s
}

// describe is status into a zero Status. Returning one costs a blocking receive a tenth of its time.
func (c *Comm) describe(s *Status, outcome *core.Status, unit int) {
	if outcome.Cancelled {
		*s = emptyStatus(outcome)
		return
	}
	s.Source = c.sender(outcome)
	s.Tag, s.Count, s.Bytes, s.Err = outcome.Tag, elements(outcome.Size, unit), outcome.Size, outcome.Err
}

// sender returns the source of a receive as a rank of the communicator.
func (c *Comm) sender(outcome *core.Status) int {
	if outcome.Source < 0 {
		return outcome.Source
	}
	return c.peers.Member(outcome.Source)
}
