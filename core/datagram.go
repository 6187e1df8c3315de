package core

import "github.com/xmpi-go/xmpi/proto"

// Requests that an XDP program may answer, and their replies, travel outside the lanes' streams:
// the program cannot take part in those. Whoever sends them sees to loss and duplicates.

// DatagramHandler takes a FrameRequest or FrameReply of this job, under the lock. It reports false
// if the frame is malformed.
type DatagramHandler func(h *proto.Header, body []byte) bool

// HandleDatagrams sets the one handler for such frames.
func (e *Engine) HandleDatagrams(handler DatagramHandler) { e.datagrams = handler }
