package rma

import (
	"bytes"
	"encoding/binary"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
)

var le = binary.LittleEndian

// Every active message of a window begins with a onesided.Header. Its prefix is the target's
// datatype, if the bytes are not contiguous. Besides operations and replies there are these.
const (
	kindLock     = onesided.FirstControl + iota // is a lockStep at the target
	kindFlush                                   // is answered once all before it has landed
	kindFence                                   // ends the origin's part in a fence epoch
	kindComplete                                // and in an exposure epoch
	kindPost                                    // opens one; in the origin's queue, it stands for the wait for that
	kindTarget                                  // names the memory in which the offsets of the fragments after it count
	kindSegment                                 // has the ID of the host's segment as its key
)

// lockDataSize is the data of a kindLock and of its reply. No other control message has any.
const lockDataSize = 16

// maxTypeSize bounds an encoded type, at tens of millions of separate blocks.
const maxTypeSize = 256 << 20

// handle is the handler of the window's active messages. It drops what is malformed.
func (w *Window) handle(a *core.Active) {
	var m onesided.Header
	body, ok := m.Parse(a.Header, a.Size)
	rank := w.group.Member(a.Source)
	if !ok || rank < 0 || w.failure != nil || m.Kind >= onesided.FirstControl && len(body)+a.Size-m.PrefixSize > lockDataSize {
		return
	}
	switch p := w.peer(rank); m.Kind {
	case onesided.Reply:
		p.replied(a, &m, body)
	case kindPost:
		p.posts++
		p.advance()
	default:
		p.responder.receive(a, &m, body)
	}
}

// typeCache spares a loop over one type from encoding or decoding it each time. On the wire a type
// follows its count.
type typeCache struct {
	sent     *datatype.Type
	encoded  []byte
	received *datatype.Type
	decoded  []byte
}

func (c *typeCache) encode(count int, typ *datatype.Type) []byte {
	if typ != c.sent {
		c.sent, c.encoded = typ, typ.Encode(make([]byte, 8, 64))
	}
	le.PutUint64(c.encoded, uint64(count))
	return c.encoded
}

func (c *typeCache) decode(wire []byte) (count int, typ *datatype.Type, err error) {
	if len(wire) <= 8 {
		return 0, nil, datatype.ErrEncoding
	}
	if !bytes.Equal(wire[8:], c.decoded) {
		if typ, err = datatype.Decode(wire[8:]); err != nil {
			return 0, nil, err
		}
		c.received, c.decoded = typ, bytes.Clone(wire[8:])
	}
	return int(le.Uint64(wire)), c.received, nil
}
