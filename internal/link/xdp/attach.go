package xdp

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/link/nic"
	"github.com/xmpi-go/xmpi/internal/link/xdp/dispatch"
)

// ErrNoSteering means that AF_XDP cannot receive on an interface.
var ErrNoSteering = errors.New("leave out --link xdp and --xdp-mode, and the receive ring takes its place")

// CheckSteering says why an interface can have no XDP program, as far as that shows without trying.
func CheckSteering(d nic.Device) error {
	if d.Stacked() {
		return fmt.Errorf("a %s has no receive queues of its own: %w", d.Kind, ErrNoSteering)
	}
	return nil
}

// redirector is a job's XDP program on one interface.
type redirector struct {
	*bpf.Steering
	mode     bpf.Mode
	zeroCopy bool             // sockets may restart their queues
	shared   *dispatch.Client // nil if the job has attached the program itself
}

// attachRedirector leaves the host without one unless the user or an administrator has asked for it, or
// the driver attaches it at no cost.
func (h *Host) attachRedirector(options Options) (err error) {
	if shared, err := dispatch.Dial(h.device.Index); err == nil {
		return h.joinDispatcher(shared)
	}
	if !options.asksForXDP() {
		if h.device.AttachesQuietly() {
			_ = h.attachSteering(bpf.Native) // as when another program is there: the ring will do
		}
		return nil
	}
	if err := CheckSteering(h.device); err != nil {
		return err
	}
	// Whoever names a mode knows what it always costs.
	cost, err := Costing(h.device, options.Mode == bpf.Auto, func() (mode bpf.Mode, err error) {
		for _, mode = range modesFor(h.device, options.Mode) {
			if err = h.attachSteering(mode); err == nil {
				break
			}
		}
		return mode, err
	})
	if err != nil {
		return err
	}
	h.redirector.zeroCopy = h.redirector.mode == bpf.Native
	if cost != "" {
		h.notices = append(h.notices, fmt.Sprintf("%s: %s", h.device.Name, cost))
	}
	return nil
}

// modesFor lists the XDP modes to try, best first. On veth, native mode costs more than it gains.
func modesFor(d nic.Device, asked bpf.Mode) []bpf.Mode {
	switch {
	case asked != bpf.Auto:
		return []bpf.Mode{asked}
	case d.Kind == "veth" || !d.MayRedirect():
		return []bpf.Mode{bpf.Generic}
	}
	return []bpf.Mode{bpf.Native, bpf.Generic}
}

// NeedsFrags reports whether a driver may insist on a program that takes frames in pieces. Generic mode
// never does, and it makes room for a linear program in a small slab where that one costs each frame a page.
func NeedsFrags(d nic.Device, mode bpf.Mode) bool { return mode == bpf.Native && d.MTU > 1500 }

func (h *Host) attachSteering(mode bpf.Mode) error {
	steering, err := bpf.LoadSteering(h.table, h.ingress, h.device.Index, NeedsFrags(h.device, mode))
	if err != nil {
		return err
	}
	if err := steering.Attach(mode); err != nil {
		return errors.Join(err, steering.Close())
	}
	h.redirector = &redirector{Steering: steering, mode: mode}
	return nil
}

func (h *Host) joinDispatcher(shared *dispatch.Client) error {
	steering, err := bpf.LoadSteering(h.table, h.ingress, h.device.Index, shared.Frags)
	if err != nil {
		return errors.Join(err, shared.Close())
	}
	shared.Offer(steering.File)
	h.redirector = &redirector{Steering: steering, mode: bpf.Native, zeroCopy: shared.ZeroCopy, shared: shared}
	return nil
}

func (r *redirector) close() (err error) {
	if r.shared != nil {
		err = r.shared.Close()
	}
	return errors.Join(err, r.Close())
}

// Costing calls attach, waits until the interface has carrier, and says in one line what the XDP program
// has cost the host: what could be seen and, with all, what the mode is known to cost. That may be empty.
func Costing(d nic.Device, all bool, attach func() (bpf.Mode, error)) (string, error) {
	before, losses, start := d.Offloads(), d.CarrierLosses(), time.Now()
	mode, err := attach()
	if err != nil {
		return "", err
	}
	var costs []string
	if d.CarrierLosses() != losses {
		if err := d.AwaitCarrier(); err != nil {
			return "", fmt.Errorf("attaching the XDP program took the link down: %w", err)
		}
		costs = append(costs, fmt.Sprintf("the link was down for %.0f s, as it will be again on detaching", math.Ceil(time.Since(start).Seconds())))
	}
	after := d.Offloads()
	if lost := slices.DeleteFunc(before, func(name string) bool { return slices.Contains(after, name) }); len(lost) > 0 {
		costs = append(costs, "it turned off "+strings.Join(lost, ", "))
	}
	known := d.NativeCost()
	if mode == bpf.Generic {
		known = "every packet that arrives is copied and misses GRO"
	}
	if all && known != "" {
		costs = append(costs, known)
	}
	if len(costs) == 0 {
		return "", nil
	}
	return fmt.Sprintf("%s XDP has a cost: %s", mode, strings.Join(costs, "; ")), nil
}
