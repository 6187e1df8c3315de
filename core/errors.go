package core

import (
	"errors"
	"fmt"
)

// The errors of requests. Test for them with errors.Is.
var (
	ErrClosed      = errors.New("xmpi: used after Finalize")
	ErrUnreachable = errors.New("xmpi: no link reaches the rank")
	ErrTruncated   = errors.New("xmpi: message truncated")
	ErrSpoiled     = errors.New("xmpi: the sender failed to pack the message")
	ErrHeader      = fmt.Errorf("xmpi: an active message's header is at most %d bytes", MaxHeader)
)

func truncated(size, room int) error {
	return fmt.Errorf("%w: %d bytes arrived for a buffer of %d", ErrTruncated, size, room)
}
