package proto

// RecordKind is the first byte of a record. Data frames hold records back to back; a zero in
// place of a kind pads the rest of the frame.
//
//	          0      1      2             4             8                    16     20      28
//	          +------+------+-------------+-------------+--------------------+------+-------+
//	First,RTS | kind | flags| payload len |     seq     |      context       | tag  | size  |
//	          +------+------+-------------+-------------+--------------------+------+-------+
//	Message   | kind | flags| payload len |     seq     |      context       | tag  |
//	          +------+------+-------------+-------------+--------------------+------+
//	Next      | kind | flags| payload len |     tag     |
//	          +------+------+-------------+-------------+--------------------+
//	the rest  | kind | flags| payload len |     seq     |       value        |
//	          +------+------+-------------+-------------+--------------------+
type RecordKind uint8

// The kinds of record.
const (
	// RecordMessage is a whole message.
	RecordMessage RecordKind = iota + 1
	// recordNext is a RecordMessage with the context of the one before it in the frame and the
	// next number. It lets a burst of small messages share few frames.
	recordNext
	// RecordFirst is the envelope and first bytes of a longer eager message.
	RecordFirst
	// RecordRTS announces a message whose bytes stay with the sender until it is matched. Its payload
	// may end with the number of bytes that follow as Speculative, or within a host with the message's address.
	RecordRTS
	// RecordMiddle is the part of eager message Seq at offset Value.
	RecordMiddle
	// RecordCredit returns Value bytes of the allowance for eager messages.
	RecordCredit
	// RecordCancel asks to cancel the message whose number is Value; with Poisoned, to poison it.
	// It waits for message Seq, the last one sent.
	RecordCancel
	// RecordCancelled says that message Seq will not be matched; with Poisoned, because its context is
	// revoked.
	RecordCancelled
	// RecordCTS asks for bytes of message Seq from offset Value; the payload is a CTS.
	RecordCTS
	// RecordData is the part of announced message Seq at offset Value.
	RecordData
	// RecordFIN says that message Seq is matched, and that its receiver needs nothing more.
	RecordFIN
	// RecordDial asks the peer to dial TCP stream number Seq. With Last it says that it is closed.
	RecordDial
	// RecordStreamCTS is a RecordCTS that is to be answered on a stream; the payload is a StreamCTS.
	RecordStreamCTS
	// RecordLoan is a step, named by Seq, in the lending of further credit. A RecordCredit grants the loan.
	RecordLoan
)

// The steps of a RecordLoan.
const (
	// LoanAsk says that a message goes by rendezvous for want of Value bytes of credit.
	LoanAsk Seq = iota + 1
	// LoanRecall asks for Value bytes of credit back.
	LoanRecall
	// LoanRepaid says that the sender has given up all that was recalled.
	LoanRepaid
)

// RecordFlags modify a record.
type RecordFlags uint8

const (
	// Active sends a message to the handler of its context. Its tag is the length of the
	// handler's header, which precedes the message's bytes in the first record.
	Active RecordFlags = 1 << iota
	// Synchronous asks for a RecordFIN once the message is matched.
	Synchronous
	// Get, on a RecordRTS, says that the bytes are contiguous, and stay readable until the RecordFIN.
	Get
	// Last marks the RecordCTS that reaches the end of a message without Get, which then needs no
	// RecordFIN.
	Last
	// Poisoned means that the sender could not produce the payload.
	Poisoned
	// Speculative marks a RecordData that no CTS has asked for.
	Speculative
	// Posted, on a CTS, says that the message was matched as its RTS arrived, and that what is
	// Speculative has been taken. Otherwise that is dropped.
	Posted
)

// The lengths of record headers.
const (
	nextSize    = 8
	ControlSize = 16 // RecordMiddle and the kinds after it
	MessageSize = 20
	FirstSize   = 28 // RecordFirst and RecordRTS

	maxPayload = 1<<16 - 1
)

var recordSizes = func() (sizes [256]uint8) {
	sizes[RecordMessage], sizes[recordNext], sizes[RecordFirst], sizes[RecordRTS] = MessageSize, nextSize, FirstSize, FirstSize
	for kind := RecordMiddle; kind <= RecordLoan; kind++ {
		sizes[kind] = ControlSize
	}
	return sizes
}()

// Envelope names a message. Seq numbers the messages from one rank to another, whatever their
// lane, and so restores the order that MPI promises.
type Envelope struct {
	Context uint64
	Seq     Seq
	Tag     int32
	Flags   RecordFlags
}

// Record is a decoded record. Payload points into the frame.
type Record struct {
	Envelope // only Seq and Flags, for RecordMiddle and the kinds after it
	Kind     RecordKind
	Value    uint64 // for RecordFirst and RecordRTS, the size of the message
	Payload  []byte
}

// Parse decodes the first of a frame's records and returns the others. r must be zero or hold the
// record before it in the same frame. At padding, r.Kind becomes zero.
func (r *Record) Parse(records []byte) (rest []byte, ok bool) {
	kind := RecordKind(records[0])
	start := int(recordSizes[kind])
	if start == 0 || len(records) < start {
		r.Kind = 0
		return nil, kind == 0
	}
	end := start + int(le.Uint16(records[2:]))
	if end > len(records) {
		return nil, false
	}
	r.Flags, r.Payload = RecordFlags(records[1]), records[start:end]
	switch kind {
	case recordNext:
		r.Seq++
		r.Tag = int32(le.Uint32(records[4:]))
		return records[end:], r.Kind == RecordMessage
	case RecordFirst, RecordRTS:
		r.Value = le.Uint64(records[20:])
		fallthrough
	case RecordMessage:
		r.Context, r.Tag = le.Uint64(records[8:]), int32(le.Uint32(records[16:]))
	default:
		r.Value = le.Uint64(records[8:])
	}
	r.Kind, r.Seq = kind, Seq(le.Uint32(records[4:]))
	return records[end:], true
}

// Intact reports whether a frame's records are of known kinds and end with it. A frame that is not
// must not use up its number, or the sound one would be taken for a duplicate.
func Intact(records []byte) bool {
	for len(records) > 0 && records[0] != 0 {
		size := int(recordSizes[records[0]])
		if size == 0 || len(records) < size {
			return false
		}
		if size += int(le.Uint16(records[2:])); size > len(records) {
			return false
		}
		records = records[size:]
	}
	return true
}
