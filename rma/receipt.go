package rma

import (
	"sync/atomic"

	"github.com/xmpi-go/xmpi/proto"
)

// receipt is what a target remembers of an origin's last request frame. The BPF program and the
// engine both keep it, so either can answer a duplicate of what the other has done.
type receipt struct {
	// state is zero until an origin claims the receipt, for good. Then it has, from the top: the origin's
	// rank plus one, the frame's number in 32 bits, and a bit that is set while its steps are being done.
	state   atomic.Uint64
	results [proto.MaxKept]uint64
}

const (
	ownerShift = 33
	// maxProbes is how many receipts an origin may try, from the one that its rank names.
	maxProbes = 8

	// A part has a receipt for every origin, if that is no more than minReceipts or than one for each
	// partPerReceipt of its bytes.
	minReceipts    = 256
	partPerReceipt = 16 * receiptSize
)

func receiptState(origin int, seq proto.Seq) uint64 {
	return uint64(origin+1)<<ownerShift | uint64(seq)<<1
}

// receiptsOf returns how many receipts a rank's part has.
func (w *Window) receiptsOf(rank int) int {
	if w.oneHost {
		return 0
	}
	return min(w.ranks, max(minReceipts, w.sizes.of(rank)/partPerReceipt))
}

// claimReceipt returns an origin's receipt in the segment, or nil if others have all that it may try.
func (p *part) claimReceipt(origin int) *receipt {
	for probe := range maxProbes {
		r := &p.receipts[(origin+probe)%len(p.receipts)]
		if r.state.CompareAndSwap(0, receiptState(origin, 0)) || r.state.Load()>>ownerShift == uint64(origin+1) {
			return r
		}
	}
	return nil
}

// findReceipt gives an origin that has no receipt in the segment a private one. The BPF program then
// passes all its frames to the engine.
func (r *responder) findReceipt() *receipt {
	if r.receipt == nil {
		r.receipt = r.window.own.claimReceipt(r.rank)
	}
	if r.receipt == nil {
		r.receipt = new(receipt)
		r.receipt.state.Store(receiptState(r.rank, 0))
	}
	return r.receipt
}
