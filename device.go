package xmpi

import "github.com/xmpi-go/xmpi/core"

// Device returns the device that shares this rank's links and lock with its communicators. It is the
// same for all of them, and numbers ranks as Init's communicator does.
func (c *Comm) Device() *core.Device {
	c.engine.Lock()
	defer c.engine.Unlock()
	return c.engine.Device()
}
