package proto

// StepCode says what a Step does.
type StepCode uint8

// The steps. Those from StepRead to StepCompareAndSwap are atomic, on an aligned integer of 4 or 8
// bytes.
const (
	StepPut StepCode = iota + 1
	StepGet
	StepRead
	StepAdd
	StepAnd
	StepOr
	StepXor
	StepSwap
	// StepCompareAndSwap has the new value in its first 8 bytes, and the expected one in the next.
	StepCompareAndSwap
	// StepLock adds its two words to the two of the part's lock, and returns what they were. With an
	// offset of 1 it adds the first to the part's word of the global lock, and returns the sum.
	StepLock
)

// Step is one operation of a FrameRequest. Its data follows, padded to a multiple of 8 bytes.
//
//	0       1       2               4                               8
//	+-------+-------+---------------+-------------------------------+
//	| code  | fetch |    length     |             zero              |
//	+-------+-------+---------------+-------------------------------+
//	|                            offset                             |
//	+---------------------------------------------------------------+
type Step struct {
	Code   StepCode
	Fetch  bool // an atomic returns the former value
	Length int  // in the window
	Offset uint64
}

// StepSize is the length of an encoded Step without its data.
const StepSize = 16

// Size returns the length of the step with its data.
func (s *Step) Size() int {
	if s.Code >= StepCompareAndSwap {
		return StepSize + 16
	}
	return StepSize + (s.Length+7)&^7
}

// Kept returns how many of a frame's MaxKept results the step takes. A get takes none: it is
// simply done again.
func (s *Step) Kept() int {
	switch {
	case s.Code == StepLock:
		return 2
	case s.Code >= StepRead && s.Fetch:
		return 1
	}
	return 0
}

// Append adds the step to a frame that has the capacity, and returns its data, zeroed.
func (s *Step) Append(frame []byte) (longer, data []byte) {
	longer = frame[:len(frame)+s.Size()]
	b := longer[len(frame):]
	clear(b)
	b[0] = byte(s.Code)
	if s.Fetch {
		b[1] = 1
	}
	le.PutUint16(b[2:], uint16(s.Length))
	le.PutUint64(b[8:], s.Offset)
	return longer, b[StepSize:]
}

// Parse reads the first of some steps, and reports whether it is whole.
func (s *Step) Parse(steps []byte) (data, rest []byte, ok bool) {
	if len(steps) < StepSize {
		return nil, nil, false
	}
	*s = Step{StepCode(steps[0]), steps[1] != 0, int(le.Uint16(steps[2:])), le.Uint64(steps[8:])}
	size := s.Size()
	if size > len(steps) {
		return nil, nil, false
	}
	return steps[StepSize:size], steps[size:], true
}

// Valid reports whether the step may be done on a window of size bytes.
func (s *Step) Valid(size int) bool {
	length := uint64(s.Length)
	switch {
	case s.Code == StepLock:
		return true
	case s.Code < StepPut || s.Code > StepLock:
		return false
	case s.Code >= StepRead && (length != 4 && length != 8 || s.Offset&(length-1) != 0):
		return false
	}
	return s.Offset <= uint64(size) && length <= uint64(size)-s.Offset
}
