package core

import "github.com/xmpi-go/xmpi/proto"

// dispatch acts on the records of a frame. It reports false if one was malformed.
func (e *Engine) dispatch(p *peer, records []byte) bool {
	var r proto.Record
	for len(records) > 0 {
		var ok bool
		if records, ok = r.Parse(records); !ok || !e.apply(p, &r) {
			return false
		}
	}
	return true
}

func (e *Engine) apply(p *peer, r *proto.Record) bool {
	switch {
	case opens(r) && r.Seq == p.expected:
		ok := e.begin(p, r)
		if len(p.early) > 0 {
			ok = e.catchUp(p, r.Seq) && ok
		}
		return ok
	case opens(r):
		return e.keepEarly(p, r)
	case r.Kind == proto.RecordData:
		if in := p.arriving.get(r.Seq); in != nil {
			return e.land(in, r)
		}
		return e.keepEarly(p, r)
	case r.Kind == proto.RecordReply:
		in := p.reading.get(r.Seq)
		return in != nil && e.land(in, r)
	default:
		return e.applyControl(p, r)
	}
}

func (e *Engine) applyControl(p *peer, r *proto.Record) bool {
	switch r.Kind {
	case proto.RecordGrant:
		return e.granted(p, r)
	case proto.RecordCredit:
		p.credit += int(r.Value)
		return true
	case proto.RecordWithdraw:
		if r.Seq.Since(p.expected) >= 0 {
			return e.keepEarly(p, r)
		}
		return e.withdraw(p, r)
	case proto.RecordWithdrawn:
		return e.withdrawn(p, r)
	case proto.RecordRead:
		return e.serveRead(p, r)
	case proto.RecordConduit:
		e.hearReader(p, r)
		return true
	case proto.RecordDraw:
		return e.serveDraw(p, r)
	case proto.RecordRefuse:
		in := p.reading.get(r.Seq)
		return in != nil && e.refused(in, r)
	default: // padding
		return true
	}
}

// keepEarly copies a record that has overtaken its message's turn, on another lane or past a lost
// frame. The peer's credit bounds the payload kept.
func (e *Engine) keepEarly(p *peer, r *proto.Record) bool {
	if r.Seq.Since(p.expected) < 0 {
		return false
	}
	if p.early == nil {
		p.early = map[proto.Seq][]proto.Record{}
	}
	kept := *r
	kept.Payload = e.bytes.Clone(r.Payload)
	records := p.early[r.Seq]
	if records == nil {
		records = e.spareRecords()
	}
	records = append(records, kept)
	if last := len(records) - 1; opens(r) {
		records[0], records[last] = records[last], records[0]
	}
	p.early[r.Seq] = records
	return true
}

func opens(r *proto.Record) bool { return r.Kind == proto.RecordMessage || r.Kind == proto.RecordBegin }

// catchUp applies the records that were kept for message seq, which has just begun, and for those
// after it whose turn that brings.
func (e *Engine) catchUp(p *peer, seq proto.Seq) (ok bool) {
	ok = true
	for ; ; seq++ {
		records := p.early[seq]
		rest := records
		if seq == p.expected {
			if len(records) == 0 || !opens(&records[0]) {
				return ok
			}
			ok = e.begin(p, &records[0]) && ok
			rest = records[1:]
		}
		delete(p.early, seq)
		for i := range rest {
			ok = e.apply(p, &rest[i]) && ok
		}
		e.freeRecords(records)
	}
}

// keptRecordLists bounds Engine.recordLists.
const keptRecordLists = 256

func (e *Engine) spareRecords() []proto.Record {
	if e.recordLists.Len() == 0 {
		return nil
	}
	return e.recordLists.Pop()
}

func (e *Engine) freeRecords(records []proto.Record) {
	for _, r := range records {
		e.bytes.Put(r.Payload)
	}
	if records != nil && e.recordLists.Len() < keptRecordLists {
		clear(records)
		e.recordLists.Push(records[:0])
	}
}
