package core

import "github.com/xmpi-go/xmpi/proto"

// seqTable finds a peer's transfers by number. Fragments come in runs and most peers have one
// transfer at a time, so the entry used last stands outside the map.
type seqTable[T any] struct {
	last    *T
	lastSeq proto.Seq
	others  map[proto.Seq]*T
}

func (t *seqTable[T]) put(seq proto.Seq, value *T) {
	if t.last != nil {
		if t.others == nil {
			t.others = map[proto.Seq]*T{}
		}
		t.others[t.lastSeq] = t.last
	}
	t.last, t.lastSeq = value, seq
}

func (t *seqTable[T]) get(seq proto.Seq) *T {
	if t.last != nil && t.lastSeq == seq {
		return t.last
	}
	return t.promote(seq)
}

func (t *seqTable[T]) promote(seq proto.Seq) *T {
	value := t.others[seq]
	if value != nil {
		delete(t.others, seq)
		t.put(seq, value)
	}
	return value
}

func (t *seqTable[T]) remove(seq proto.Seq) {
	if t.last != nil && t.lastSeq == seq {
		t.last = nil
	} else {
		delete(t.others, seq)
	}
}

// all yields the entries in no order.
func (t *seqTable[T]) all(yield func(*T) bool) {
	if t.last != nil && !yield(t.last) {
		return
	}
	for _, value := range t.others {
		if !yield(value) {
			return
		}
	}
}
