package core

import (
	"github.com/xmpi-go/xmpi/core/internal/rndv"
	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// peer is the two sequences of messages between this rank and one other.
type peer struct {
	engine *Engine
	rank   int
	wire   *transport.Peer
	rndv   *rndv.Peer // nil until first used

	// Sending.
	eagerUpTo int
	credit    int
	debt      int // of a recalled loan; while there is any, credit is zero
	nextSeq   proto.Seq
	flushes   uint32 // the engine's, at the last long message
	unflushed int    // bytes of long messages since that flush

	// Receiving.
	expected      proto.Seq
	early         map[proto.Seq][]proto.Record // of messages from expected on
	arriving      pool.Table[proto.Seq, eagerReceive]
	pendingCredit int       // not yet returned
	returnAbove   int       // the most that is
	keptPayloads  int       // eager messages that wait for a receive
	borrower      *borrower // nil until it asks for a loan
}

// connect opens the lanes to a rank, which otherwise happens on first use.
func (e *Engine) connect(rank int) error {
	_, err := e.peer(rank)
	return err
}

func (e *Engine) peer(rank int) (p *peer, err error) {
	p = e.peers.Get(rank)
	if p == nil {
		p, err = newPeer(e, rank)
	}
	return p, err
}

func newPeer(e *Engine, rank int) (*peer, error) {
	if e.Closed() {
		return nil, ErrClosed
	}
	if f := e.Failure(rank); f != nil {
		return nil, f
	}
	wire, err := e.transport.Peer(rank)
	if err != nil {
		return nil, err
	}
	p := &peer{engine: e, rank: rank, wire: wire, nextSeq: proto.FirstSeq, expected: proto.FirstSeq}
	p.credit = p.share()
	p.returnAbove = returnAbove(p.credit)
	p.eagerUpTo = e.limits.eagerFor(wire, e.rndv.Thresholds(wire).EagerBelow)
	e.peers.Set(rank, p)
	return p, nil
}

func (p *peer) rendezvous() *rndv.Peer {
	if p.rndv == nil {
		p.rndv = p.engine.rndv.NewPeer(p.wire)
	}
	return p.rndv
}

// waitingSends returns the sends that wait to hear from the peer.
func (p *peer) waitingSends() []*rndv.Send {
	if p.rndv == nil {
		return nil
	}
	return p.rndv.Sends()
}
