package rndv

import (
	"slices"

	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/slots"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// The parts of a get may come as bare bytes on a TCP stream, in the order of asking. The receiver keeps
// the books. When anything is amiss, either end closes the stream, and the receiver asks again for what
// it lacks, in frames. So a stream only ever makes a transfer faster, and errors, stalls and failures
// are met where they would be without one.

const (
	// maxStreams bounds a rank's sockets in each direction. The busiest peers have them, and the rest use frames.
	maxStreams = 64
	// streamMargin is the bytes that repay a new connection and its slow start.
	streamMargin = 16 << 20
)

// streams is what a rank's TCP streams share.
type streams struct {
	loop   *progress.Loop
	dialer link.Dialer
	busy   []*streamPair // with bytes to read or write
	rx, tx slots.Set
	bounce []byte // for reads into a buffer that is not contiguous
	reads  pool.Of[streamRead]
}

// streamPair is the streams from and to one peer.
type streamPair struct {
	all  *streams
	peer *Peer
	rx   rxStream
	tx   txStream
	busy bool // listed in streams.busy
}

func (s *streams) init(loop *progress.Loop, dialer link.Dialer) {
	s.loop, s.dialer = loop, dialer
	s.rx = slots.Set{Size: maxStreams, Margin: streamMargin}
	s.tx = slots.Set{Size: maxStreams, Margin: streamMargin}
}

func (s *streams) newPair(p *Peer) *streamPair {
	pair := &streamPair{all: s, peer: p}
	pair.rx.pair, pair.tx.pair = pair, pair
	pair.rx.timeout.Fire = pair.rx.close
	pair.rx.slot.Evict, pair.tx.slot.Evict = pair.rx.timeout.Fire, pair.tx.close
	return pair
}

// countSend notes a message that its receiver may want on a stream.
func (p *Peer) countSend(size int) {
	if p.stream != nil && size >= p.thresholds.StreamFrom() {
		p.stream.all.tx.Count(&p.stream.tx.slot, size)
	}
}

// countReceive is countSend for the other direction.
func (p *Peer) countReceive(size int) {
	if p.stream != nil && size >= p.thresholds.StreamFrom() {
		p.stream.all.rx.Count(&p.stream.rx.slot, size)
	}
}

func (p *streamPair) activate() {
	if !p.busy {
		p.busy = true
		p.all.busy = append(p.all.busy, p)
	}
}

// Streaming reports whether PollStreams has something to do.
func (r *Rendezvous) Streaming() bool { return len(r.streams.busy) > 0 }

// PollStreams gives each stream a turn, and reports whether that changed anything.
func (r *Rendezvous) PollStreams() (moved bool) {
	s := &r.streams
	s.busy = slices.DeleteFunc(s.busy, func(p *streamPair) bool {
		moved = p.tx.poll() || moved
		moved = p.rx.poll() || moved
		p.busy = p.tx.writes.Len()+p.rx.reads.Len() > 0
		return !p.busy
	})
	return moved
}

// abandon is for a peer that has failed. Its transfers are the caller's to end.
func (p *streamPair) abandon() {
	p.tx.close()
	p.rx.timeout.Stop()
	p.rx.release()
	p.all.busy = slices.DeleteFunc(p.all.busy, func(other *streamPair) bool { return other == p })
}
