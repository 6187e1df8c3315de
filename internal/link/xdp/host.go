package xdp

import (
	"errors"
	"fmt"
	"sync"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/link/nic"
	"github.com/xmpi-go/xmpi/internal/link/selftest"
	"github.com/xmpi-go/xmpi/proto"
)

// Options say what a Host may do to its interface. With the zero value it never takes the link down,
// changes an offload or slows other traffic.
type Options struct {
	// Mode, if it is Native or Generic, attaches the XDP program so, whatever that costs.
	Mode bpf.Mode
	// Required insists on AF_XDP in both directions. It attaches the XDP program in some mode, and
	// refuses a rank that finds no queue.
	Required bool
	// TestKey, if not zero, is that of the ranks' self-tests, whose one-sided request the programs then answer.
	TestKey proto.JobKey
}

func (o Options) asksForXDP() bool { return o.Required || o.Mode != bpf.Auto }

// Host is the agent's hold on one interface. Attach and Grant need privilege and must run in the
// interface's network namespace.
type Host struct {
	device   nic.Device
	required bool
	notices  []string

	table      *bpf.Segments
	ingress    *bpf.Ingress
	redirector *redirector // nil without an XDP program
	testWindow *int        // its slot

	mutex    sync.Mutex
	rings    []*ring
	segments map[int]int // the size at each slot that is taken
}

// Attach puts the tc program on an interface, and the XDP program where the options allow it.
func Attach(iface string, options Options) (h *Host, err error) {
	options.Mode, err = bpf.ParseMode(string(options.Mode))
	if err != nil {
		return nil, err
	}
	h = &Host{segments: map[int]int{}, required: options.Required}
	if err := h.attach(iface, options); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", iface, err), h.Close())
	}
	return h, nil
}

func (h *Host) attach(iface string, options Options) (err error) {
	h.device, err = nic.Inspect(iface)
	if err != nil {
		return err
	}
	h.table, err = bpf.NewSegments()
	if err != nil {
		return err
	}
	if err := h.attachIngress(); err != nil {
		return err
	}
	if err := h.attachRedirector(options); err != nil {
		if options.Required {
			return err
		}
		h.notices = append(h.notices, fmt.Sprintf("%s: receiving by the ring, with no XDP program: %v", iface, err))
	}
	if options.TestKey != 0 { // Only now is it known whether both programs serve requests.
		h.addTestWindow(options.TestKey)
	}
	if h.redirector != nil {
		h.device, err = nic.Inspect(iface) // Attaching may have changed its queues.
	}
	return err
}

func (h *Host) attachIngress() error {
	ingress, err := bpf.LoadIngress(h.table)
	if err != nil {
		return err
	}
	if err := ingress.Attach(h.device.Index); err != nil {
		return errors.Join(err, ingress.Close())
	}
	h.ingress = ingress
	for _, sibling := range h.device.Siblings() {
		_ = ingress.Attach(sibling) // What arrives there otherwise comes through the ranks' sockets.
	}
	return nil
}

// addTestWindow adds none where the programs serve no window.
func (h *Host) addTestWindow(key proto.JobKey) {
	slot, file, err := h.AddSegment(bpf.TestWindowSize)
	if err != nil {
		return
	}
	defer file.Close()
	if bpf.InitTestWindow(file, uint64(key), selftest.Rank) == nil {
		h.testWindow = &slot
	}
}

// Mode returns the mode that the XDP program runs in, or nothing if there is none.
func (h *Host) Mode() bpf.Mode {
	if h.redirector == nil {
		return ""
	}
	return h.redirector.mode
}

// Queues returns how many ranks can have an AF_XDP socket.
func (h *Host) Queues() int {
	if h.redirector == nil {
		return h.device.Queues
	}
	return h.device.RSSQueues
}

// Close detaches the programs. Links that are still open carry on through their kernel sockets.
func (h *Host) Close() (err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.redirector != nil {
		err = h.redirector.close()
	}
	if h.ingress != nil {
		err = errors.Join(err, h.ingress.Close())
	}
	for _, r := range h.rings {
		err = errors.Join(err, closeAll(r.files))
	}
	if h.table != nil {
		err = errors.Join(err, h.table.Close())
	}
	h.redirector, h.ingress, h.rings = nil, nil, nil
	return err
}
