package core

// Depths are the lengths of an engine's queues.
type Depths struct {
	Posted, Unexpected                  int // receives and messages that are not matched
	RendezvousSends, RendezvousReceives int
	Backlog                             int // bytes that wait for room on a link
}

// DepthsOf returns an engine's. The caller holds the lock.
func DepthsOf(e *Engine) Depths {
	sends, receives := e.rndv.Depths()
	return Depths{e.matcher.posted.Len(), e.matcher.unexpected.Len(), sends, receives, e.transport.Backlog()}
}
