package coll

import "github.com/xmpi-go/xmpi/internal/mpi/datatype"

// recvReducer combines an operand as its fragments arrive, straight out of the link's memory. That
// saves a copy. The engine delivers each byte once, but may cut a message anywhere.
type recvReducer struct {
	Reduction
	own, result []byte
	cut         map[int]*partial // elements of which some bytes have come, by their offset
}

type partial struct {
	bytes   []byte
	missing int
}

// suitsRecvReduce reports whether recvReduce can, and should, take the place of a receive and a
// combine. The network's frames are too short to be worth a call of the reduction's kernel each.
func (l *stepList) suitsRecvReduce(from int, own, result Buffer) bool {
	return own.Size >= minRecvReduce && !l.reduction.user && own.Layout == nil && result.Layout == nil && l.runtime.isLocal(from)
}

// recvReduce returns a buffer to receive an operand into, which sets result to its combination with
// own. Predefined operations give the same bits in either order.
func (l *stepList) recvReduce(own, result Buffer) Buffer {
	a := &recvReducer{Reduction: l.reduction, own: own.Bytes(), result: result.Bytes()}
	operand, _ := datatype.Callbacks(own.Size, nil, a.take) // the size is not negative
	l.rearrange(a.reset, Buffer{}, Buffer{}, 0, 0)
	return operand
}

// reset forgets what a run that was abandoned has left.
func (a *recvReducer) reset(*step) error {
	clear(a.cut)
	return nil
}

func (a *recvReducer) take(offset int, fragment []byte) error {
	element := a.kernel.ElementSize()
	for len(fragment) > 0 {
		n := len(fragment) / element * element
		if into := offset % element; into > 0 || n == 0 {
			n = min(element-into, len(fragment))
			a.takePart(offset-into, into, fragment[:n])
		} else {
			a.apply(offset, fragment[:n])
		}
		offset, fragment = offset+n, fragment[n:]
	}
	return nil
}

func (a *recvReducer) takePart(offset, into int, bytes []byte) {
	p := a.cut[offset]
	if p == nil {
		if a.cut == nil {
			a.cut = map[int]*partial{}
		}
		p = &partial{make([]byte, a.kernel.ElementSize()), a.kernel.ElementSize()}
		a.cut[offset] = p
	}
	p.missing -= copy(p.bytes[into:], bytes)
	if p.missing == 0 {
		a.apply(offset, p.bytes)
		delete(a.cut, offset)
	}
}

func (a *recvReducer) apply(offset int, operand []byte) {
	a.kernel.Apply(a.result[offset:][:len(operand)], a.own[offset:], operand)
}
