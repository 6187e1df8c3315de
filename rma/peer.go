package rma

import (
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// peer issues a window's operations to one rank, and retires them.
type peer struct {
	window        *Window
	rank, jobRank int
	size, unit    int   // of its part
	mapped        *part // nil if that is out of this process's reach
	slot, place   int   // where its host's BPF program has it; slot may be segment.Unserved

	// An operation waits, is issued, and retires in order once it is done.
	waiting, issued   pool.Queue[*operation]
	awaitingReply     pool.Queue[*operation] // those of issued whose reply is to come
	accepted, retired uint64
	backlog           int    // what waiting would take of request frames
	unconfirmed       bool   // a message has left that no reply covers
	staged            int    // bytes that the target may be holding for later
	fencesSeen        uint32 // it is known to have finished so many
	fenceSent         uint32 // the last fence that it was sent a kindFence for
	posts             int    // not yet matched by a Start
	started, locked   bool   // by Start; by Lock, though it may still be waiting
	advancing         bool
	err               error // for the next synchronisation to report
	lock              lock
	exchange          *core.Exchange // nil if it takes no request frames

	responder responder // for what that rank issues to this one
}

// operation is a Call on its way.
type operation struct {
	Call
	peer       *peer
	passive    bool
	uncounted  bool      // it has jumped the queue, or is part of another
	unlocksAll bool      // of a kindFlush: the global lock waits for it
	words      [2]uint64 // of a kindLock: its operands, then its results
	pending    int       // transfers and replies that it waits for
	err        error
	answered   func(lockWord, error) // of a kindLock with globalLockOffset

	whole    *operation // of which this is the kindTarget or a fragment
	fragment bool
	begun    bool // its kindTarget has left
	sent     int  // and so many bytes of it

	out, in core.Request
}

func (w *Window) peer(rank int) *peer {
	if w.recent == nil || w.recent.rank != rank {
		w.recent = w.lookUp(rank)
	}
	return w.recent
}

func (w *Window) lookUp(rank int) *peer {
	if p := w.peers[rank]; p != nil {
		return p
	}
	p := &peer{
		window: w, rank: rank, jobRank: w.group.JobRank(rank),
		size: w.sizes.of(rank), unit: w.units.of(rank), mapped: w.partOf(rank), slot: segment.Unserved,
	}
	if w.slots != nil {
		p.slot = w.slots.of(rank)
	}
	p.lock.init(p)
	p.responder.init(w, rank)
	w.peers[rank], w.known = p, append(w.known, p)
	return p
}

// flushed reports whether all operations to the rank are known to be in its memory.
func (p *peer) flushed() bool { return p.accepted == p.retired && !p.unconfirmed }

// directlyAccessible reports whether loads and stores may go to the rank's part now.
func (p *peer) directlyAccessible() bool {
	return p.mapped != nil && (p.window.oneHost || p.mapped.control.reached(p.window.fences))
}

func (c *control) reached(fences uint32) bool { return int32(c.fences.Load()-fences) >= 0 }

func (p *peer) enqueueControl(kind onesided.Kind) {
	o := p.window.service.operations.Get()
	o.Kind = kind
	p.enqueue(o)
}

func (p *peer) enqueue(o *operation) {
	if p.mapped != nil {
		p.closeDirect()
	}
	o.peer = p
	p.accepted++
	p.backlog += o.footprint()
	p.waiting.Push(o)
	p.advance()
}

// advance issues what can leave, and retires what is done.
func (p *peer) advance() {
	if p.advancing {
		return
	}
	p.advancing = true
	for {
		for p.issued.Len() > 0 && p.issued.Front().pending == 0 {
			p.retire(p.issued.Pop())
		}
		if p.waiting.Len() == 0 || !p.issue(p.waiting.Front()) {
			break
		}
	}
	p.advancing = false
}

// issue sends the front of the queue on its way, or reports false if it must wait.
func (p *peer) issue(o *operation) bool {
	switch {
	case p.window.failure != nil:
		p.popWaiting().fail(p.window.failure)
	case p.exchange != nil && p.exchange.Outstanding():
		return false
	case o.begun:
		return p.issueFragment(o)
	case o.Kind == kindPost:
		if p.posts == 0 {
			return false
		}
		// The target has closed its last exposure epoch, so nothing of that is under way.
		p.posts, p.unconfirmed, p.staged = p.posts-1, false, 0
		p.popWaiting()
	case o.Kind == kindFlush && !p.unconfirmed:
		p.popWaiting()
	case o.Kind == kindFence || o.Kind == kindComplete:
		p.unpin()
		p.sendEpochEnd(p.popWaiting())
	case o.Kind == kindLock && p.issued.Len() > 0: // a get may still be reading
		return false
	case o.Kind <= kindLock && p.directlyAccessible() && (o.Kind == onesided.Put || o.Kind == onesided.Get || !p.unconfirmed && p.awaitingReply.Len() == 0):
		p.issueDirectly(p.popWaiting())
	case p.suitsBPF(o):
		p.sendRequestFrame()
	case p.window.needsFragments(o):
		return p.issueFragment(o)
	case p.exceedsShare(o):
		return p.awaitRoom()
	default:
		p.send(p.popWaiting())
	}
	return true
}

// popWaiting moves the front of the queue among the issued.
func (p *peer) popWaiting() *operation {
	o := p.waiting.Pop()
	p.backlog -= o.footprint()
	p.issued.Push(o)
	return o
}

func (p *peer) retire(o *operation) {
	switch {
	case o.whole != nil:
		o.whole.fail(o.err)
	case o.answered != nil:
		o.answered(lockWord(o.words[0]), o.err)
	case o.Kind == kindLock:
		p.lock.replied(o.words[0], o.words[1], o.err)
	case o.Request != nil:
		o.Request.Status.Err = o.err
		p.window.engine.Complete(o.Request)
	case p.err == nil:
		p.err = o.err
	}
	if !o.uncounted {
		p.retired++
	}
	if o.unlocksAll {
		p.window.global.flushed()
	}
	p.window.service.operations.Put(o)
}

func (o *operation) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

// Continue notes the end of one of the operation's transfers.
func (o *operation) Continue(r *core.Request) {
	o.fail(r.Status.Err)
	o.pending--
	o.peer.advance()
}
