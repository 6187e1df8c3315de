package aead

import (
	"encoding/binary"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	counterSize = 8
	tagSize     = 16
	nonceSize   = 12
	textAt      = proto.HeaderSize + counterSize

	// Overhead is what sealing adds to a frame.
	Overhead = counterSize + tagSize
)

var le = binary.LittleEndian

// keyring seals and opens the frames of one link.
type keyring struct {
	id     link.Identity
	lane   proto.Lane // of the link; a frame of a rail that has failed names another
	secret Secret
	shared func(peer int) *Secret // nil unless the link reaches other worlds
	peers  pool.Sparse[peer]      // nil until a frame is sealed for it, or one of its frames opens

	nonce            [nonceSize]byte // a local one would escape to the heap
	forged, replayed uint64
}

type peer struct {
	sealing key
	next    uint64 // the counter of the next frame sealed

	opening key // of the last frame that opened
	spare   key // of another epoch: the one before, or one that some frame claimed
	seen    window
}

func (k *keyring) nonceOf(counter uint64) []byte {
	le.PutUint64(k.nonce[:], counter)
	return k.nonce[:]
}

// seal appends the sealed form of the frame that is head and then body.
func (k *keyring) seal(out []byte, to int, head, body []byte) []byte {
	if k.peers.Get(to) == nil {
		k.peers.Set(to, new(peer))
	}
	p := k.peers.Get(to)
	counter := p.next
	p.next++
	if !p.sealing.covers(counter) {
		p.sealing = k.derive(k.id.Rank, to, counter)
	}
	header, text := head[:proto.HeaderSize], head[proto.HeaderSize:]
	out = le.AppendUint64(append(out, header...), counter)
	if len(body) > 0 { // GCM takes one piece, so join the two where the result goes
		text = append(append(out[len(out):], text...), body...)
	}
	return p.sealing.Seal(out, k.nonceOf(counter), text, header)
}

// open appends the frame that was sealed, or counts a refusal and appends nothing.
func (k *keyring) open(out, sealed []byte) []byte {
	var h proto.Header
	parsed := len(sealed) >= textAt+tagSize && h.Parse(sealed)
	from, known := k.id.Sender(&h)
	if !parsed || !known || from >= k.id.Size && (k.shared == nil || k.shared(from) == nil) {
		k.forged++
		return out
	}
	p := k.peers.Get(from)
	if p == nil {
		p = new(peer)
	}
	header, counter := sealed[:proto.HeaderSize], le.Uint64(sealed[proto.HeaderSize:])
	key := &p.opening
	if !key.covers(counter) {
		if key = &p.spare; !key.covers(counter) {
			*key = k.derive(from, k.id.Rank, counter)
		}
	}
	opened, err := key.Open(append(out, header...), k.nonceOf(counter), sealed[textAt:], header)
	switch {
	case err != nil:
		k.forged++
		return out
	case !p.seen.add(counter):
		k.replayed++
		return out
	case key == &p.spare:
		p.opening, p.spare = p.spare, p.opening
		k.peers.Set(from, p)
	}
	return opened
}
