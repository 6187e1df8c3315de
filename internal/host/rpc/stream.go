package rpc

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"sync"
)

// maxStreamMessage is far above what the largest job sends, and below what stray text would claim.
const maxStreamMessage = 1 << 29

// Stream carries messages in order, with no results and no files. So it needs only a pair of pipes,
// such as ssh gives.
type Stream struct {
	types map[string]reflect.Type
	in    io.Reader

	writing sync.Mutex
	out     *bufio.Writer // so that a short message wakes its reader once
}

// envelope names a message's type. PayloadSize bytes follow it.
type envelope[Body any] struct {
	Type        string
	Body        Body
	PayloadSize uint32 `json:",omitempty"`
}

// Payload is embedded in a message with bulk data, which follows the JSON as it is.
type Payload struct {
	Data []byte `json:"-"`
}

func (p Payload) payload() []byte         { return p.Data }
func (p *Payload) setPayload(data []byte) { p.Data = data }

// NewStream returns a stream for messages of the same types as the examples.
func NewStream(in io.Reader, out io.Writer, examples ...any) *Stream {
	s := &Stream{types: map[string]reflect.Type{}, in: in, out: bufio.NewWriter(out)}
	for _, example := range examples {
		t := reflect.TypeOf(example)
		s.types[t.Name()] = t
	}
	return s
}

// Send may be called from any goroutine. It reports no error: a broken stream fails Receive.
func (s *Stream) Send(message any) {
	var data []byte
	if m, ok := message.(interface{ payload() []byte }); ok {
		data = m.payload()
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if Encode(s.out, envelope[any]{reflect.TypeOf(message).Name(), message, uint32(len(data))}) == nil {
		_, _ = s.out.Write(data)
		_ = s.out.Flush()
	}
}

// Receive returns the next message.
func (s *Stream) Receive() (any, error) {
	var e envelope[json.RawMessage]
	if err := Decode(s.in, maxStreamMessage, &e); err != nil {
		return nil, err
	}
	t := s.types[e.Type]
	if t == nil {
		return nil, fmt.Errorf("unknown message %.40q: the two ends are different versions of xmpi", e.Type)
	}
	message := reflect.New(t)
	if err := json.Unmarshal(e.Body, message.Interface()); err != nil {
		return nil, err
	}
	if m, ok := message.Interface().(interface{ setPayload([]byte) }); ok {
		data, err := readBytes(s.in, e.PayloadSize, maxStreamMessage)
		if err != nil {
			return nil, err
		}
		m.setPayload(data)
	}
	return message.Elem().Interface(), nil
}
