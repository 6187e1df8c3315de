package core

import "github.com/xmpi-go/xmpi/proto"

// The transport delivers records in any order. This file puts the first record of each message back
// in the order of sending, and holds the records that depend on it until then.

// receive acts on the records of a frame. It reports false if one was malformed.
func (p *peer) receive(records []byte) bool {
	var r proto.Record
	for len(records) > 0 {
		var ok bool
		records, ok = r.Parse(records)
		if !ok || !p.apply(&r) {
			return false
		}
	}
	return true
}

func opens(r *proto.Record) bool {
	return r.Kind-proto.RecordMessage <= proto.RecordRTS-proto.RecordMessage
}

func (p *peer) apply(r *proto.Record) bool {
	if opens(r) {
		if r.Seq != p.expected {
			return p.keepEarly(r)
		}
		ok := p.arrive(r)
		if len(p.early) > 0 {
			ok = p.catchUp(r.Seq) && ok
		}
		return ok
	}
	switch r.Kind {
	case 0: // padding
		return true
	case proto.RecordMiddle:
		if in := p.arriving.Get(r.Seq); in != nil {
			return p.receiveMiddle(in, r)
		}
		return p.keepEarly(r)
	case proto.RecordData:
		if r.Flags&proto.Speculative != 0 && r.Seq.Since(p.expected) >= 0 {
			return p.keepEarly(r)
		}
		return p.rendezvous().Apply(r)
	case proto.RecordCredit:
		p.receiveCredit(int(r.Value))
		return true
	case proto.RecordLoan:
		return p.receiveLoan(r)
	case proto.RecordCancel:
		if r.Seq.Since(p.expected) >= 0 {
			return p.keepEarly(r)
		}
		p.engine.matcher.cancel(p, r)
		return true
	case proto.RecordCancelled:
		return p.receiveCancelled(r)
	default:
		return p.rendezvous().Apply(r)
	}
}

// keepEarly copies a record that has overtaken its message's turn, on another lane or past a lost
// frame. The peer's credit bounds the payload kept, but for the speculative bytes of one message.
func (p *peer) keepEarly(r *proto.Record) bool {
	if r.Seq.Since(p.expected) < 0 {
		return false
	}
	if p.early == nil {
		p.early = map[proto.Seq][]proto.Record{}
	}
	kept := *r
	kept.Payload = p.engine.bytes.Clone(r.Payload)
	records := p.early[r.Seq]
	if records == nil {
		records = p.engine.matcher.recordLists.get()
	}
	records = append(records, kept)
	if last := len(records) - 1; opens(r) {
		records[0], records[last] = records[last], records[0]
	}
	p.early[r.Seq] = records
	return true
}

// catchUp applies the records that were kept for message seq, which has just arrived, and for those
// after it whose turn that brings.
func (p *peer) catchUp(seq proto.Seq) (ok bool) {
	ok = true
	for ; ; seq++ {
		records := p.early[seq]
		rest := records
		if seq == p.expected {
			if len(records) == 0 || !opens(&records[0]) {
				return ok
			}
			ok = p.arrive(&records[0]) && ok
			rest = records[1:]
		}
		delete(p.early, seq)
		for i := range rest {
			ok = p.apply(&rest[i]) && ok
		}
		for _, r := range records {
			p.engine.bytes.Put(r.Payload)
		}
		p.engine.matcher.recordLists.put(records)
	}
}

// recordLists is a pool of the lists in peer.early.
type recordLists [][]proto.Record

const maxRecordLists = 256

func (s *recordLists) get() (list []proto.Record) {
	if last := len(*s) - 1; last >= 0 {
		list, *s = (*s)[last], (*s)[:last]
	}
	return list
}

func (s *recordLists) put(list []proto.Record) {
	if list != nil && len(*s) < maxRecordLists {
		clear(list)
		*s = append(*s, list[:0])
	}
}
