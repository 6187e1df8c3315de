package proto

// Read is the payload of a RecordRead.
type Read struct{ Key, Length uint64 }

// ReadSize is the length of an encoded Read.
const ReadSize = 16

// Put writes r into payload.
func (r Read) Put(payload []byte) {
	le.PutUint64(payload, r.Key)
	le.PutUint64(payload[8:], r.Length)
}

// ParseRead decodes the payload of a RecordRead.
func ParseRead(payload []byte) (Read, bool) {
	if len(payload) != ReadSize {
		return Read{}, false
	}
	return Read{le.Uint64(payload), le.Uint64(payload[8:])}, true
}

// Draw is the payload of a RecordDraw.
type Draw struct {
	Read
	Conduit uint32
	Ordinal uint32 // among the conduit's draws, from zero
}

// DrawSize is the length of an encoded Draw.
const DrawSize = ReadSize + 8

// Put writes d into payload.
func (d Draw) Put(payload []byte) {
	d.Read.Put(payload)
	le.PutUint32(payload[ReadSize:], d.Conduit)
	le.PutUint32(payload[ReadSize+4:], d.Ordinal)
}

// ParseDraw decodes the payload of a RecordDraw.
func ParseDraw(payload []byte) (Draw, bool) {
	if len(payload) != DrawSize {
		return Draw{}, false
	}
	read, _ := ParseRead(payload[:ReadSize])
	return Draw{read, le.Uint32(payload[ReadSize:]), le.Uint32(payload[ReadSize+4:])}, true
}
