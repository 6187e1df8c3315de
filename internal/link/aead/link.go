// Package aead encrypts and authenticates the frames of another link with AES-256-GCM.
//
//	0                28        36                         end-16    end
//	+----------------+---------+--------------------------+---------+
//	|  proto.Header  | counter | rest of frame, encrypted |   tag   |
//	+----------------+---------+--------------------------+---------+
//
// The header is authenticated but readable, since it says whose key to use. The counter is the
// nonce. It numbers all that one rank seals for another on one link: a frame that is sent again is
// sealed again, so a counter seen twice is a replay, whatever the frame holds.
package aead

import (
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// Link implements link.Link.
type Link struct {
	link.Link
	keys keyring

	// Each buffer serves every peer, and so stays in cache.
	batch    proto.Batch
	receiver receiver
}

// Wrap takes over an unreliable link that has carried nothing yet. A process must not wrap two
// links of the same lane under the same secret and id.Key: their nonces would repeat.
func Wrap(inner link.Link, id link.Identity, secret Secret) *Link {
	l := &Link{Link: inner, keys: keyring{id: id, lane: inner.Traits().Lane, secret: secret}}
	l.batch.Heads = make([]byte, 0, link.MaxBatchBytes)
	l.receiver = receiver{keys: &l.keys, opened: make([]byte, 0, link.MaxBatchBytes)}
	if guardable, ok := inner.(link.Guardable); ok {
		guardable.SetGuard(&guard{link: l})
	}
	return l
}

// ReachOthers gives the secret that this rank shares with each rank of another world, or nil. The inner link must
// reach none for which it is nil.
func (l *Link) ReachOthers(shared func(peer int) *Secret) { l.keys.shared = shared }

// Traits implements link.Link.
func (l *Link) Traits() link.Traits {
	traits := l.Link.Traits()
	traits.Mode += ", encrypted"
	traits.Answers = false // a BPF program has no keys
	costs, cipher := &traits.Costs, cipherCosts()
	costs.Latency += cipher.Latency
	costs.PerFrame += cipher.PerFrame
	costs.Bandwidth = max(costs.Bandwidth*cipher.Bandwidth/(costs.Bandwidth+cipher.Bandwidth), 1)
	return traits
}

// Stats implements link.Link.
func (l *Link) Stats() link.Stats {
	stats := l.Link.Stats()
	stats.Forged, stats.Replayed = l.keys.forged, l.keys.replayed
	return stats
}

// Poll implements link.Link.
func (l *Link) Poll(now proto.Time, to link.Receiver) bool {
	l.receiver.Receiver = to
	return l.Link.Poll(now, &l.receiver)
}

// receiver passes on the frames that open.
type receiver struct {
	link.Receiver
	keys   *keyring
	opened []byte
}

// Frames implements link.Receiver. Only the last frame can be short, so a batch that loses some is
// still a batch.
func (r *receiver) Frames(frames []byte, stride int) {
	r.opened = r.opened[:0]
	for len(frames) > 0 {
		frame := frames[:min(stride, len(frames))]
		frames = frames[len(frame):]
		r.opened = r.keys.open(r.opened, frame)
	}
	if len(r.opened) > 0 {
		r.Receiver.Frames(r.opened, stride-Overhead)
	}
}
