package core

// OnStall has notify called, under the lock, again and again while Stalls may have something to
// return. Whoever watches for stalls can thus sleep until there is one.
func (e *Engine) OnStall(notify func()) { e.onStall = notify }

// nudge gives an idle peer something to acknowledge, so that a path on which requests go
// unanswered shows among the Stalls.
func (e *Engine) nudge(p *peer) {
	if p.idle() {
		e.SendActive(nil, p.rank, gossipContext, nil, Buffer{})
	}
}
