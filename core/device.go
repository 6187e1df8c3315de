package core

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// MaxInline bounds what travels inside a device's own headers: a datagram, a mailbox message, the
// header of an active message, and a put that needs no transfer of its own.
const MaxInline = onesided.MaxInline

// The errors with which a target refuses a descriptor. Test for them with errors.Is.
var (
	ErrKey       = onesided.BadKey.Err()
	ErrAccess    = onesided.Forbidden.Err()
	ErrBounds    = onesided.OutOfBounds.Err()
	ErrAlignment = onesided.Misaligned.Err()
	ErrQueue     = onesided.NoQueue.Err()
	ErrHandler   = onesided.NoHandler.Err()
)

// The other errors of a device.
var (
	ErrArgument     = datatype.ErrArgument
	ErrQueueFull    = errors.New("xmpi: the completion queue is full: take events from it, then post again")
	ErrPosted       = errors.New("xmpi: the descriptor is in use until its Completed event is taken")
	ErrNoCredit     = errors.New("xmpi: the peer's mailbox has no room yet")
	ErrNoMail       = errors.New("xmpi: the mailbox is empty")
	ErrDisconnected = errors.New("xmpi: the endpoint or its peer is closed")
)

// Device is an engine as a runtime wants to see a network card: registered memory, posted
// descriptors, completion queues, mailboxes and active messages. Its ranks are those of the job.
//
// Unlike the Engine's, the methods of a Device, a Queue and an Endpoint take the lock themselves,
// and any goroutine may call them.
type Device struct {
	engine  deviceEngine
	queues  map[QueueKey]*Queue
	regions map[Key]*Region

	pending   pendingTable
	active    int    // descriptors under way
	started   uint64 // counts descriptors, datagrams and mail, for Quiesce
	quiescing bool

	connections
	handlers   map[HandlerID]Handlers
	callQueues map[int]*callQueue

	deferredReplies pool.Of[deferredReply]
	bytes           pool.Bytes
	header          *[MaxHeader]byte // scratch space: the engine copies a header before any handler runs
	word            [8]byte          // scratch space for an atomic's operand or result
}

// deviceEngine is all that a device may use of its Engine.
type deviceEngine interface {
	sync.Locker
	Rank() int
	Size() int
	Closed() bool
	connect(rank int) error
	Failure(rank int) *Failure

	SendActive(r *Request, to int, context uint64, header []byte, payload Buffer)
	RecvMessage(*Request, *Message, Buffer)
	Complete(*Request)
	follow(*Request, Continuation)
	Callback(func())

	Flush()
	poll() bool
	Progress() error
	Wait(context.Context, Condition) error
	Drain(context.Context) error
}

// deviceContext is no communicator's.
const deviceContext = Internal

// Device returns the engine's one device. The caller holds the lock, and is not a handler.
func (e *Engine) Device() *Device {
	if e.device == nil {
		e.device = &Device{
			engine:      e,
			header:      new([MaxHeader]byte),
			queues:      map[QueueKey]*Queue{},
			regions:     map[Key]*Region{},
			connections: newConnections(),
			handlers:    map[HandlerID]Handlers{},
			callQueues:  map[int]*callQueue{},
		}
		e.OnFailure(e.device.failed)
		e.KeepProgress()
		e.Handle(deviceContext, e.device.receive)
	}
	return e.device
}

func (d *Device) failed(f *Failure) {
	if f.Rank >= d.Size() { // A device reaches no other world.
		return
	}
	for _, desc := range d.pending.byID {
		if desc != nil && desc.Rank == f.Rank {
			desc.giveUp(f)
		}
	}
	d.dropRank(f)
}

// Rank returns this rank's number in the job.
func (d *Device) Rank() int { return d.engine.Rank() }

// Size returns the number of ranks in the job.
func (d *Device) Size() int { return d.engine.Size() }

// Bytes returns the memory of a slice, for Register or a Descriptor. T must hold no pointers.
func Bytes[T any](elements []T) ([]byte, error) {
	if err := datatype.Check[T](); err != nil {
		return nil, err
	}
	buffer := datatype.Of(elements)
	return buffer.Bytes(), nil
}

// Register opens memory to the ranks that are told the region's Key.
func (d *Device) Register(memory []byte, access Access) (*Region, error) {
	e := d.engine
	e.Lock()
	defer e.Unlock()
	if e.Closed() {
		return nil, ErrClosed
	}
	r := &Region{device: d, key: freshKey(d.regions), memory: memory, access: access}
	d.regions[r.key] = r
	return r, nil
}

// Deregister refuses the region's key from now on, and returns when no transfer touches its memory
// any more. If ctx ends first, one still may: call it again. A Failure says that a transfer it
// waited for was cut short; the memory is free all the same.
func (d *Device) Deregister(ctx context.Context, r *Region) error {
	e := d.engine
	e.Lock()
	defer e.Unlock()
	if r == nil || r.device != d {
		return fmt.Errorf("%w: the region is not of this device", ErrArgument)
	}
	delete(d.regions, r.key)
	r.interrupted = nil
	if err := e.Wait(ctx, ConditionFunc(func() bool { return r.transfers == 0 })); err != nil {
		return err
	}
	return r.interrupted
}

// Flush sends at once what waits to share a frame. Every call that polls or waits does so too.
func (d *Device) Flush() {
	d.engine.Lock()
	defer d.engine.Unlock()
	d.engine.Flush()
}

// Quiesce is the collective step before a device's engine is closed. It returns when, on every
// rank, all descriptors have completed and all mail is in its mailbox, including whatever handlers
// send meanwhile. From its start, queues take remote events past their capacity, and active
// messages that have no handler are refused, so that nothing waits for the application.
//
// anyRank reports whether any rank has passed it true. It must not use this device's engine.
func (d *Device) Quiesce(ctx context.Context, anyRank func(bool) (bool, error)) error {
	// A round in which nobody has started anything proves that all were idle at once.
	for seen, first := uint64(0), true; ; first = false {
		started, err := d.awaitIdle(ctx)
		if err != nil {
			return err
		}
		again, err := anyRank(first || started != seen)
		if err != nil {
			return err
		}
		seen = started
		if !again {
			break
		}
	}
	e := d.engine
	e.Lock()
	defer e.Unlock()
	for worked := true; worked; { // a reliable link counts as drained before it is polled
		worked = e.poll()
	}
	return nil
}

// awaitIdle waits until this rank has nothing under way, and returns how much it has ever started.
func (d *Device) awaitIdle(ctx context.Context) (started uint64, err error) {
	e := d.engine
	e.Lock()
	defer e.Unlock()
	d.quiescing = true
	for _, q := range d.queues {
		q.admit()
	}
	d.resumeCallQueues()
	for busy := true; busy && err == nil; busy = d.active > 0 { // a handler may post meanwhile
		if err = e.Wait(ctx, ConditionFunc(func() bool { return d.active == 0 })); err == nil {
			err = e.Drain(ctx)
		}
	}
	return d.started, err
}

func (d *Device) audit(count func(int, string)) {
	count(len(d.queues), "completion queues")
	count(len(d.regions), "regions")
	count(d.active, "descriptors")
	count(len(d.pending.byID)-len(d.pending.free), "descriptors that wait for a reply")
	count(len(d.connecting)+len(d.listening)+len(d.unmatched)+len(d.connected), "endpoints")
}

func (d *Device) checkRank(rank int) error {
	if uint(rank) >= uint(d.Size()) {
		return fmt.Errorf("%w: %d is not from 0 to %d", ErrRank, rank, d.Size()-1)
	}
	return nil
}

func checkInline(what string, data []byte) error {
	if len(data) > MaxInline {
		return fmt.Errorf("%w: %s of %d bytes is longer than %d", ErrArgument, what, len(data), MaxInline)
	}
	return nil
}
