package xmpi

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/internal/process"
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
	comm   *Comm
	engine *core.Engine
}

// OpenDevice opens a further device on every rank of the communicator, or fails on all. It is
// collective. The device numbers ranks as Init's communicator does, and reaches only those of c.
func (c *Comm) OpenDevice(ctx context.Context) (*SeparateDevice, error) {
	p, err := process.Join()
	if err != nil {
		return nil, err
	}
	return c.openDevice(ctx, func(key proto.JobKey, members []int, cards map[int][]byte) (core.Config, []byte, error) {
		config := core.Config{Identity: p.Job.Identity, Crowded: p.Job.Crowded, Overrides: p.Overrides}
		links, card, err := p.Job.OpenLinks(key, members, func(rank int) []byte { return cards[rank] })
		config.Key, config.Links = key, links
		return config, card, err
	})
}

// linkOpener returns an engine's links and their addresses. cards is filled before a link is used.
type linkOpener func(key proto.JobKey, members []int, cards map[int][]byte) (config core.Config, card []byte, err error)

func (c *Comm) openDevice(ctx context.Context, open linkOpener) (*SeparateDevice, error) {
	if c.peers != c.local {
		return nil, fmt.Errorf("%w: an intercommunicator cannot open a device", ErrArgument)
	}
	// With a key of its own, a device ignores late frames for an earlier one that had its ports.
	var random [8]byte
	rand.Read(random[:])
	proposals, err := c.share(ctx, random[:])
	if err != nil {
		return nil, err
	}
	members, cards := make([]int, c.Size()), map[int][]byte{}
	for rank := range members {
		members[rank] = c.local.JobRank(rank)
	}
	config, card, openErr := open(proto.JobKey(binary.LittleEndian.Uint64(proposals[0])), members, cards)
	shared, err := c.share(ctx, card)
	for rank, card := range shared {
		cards[members[rank]] = card
	}
	var engine *core.Engine
	if openErr == nil {
		engine, openErr = core.New(config) // also if err is set: an engine closes its links
	}
	if err == nil {
		var failed bool
		if failed, err = c.anyRank(ctx, openErr != nil); failed && openErr == nil {
			err = errors.New("another rank could not")
		}
	}
	if err = errors.Join(openErr, err); err != nil {
		if engine != nil {
			err = errors.Join(err, engine.Close())
		}
		return nil, fmt.Errorf("xmpi: opening a device: %w", err)
	}
	engine.Lock()
	defer engine.Unlock()
	return &SeparateDevice{engine.Device(), c, engine}, nil
}

// Close releases the device's links, once all descriptors of all its ranks have completed and all
// mail has arrived; see core.Device.Quiesce. Events and mail can still be taken afterwards. It is
// collective on the communicator that opened the device, and comes before Finalize.
func (d *SeparateDevice) Close(ctx context.Context) error {
	if err := d.Quiesce(ctx, func(busy bool) (bool, error) { return d.comm.anyRank(ctx, busy) }); err != nil {
		return err
	}
	return d.engine.Close()
}

func (c *Comm) anyRank(ctx context.Context, mine bool) (bool, error) {
	var vote []byte
	if mine {
		vote = []byte{1}
	}
	votes, err := c.share(ctx, vote)
	return slices.ContainsFunc(votes, func(vote []byte) bool { return len(vote) > 0 }), err
}

// share gives every rank the bytes of every other, in log2(Size) steps.
func (c *Comm) share(ctx context.Context, mine []byte) ([][]byte, error) {
	const tag = MaxTag
	e, n, library := c.engine, c.Size(), c.context|core.Internal
	e.Lock()
	defer e.Unlock()
	known := [][]byte{mine} // of this rank and those after it
	for step := 1; step < n; step *= 2 {
		var message []byte
		for _, item := range known[:min(step, n-step)] {
			message = append(binary.LittleEndian.AppendUint32(message, uint32(len(item))), item...)
		}
		var out, in core.Request
		to, from := c.local.JobRank((c.rank+n-step)%n), c.local.JobRank((c.rank+step)%n)
		e.Send(&out, to, library, tag, datatype.Of(message), core.Standard)
		if err := e.Wait(ctx, core.ConditionFunc(func() bool { return e.Probe(from, library, tag) != nil })); err != nil {
			return nil, err
		}
		message = make([]byte, e.Probe(from, library, tag).Status().Size)
		e.Recv(&in, from, library, tag, datatype.Of(message))
		if err := errors.Join(finish(ctx, e, &in), finish(ctx, e, &out)); err != nil {
			return nil, err
		}
		for len(message) > 0 {
			end := 4 + binary.LittleEndian.Uint32(message)
			known, message = append(known, message[4:end]), message[end:]
		}
	}
	return slices.Concat(known[n-c.rank:], known[:n-c.rank]), nil
}
