package xmpi

import (
	"context"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/proto"
)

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
