package rma

import (
	"bytes"
	"encoding/binary"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/internal/reduce"
)

var le = binary.LittleEndian

// message begins the header of every active message of a window. Its body is the target's type, if
// the bytes are not contiguous, and then the data. As much of the body as fits whole follows in the
// header, and the rest is the payload.
//
//	0       1       2       3       4                               8
//	+-------+-------+-------+-------+-------------------------------+
//	| kind  | flag  |  op   |element|            fences             |
//	+-------+-------+-------+-------+-------------------------------+
//	|     offset, size, value, queue, length of the type: 8 each    |
//	+---------------------------------------------------------------+
type message struct {
	kind    Kind
	flag    bool // asks for a reply
	op      reduce.Code
	element datatype.Kind
	fences  uint32

	offset, size int
	value        uint64 // of a reply: its refusal, or zero
	queue        core.QueueKey
	typeSize     int
}

const (
	messageSize = 48
	// headerRoom is how much of a body travels in the header.
	headerRoom = core.MaxHeader - messageSize
)

func (m *message) put(header *[core.MaxHeader]byte) []byte {
	header[0], header[1], header[2], header[3] = byte(m.kind), 0, byte(m.op), byte(m.element)
	if m.flag {
		header[1] = 1
	}
	le.PutUint32(header[4:], m.fences)
	le.PutUint64(header[8:], uint64(m.offset))
	le.PutUint64(header[16:], uint64(m.size))
	le.PutUint64(header[24:], m.value)
	le.PutUint64(header[32:], uint64(m.queue))
	le.PutUint64(header[40:], uint64(m.typeSize))
	return header[:messageSize]
}

// parse reads the message of a, and reports whether its body has the length that it should.
func (m *message) parse(a *core.Active) (body []byte, ok bool) {
	h := a.Header
	if len(h) < messageSize {
		return nil, false
	}
	*m = message{
		Kind(h[0]), h[1] != 0, reduce.Code(h[2]), datatype.Kind(h[3]), le.Uint32(h[4:]),
		int(le.Uint64(h[8:])), int(le.Uint64(h[16:])), le.Uint64(h[24:]), core.QueueKey(le.Uint64(h[32:])), int(le.Uint64(h[40:])),
	}
	body = h[messageSize:]
	return body, m.size >= 0 && m.typeSize >= 0 && len(body)+a.Size-m.typeSize == m.dataSize()
}

func (m *message) dataSize() int {
	if m.kind == Get || m.kind == GetAccumulate && m.op == reduce.NoOp.Code() {
		return 0
	}
	return m.size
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
