package xmpi

import (
	"context"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/proto"
)

// UnclaimedError returns what Finalize would say of freed requests.
func (s *Session) UnclaimedError() error { return s.unclaimedError() }

// Sibling is NewSession for a simulated rank.
func (s *Session) Sibling() *Session { return newSession(s.collectives, s.recovery, s.windows) }

// Leftovers describes the receives that wait, and any message of a collective that nobody took.
func (c *Comm) Leftovers() []string {
	c.engine.Lock()
	defer c.engine.Unlock()
	pending := c.engine.Pending()
	if c.engine.Probe(core.Any, c.context|core.Internal, core.Any) != nil {
		pending = append(pending, "a message")
	}
	return pending
}

// FinalizeBarriers returns how many barriers Finalize would run.
func (s *Session) FinalizeBarriers() int { return len(s.finalizeBarriers) }

// FramesOffQueue returns how many frames have missed this rank's AF_XDP sockets.
func (c *Comm) FramesOffQueue() (frames uint64) {
	c.engine.Lock()
	defer c.engine.Unlock()
	for _, report := range c.engine.Reports() {
		if report.Name == "xdp" {
			frames += report.ByRing + report.BySocket
		}
	}
	return frames
}

// OpenSimulatedDevice is OpenDevice on the links of config, unless it is to fail.
func (c *Comm) OpenSimulatedDevice(ctx context.Context, config core.Config, failure error) (*SeparateDevice, *core.Engine, error) {
	d, err := c.openDevice(ctx, func(key proto.JobKey, _ []int, _ map[int][]byte) (core.Config, []byte, error) {
		config.Key = key
		return config, nil, failure
	})
	if err != nil {
		return nil, nil, err
	}
	return d, d.engine, nil
}

// GroupOf returns that of some ranks, as this process numbers them.
func (s *Session) GroupOf(ranks []int) Group { return Group{s, group.Of(ranks)} }
