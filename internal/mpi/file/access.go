package file

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// Position says where an access starts. The zero Position is the start of the view.
type Position struct {
	from   origin
	offset int
}

type origin uint8

const (
	explicitOffset origin = iota
	individualPointer
	sharedFilePointer
	byteOffset
)

// The positions that are pointers.
var (
	Individual = Position{from: individualPointer}
	Shared     = Position{from: sharedFilePointer}
)

// At returns the position of an offset in the view.
func At(offset int) Position { return Position{explicitOffset, offset} }

// AtByte returns the position of a byte of the file, from which an access goes on as if there were no view.
func AtByte(offset int) Position { return Position{byteOffset, offset} }

// Request describes a read or a write.
type Request struct {
	Write, Collective bool
	Position
	Data datatype.Buffer
	// Err is the reason that this rank has no data. The access ends with it, on every rank if it is collective.
	Err error
}

// Access is a request that has been checked, and has its place. It is to be run or started once.
type Access struct {
	Request
	settings
	file    *File
	section datatype.Section
}

func (r *Request) way() direction {
	if r.Write {
		return writing
	}
	return reading
}

func (f *File) permits(way direction) error {
	switch {
	case way == writing && f.mode.has(ReadOnly):
		return fmt.Errorf("%w: %s", ErrReadOnly, f.Path())
	case way == reading && f.mode.has(WriteOnly):
		return fmt.Errorf("%w: %s", ErrWriteOnly, f.Path())
	}
	return nil
}

// Prepare checks a request, and moves its pointer. A collective one fails here only as it does on every
// rank. What is wrong with one rank's arguments waits for the access, in which the others hear of it.
func (f *File) Prepare(ctx context.Context, r Request) (*Access, error) {
	usable := f.usableAtRandom
	if r.from == sharedFilePointer {
		usable = f.usable
	}
	if err := cmp.Or(usable(), f.permits(r.way())); err != nil {
		return nil, err
	}
	a := &Access{Request: r, settings: f.current(), file: f}
	if r.from == byteOffset {
		a.view = byteView
	}
	var err error
	switch size := r.Data.Size; {
	case r.Err != nil:
		err = r.Err
	case size%a.view.unit() != 0:
		err = fmt.Errorf("%w: %d bytes are no whole number of etypes of %d", datatype.ErrType, size, a.view.unit())
	case size > 0 && r.Write && a.view.Filetype.Size() == 0:
		err = fmt.Errorf("%w: its filetype is empty, and has no room for %d bytes", ErrView, size)
	case r.from == individualPointer:
		err = a.placeAtIndividualPointer()
	case r.from != sharedFilePointer:
		err = a.place(r.offset, nil)
	case !r.Collective:
		err = a.place(f.shared.add(ctx, a.etypes()))
	}
	if err != nil && r.Collective {
		a.Err, a.Data, err = err, datatype.Buffer{}, nil
	}
	return a, err
}

func (a *Access) etypes() int { return a.Data.Size / a.view.unit() }

// place finds the section that starts at an offset, unless there was an error in getting that.
func (a *Access) place(offset int, err error) error {
	if err == nil {
		a.section, err = a.view.section(offset, a.Data.Size)
	}
	return err
}

func (a *Access) placeAtIndividualPointer() error {
	f := a.file
	f.mutex.Lock()
	defer f.mutex.Unlock()
	err := a.place(f.individual, nil)
	if err == nil {
		f.individual += a.etypes()
	}
	return err
}

// Run returns the number of bytes moved. Without an error, that is fewer than all only for a read that
// meets the end of the file.
func (a *Access) Run(ctx context.Context) (int, error) {
	if a.Collective {
		if err := a.file.drain(ctx, &a.file.collectives); err != nil {
			return 0, err
		}
	}
	return a.run(ctx)
}

// Start runs the access in the background, and gives done its results.
func (a *Access) Start(done func(int, error)) {
	q := &a.file.independents
	if a.Collective {
		q = &a.file.collectives
	}
	q.push(func() { done(a.run(context.Background())) })
}

func (a *Access) run(ctx context.Context) (n int, err error) {
	if !a.Collective {
		return a.independently()
	}
	if a.from == sharedFilePointer {
		a.Err = cmp.Or(a.Err, a.place(a.file.shared.addInOrder(ctx, a.etypes())))
	}
	n, err = a.collectively(ctx)
	if err := a.file.team.agree(ctx, cmp.Or(a.Err, err)); err != nil {
		return 0, err
	}
	return n, nil
}

func (a *Access) independently() (int, error) {
	if a.Err != nil {
		return 0, a.Err
	}
	return a.transfer().run(a.section, a.Data)
}

func (a *Access) transfer() transfer {
	way := a.way()
	t := transfer{a.file.descriptor, way, a.atomic, a.hints.sieve[way], a.hints.sieveSize[way]}
	if way == writing && (!a.file.allLocal || !t.readable) { // it would write back bytes that no lock protects
		t.sieve = disable
	}
	return t
}

// Append writes each rank's data at the end of the file, in the order of the ranks, and returns where
// this rank's starts. It is collective, and ignores the view and the pointers.
func (f *File) Append(ctx context.Context, data datatype.Buffer, refusal error) (int, error) {
	if err := cmp.Or(f.permits(writing), f.settle(ctx)); err != nil {
		return 0, err
	}
	a := &Access{Request: Request{Write: true, Collective: true, Data: data}, settings: f.current(), file: f}
	a.view = byteView
	// Each rank has seen its own writes, so the largest size is after all of them.
	var fileSize int
	fileSize, a.Err = f.size()
	all, err := allgather(ctx, f.team, [2]int{fileSize, data.Size})
	if err != nil {
		return 0, err
	}
	offset := slices.MaxFunc(all, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })[0]
	for _, before := range all[:f.team.Rank()] {
		offset += before[1]
	}
	a.Err = a.place(offset, cmp.Or(refusal, a.Err))
	_, err = a.run(ctx)
	return offset, err
}
