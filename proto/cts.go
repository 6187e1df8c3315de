package proto

// CTS is the payload of a RecordCTS.
type CTS struct {
	Length uint64
}

// StreamCTS is the payload of a RecordStreamCTS.
type StreamCTS struct {
	Length  uint64
	Stream  uint32
	Ordinal uint32 // among those for the stream, from zero
}

// The lengths of the two, encoded.
const (
	CTSSize       = 8
	StreamCTSSize = 16
)

// A RecordRTS may end with a count of speculative bytes or with an address. Their lengths tell them apart.
const (
	SpeculatedSize = 4
	AddressSize    = 8
)

// Put writes c into payload.
func (c CTS) Put(payload []byte) { le.PutUint64(payload, c.Length) }

// ParseCTS decodes the payload of a RecordCTS.
func ParseCTS(payload []byte) (CTS, bool) {
	if len(payload) != CTSSize {
		return CTS{}, false
	}
	return CTS{le.Uint64(payload)}, true
}

// Put writes c into payload.
func (c StreamCTS) Put(payload []byte) {
	le.PutUint64(payload, c.Length)
	le.PutUint32(payload[8:], c.Stream)
	le.PutUint32(payload[12:], c.Ordinal)
}

// ParseStreamCTS decodes the payload of a RecordStreamCTS.
func ParseStreamCTS(payload []byte) (StreamCTS, bool) {
	if len(payload) != StreamCTSSize {
		return StreamCTS{}, false
	}
	return StreamCTS{le.Uint64(payload), le.Uint32(payload[8:]), le.Uint32(payload[12:])}, true
}
