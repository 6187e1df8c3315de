package rma

import (
	"fmt"
	"slices"
	"sort"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
)

// regions are the memory of a dynamic window, by address. They do not overlap.
type regions [][]byte

// Attach adds memory to a dynamic window. Other ranks name it by its Address.
func (w *Window) Attach(memory []byte) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if err := w.checkDynamic(); err != nil {
		return err
	}
	start := Address(memory)
	next := w.attached.after(start)
	if len(memory) > 0 && (w.attached.holding(start) != nil || next < len(w.attached) && Address(w.attached[next]) < start+len(memory)) {
		return fmt.Errorf("%w: %d bytes at %#x overlap memory that is attached", ErrAttach, len(memory), start)
	}
	if len(memory) == 0 {
		w.attachedEmpty = append(w.attachedEmpty, start)
	} else {
		w.attached, w.attachedSize = slices.Insert(w.attached, next, memory), w.attachedSize+len(memory)
	}
	return nil
}

// Detach takes out the memory that was attached at an address.
func (w *Window) Detach(address int) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	if err := w.checkDynamic(); err != nil {
		return err
	}
	if i := slices.Index(w.attachedEmpty, address); i >= 0 {
		w.attachedEmpty = slices.Delete(w.attachedEmpty, i, i+1)
		return nil
	}
	i := w.attached.after(address) - 1
	if i < 0 || Address(w.attached[i]) != address {
		return fmt.Errorf("%w: nothing is attached at %#x", ErrAttach, address)
	}
	w.attachedSize -= len(w.attached[i])
	w.attached = slices.Delete(w.attached, i, i+1)
	return nil
}

func (w *Window) checkDynamic() error {
	switch {
	case w.freed:
		return ErrFreed
	case w.flavor != Dynamic:
		return fmt.Errorf("%w: only a dynamic window takes attached memory", ErrFlavor)
	}
	return nil
}

// after returns the index of the first region that starts past an address.
func (r regions) after(address int) int {
	return sort.Search(len(r), func(i int) bool { return Address(r[i]) > address })
}

// holding returns the region that an address lies in, or nil.
func (r regions) holding(address int) []byte {
	if i := r.after(address) - 1; i >= 0 && address-Address(r[i]) < len(r[i]) {
		return r[i]
	}
	return nil
}

// locate returns count elements of a type at an address, if all their bytes are attached.
func (r regions) locate(address, count int, typ *datatype.Type) (core.Buffer, error) {
	lo, hi, err := typ.Span(count)
	region := r.holding(address + lo)
	if err != nil || region == nil {
		return core.Buffer{}, ErrRange
	}
	if hi-lo <= Address(region)+len(region)-(address+lo) {
		return typ.In(region, address-Address(region), count)
	}
	var runs [][]byte
	typ.Displacements(count, func(disp, size int) {
		if run := r.run(address+disp, size); run == nil {
			err = ErrRange
		} else if err == nil {
			runs = append(runs, run)
		}
	})
	return datatype.Iovec(runs), err
}

// run returns size bytes at an address, which may cross regions that touch; nil if any is not attached.
func (r regions) run(address, size int) []byte {
	first := r.holding(address)
	for region := first; region != nil; region = r.holding(Address(region) + len(region)) {
		if size <= Address(region)+len(region)-address {
			return extend(first[address-Address(first):], size)
		}
	}
	return nil
}

func outside(rank, offset, size int) error {
	return fmt.Errorf("%w: rank %d has no %d bytes at %#x", ErrRange, rank, size, offset)
}
