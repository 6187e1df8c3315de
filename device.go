package xmpi

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/bootstrap/process"
	"github.com/xmpi-go/xmpi/proto"
)

// Device returns the device that shares this rank's links and lock with its communicators. It is the
// same for all of them, and numbers ranks as Init's communicator does.
func (c *Comm) Device() *core.Device {
	c.engine.Lock()
	defer c.engine.Unlock()
	return c.engine.Device()
}

// SeparateDevice is a device with links and a lock of its own.
type SeparateDevice struct {
	*core.Device
	comm    *Comm // its own, for Close
	engine  *core.Engine
	unwatch func()
}

// OpenDevice opens a further device on every rank of the communicator, or fails on all. It is
// collective. The device numbers ranks as Init's communicator does, and reaches only those of c.
func (c *Comm) OpenDevice(ctx context.Context) (*SeparateDevice, error) {
	p, err := process.Join()
	if err != nil {
		return nil, err
	}
	d, err := c.openDevice(ctx, func(key proto.JobKey, members []int, addresses map[int][]byte) (core.Config, []byte, error) {
		n, address, err := p.Job.OpenLinks(key, members, func(rank int) []byte { return addresses[rank] })
		config := core.Config{
			Identity: p.Job.Identity, Links: n.Links, Dialer: n.Dialer, Memory: n.Memory, Oversubscribed: n.Oversubscribed, Overrides: p.Overrides,
		}
		config.Key, config.Others = key, nil
		return config, address, err
	})
	if err == nil {
		d.unwatch = p.Engines.Add(d.engine)
	}
	return d, err
}

// linkOpener returns an engine's links and their address. addresses is filled before a link is used.
type linkOpener func(key proto.JobKey, members []int, addresses map[int][]byte) (config core.Config, address []byte, err error)

func (c *Comm) openDevice(ctx context.Context, open linkOpener) (*SeparateDevice, error) {
	if err := c.usableIntra("OpenDevice"); err != nil {
		return nil, err
	}
	if !c.local.Below(c.engine.Size()) {
		return nil, fmt.Errorf("%w: a device's ranks must be of one world", ErrComm)
	}
	own, err := c.Dup()
	if err != nil {
		return nil, err
	}
	engine, err := own.openEngine(ctx, open)
	if err != nil {
		if engine != nil {
			err = errors.Join(err, engine.Close())
		}
		return nil, fmt.Errorf("xmpi: opening a device: %w", errors.Join(err, own.Free()))
	}
	engine.Lock()
	defer engine.Unlock()
	return &SeparateDevice{engine.Device(), own, engine, func() {}}, nil
}

// openEngine may return an engine with its error, for the caller to close.
func (c *Comm) openEngine(ctx context.Context, open linkOpener) (engine *core.Engine, err error) {
	// With a key of its own, a device ignores late frames for an earlier one that had its ports.
	key := make([]byte, 8)
	rand.Read(key)
	if err := Bcast(ctx, c, key, 0); err != nil {
		return nil, err
	}
	members, addresses := make([]int, c.Size()), map[int][]byte{}
	for rank := range members {
		members[rank] = c.local.JobRank(rank)
	}
	// A rank that fails here takes part to the end, so that the others learn of it.
	config, address, openErr := open(proto.JobKey(binary.LittleEndian.Uint64(key)), members, addresses)
	shared, err := c.allgatherBytes(ctx, address)
	for rank, address := range shared {
		addresses[members[rank]] = address
	}
	if openErr == nil {
		engine, openErr = core.New(config) // also if err is set: only an engine closes links
	}
	if err == nil {
		var failed bool
		if failed, err = c.anyRank(ctx, openErr != nil); failed && openErr == nil {
			err = errors.New("another rank could not")
		}
	}
	return engine, errors.Join(openErr, err)
}

// Close releases the device's links, once all descriptors of all its ranks have completed and all
// mail has arrived; see core.Device.Quiesce. Events and mail can still be taken afterwards. Every
// rank of the device calls it, before Finalize. If one has failed, the others close the device all
// the same, and return the Failure.
func (d *SeparateDevice) Close(ctx context.Context) error {
	// An agreement, unlike a reduction, goes on among the survivors: none may close under another.
	var failure error
	anyRank := func(busy bool) (bool, error) {
		idle, err := d.comm.Agree(ctx, map[bool]uint32{false: 1}[busy])
		if errors.Is(err, ErrFailed) {
			failure, err = err, nil
		}
		return idle == 0, err
	}
	if err := d.Quiesce(ctx, anyRank); err != nil {
		return err
	}
	d.unwatch()
	return errors.Join(failure, d.engine.Close(), d.comm.Free())
}

func (c *Comm) anyRank(ctx context.Context, mine bool) (bool, error) {
	vote := []bool{mine}
	err := Allreduce(ctx, c, vote, vote, LogicalOr)
	return vote[0], err
}

func (c *Comm) allgatherBytes(ctx context.Context, mine []byte) ([][]byte, error) {
	sizes := make([]int, c.RemoteSize())
	if err := Allgather(ctx, c, []int{len(mine)}, sizes); err != nil {
		return nil, err
	}
	all, buffers := make([][]byte, len(sizes)), make([]Buffer, len(sizes))
	for rank, size := range sizes {
		all[rank] = make([]byte, size)
		buffers[rank] = Slice(all[rank])
	}
	return all, c.Allgatherv(ctx, Slice(mine), buffers)
}
