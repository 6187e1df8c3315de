// Package rail opens a rank's two links on one interface. It trusts no path until that has carried frames,
// and steps down from those that fail: zero-copy, copy mode, the receive ring, and last UDP alone.
package rail

import (
	"errors"
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/selftest"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/internal/link/xdp"
	"github.com/xmpi-go/xmpi/proto"
)

// Config describes a rail.
type Config struct {
	udp.Config // but for its Lane and Directory
	Number     int
	Interface  string
	Fast, Bulk link.Directory
	// Grant is nil without privilege.
	Grant *xdp.Grant
	// Echo is what the self-test runs against. Without one, it is taken that Faults is the result.
	Echo   *selftest.Target
	Faults Faults
}

// Faults are the paths that have failed the self-test.
type Faults struct{ Segmentation, Ring, Socket bool }

// Rail is a rank's links on one interface.
type Rail struct {
	Fast   *xdp.Link // nil if UDP is all there is
	Bulk   *udp.Link
	Faults Faults
	// Notices are for the user, each one line.
	Notices []string

	config Config
	echo   *selftest.Echo // nil if nothing is tested
}

// Open takes over the socket of the bulk port, and those of the fast port and the grant if there is one,
// even if it fails.
func Open(files []*os.File, config Config) (_ *Rail, err error) {
	r := &Rail{Faults: config.Faults, config: config}
	if config.Grant != nil {
		r.Notices = config.Grant.Notices
		r.Fast, err = xdp.Open(files[1], config.Grant, files[2:], config.lane(proto.FastLane, config.Fast))
		if err != nil {
			return nil, errors.Join(err, files[0].Close())
		}
	}
	r.Bulk, err = udp.Open(files[0], config.lane(proto.BulkLane, config.Bulk))
	if err != nil {
		return nil, errors.Join(err, r.dropFast())
	}
	r.testUDP()
	if r.Fast != nil {
		if err := r.testFast(); err != nil {
			return nil, errors.Join(err, r.dropFast(), r.Bulk.Close())
		}
	}
	r.Bulk.Reset()
	return r, nil
}

// Config returns what the rail was opened with.
func (r *Rail) Config() Config { return r.config }

// Tested reports whether another host has answered the self-test.
func (r *Rail) Tested() bool { return r.echo != nil }

func (c Config) lane(of func(rail int) proto.Lane, directory link.Directory) udp.Config {
	c.Lane, c.Directory = of(c.Number), directory
	return c.Config
}

func (r *Rail) testUDP() {
	if target := r.config.Echo; target != nil {
		route := r.Bulk.RouteTo(target.Remote, target.MTU)
		echo := &selftest.Echo{Target: *target, Control: route, ControlsLink: r.Bulk}
		send, size := func(batch *proto.Batch) { route.Send(batch) }, route.Limits().Frame
		// If even that is lost, no other test could tell anything. The job will name the path that stalls.
		if echo.Frame(r.Bulk, send, size) {
			r.echo = echo
			r.Faults.Segmentation = !echo.Frames(r.Bulk, send, size, func() bool { return true })
		}
		if r.Faults.Segmentation {
			r.notice("UDP segmentation offload loses frames", "sending them one by one")
		}
	}
	if r.Faults.Segmentation {
		r.Bulk.StopSegmenting()
	}
}

func (r *Rail) testFast() error {
	r.Bulk.SetRing(r.Fast.Ring())
	if r.echo != nil {
		if err := r.Fast.TestRing(r.echo); err != nil {
			if r.config.Grant.Required {
				return fmt.Errorf("--link xdp: %s: %w", r.config.Interface, err)
			}
			r.Faults.Ring = true
			r.notice(err.Error(), "using udp")
		}
	}
	switch {
	case r.Faults.Ring:
		return r.dropFast()
	case r.Faults.Socket:
		return r.Fast.CloseUnbound()
	}
	failures, err := r.Fast.Bind(r.echo)
	instead := "using copy mode"
	if r.Fast.Socket() == nil {
		r.Faults.Socket, instead = len(failures) > 0, "using the receive ring"
	}
	for _, failure := range failures {
		r.notice(failure, instead)
	}
	return err
}

func (r *Rail) notice(fault, instead string) {
	r.Notices = append(r.Notices, fmt.Sprintf("%s: %s; %s", r.config.Interface, fault, instead))
}

func (r *Rail) dropFast() error {
	fast := r.Fast
	if fast == nil {
		return nil
	}
	if r.Bulk != nil {
		r.Bulk.SetRing(nil)
	}
	r.Fast = nil
	return fast.Close()
}
