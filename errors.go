package xmpi

import (
	"errors"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
)

// Errors wrap these. Test for them with errors.Is.
var (
	ErrRank     = errors.New("xmpi: invalid rank")
	ErrTag      = errors.New("xmpi: invalid tag")
	ErrArgument = datatype.ErrArgument
	ErrCount    = datatype.ErrCount
	ErrType     = datatype.ErrType
	// ErrBounds means that a datatype reaches outside the slice that it is applied to.
	ErrBounds = datatype.ErrBounds
	// ErrPointers means that an element type has pointers, which mean nothing to another rank.
	ErrPointers = datatype.ErrPointers
	// ErrRequest means that a request is in no state for the call.
	ErrRequest = errors.New("xmpi: invalid request")
	// ErrBuffer means that a buffered send found no room.
	ErrBuffer = errors.New("xmpi: no buffer space")
	// ErrState means that Init or Finalize was called twice, or Finalize without Init.
	ErrState = errors.New("xmpi: call out of order")
	// ErrTruncated means that a message was longer than its receive. What fits was stored.
	ErrTruncated = core.ErrTruncated
	// ErrSpoiled means that a pack callback of the sender failed.
	ErrSpoiled = core.ErrSpoiled
	// ErrUnreachable means that no link reaches a rank.
	ErrUnreachable = core.ErrUnreachable
	// ErrFinalized means that the call came after Finalize, or was waiting then.
	ErrFinalized = core.ErrClosed
)
