package bpf

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// filter attaches a program by cls_bpf, for kernels without tcx.
//
// A filter outlives its process. So it only makes a tail call through an array, which the kernel
// empties when its last descriptor is closed: an orphan passes everything, and holds no ring or window.
type filter struct {
	namespace *namespace
	device    netlink.Link
	handle    uint32
	array     *ebpf.Map
}

func attachFilter(ifindex int, program *ebpf.Program) (_ *filter, err error) {
	f := &filter{device: &netlink.Device{LinkAttrs: netlink.LinkAttrs{Index: ifindex}}, handle: 1 + rand.Uint32N(math.MaxInt32)}
	f.namespace, err = openNamespace()
	if err != nil {
		return nil, err
	}
	if err := f.attach(program); err != nil {
		_ = f.Close() // The first error is the cause.
		return nil, err
	}
	return f, nil
}

func (f *filter) attach(program *ebpf.Program) (err error) {
	f.array, err = ebpf.NewMap(&ebpf.MapSpec{
		Name: "xmpi_filter", Type: ebpf.ProgramArray, KeySize: 4, ValueSize: 4, MaxEntries: 1,
		Contents: []ebpf.MapKV{{Key: uint32(0), Value: program}},
	})
	if err != nil {
		return err
	}
	caller, err := ebpf.NewProgram(&ebpf.ProgramSpec{Name: "xmpi_filter", Type: ebpf.SchedCLS, Instructions: asm.Instructions{
		asm.LoadMapPtr(asm.R2, f.array.FD()),
		asm.Mov.Imm(asm.R3, 0),
		asm.FnTailCall.Call(),
		asm.Mov.Imm(asm.R0, int32(netlink.TC_ACT_UNSPEC)),
		asm.Return(),
	}})
	if err != nil {
		return err
	}
	defer caller.Close()
	if err := f.namespace.hold(f.handle); err != nil {
		return err
	}
	if err := removeOrphans(f.namespace, f.device); err != nil {
		return err
	}
	return f.add(caller)
}

// add puts the filter behind all others, on the clsact or ingress qdisc that is there or on a new one. That
// is never removed: the kernel stops all transmission for a moment whenever one comes or goes.
func (f *filter) add(program *ebpf.Program) error {
	others, err := f.namespace.FilterList(f.device, netlink.HANDLE_MIN_INGRESS)
	if err != nil {
		return err
	}
	err = f.namespace.QdiscAdd(clsact(f.device))
	if err != nil && !errors.Is(err, unix.EEXIST) {
		return explainFilter(err)
	}
	// A priority has one classifier and one protocol.
	priority := uint16(math.MaxUint16)
	for slices.ContainsFunc(others, func(o netlink.Filter) bool { return o.Attrs().Priority == priority && !isOurs(o) }) {
		priority--
	}
	err = f.namespace.FilterAdd(&netlink.BpfFilter{
		FilterAttrs: netlink.FilterAttrs{
			LinkIndex: f.device.Attrs().Index, Parent: netlink.HANDLE_MIN_INGRESS,
			Handle: f.handle, Priority: priority, Protocol: unix.ETH_P_ALL,
		},
		Fd: program.FD(), Name: filterName(f.handle), DirectAction: true,
	})
	return explainFilter(err)
}

func explainFilter(err error) error {
	switch {
	case errors.Is(err, unix.ENOENT):
		return errors.New("the kernel has neither tcx nor the modules sch_ingress and cls_bpf: install them")
	case errors.Is(err, unix.EOPNOTSUPP):
		return errors.New("the interface shares its filters with others: remove its ingress_block, or use Linux 6.6")
	}
	return err
}

// Close makes the filter an orphan, and removes it as one.
func (f *filter) Close() error {
	defer f.namespace.Close()
	return errors.Join(f.array.Close(), f.namespace.release(f.handle), removeOrphans(f.namespace, f.device))
}

// RemoveOrphans removes the cls_bpf filters that killed jobs have left in the calling thread's namespace.
func RemoveOrphans() error {
	n, err := openNamespace()
	if err != nil {
		return err
	}
	defer n.Close()
	devices, err := n.LinkList()
	for _, device := range devices {
		err = errors.Join(err, removeOrphans(n, device))
	}
	return err
}

func removeOrphans(n *namespace, device netlink.Link) error {
	filters, err := n.FilterList(device, netlink.HANDLE_MIN_INGRESS)
	if err != nil {
		return err
	}
	orphans := slices.DeleteFunc(filters, func(f netlink.Filter) bool { return !isOurs(f) || n.held(f.Attrs().Handle) })
	for _, orphan := range orphans {
		if err := n.FilterDel(orphan); err != nil && !errors.Is(err, unix.ENOENT) {
			return err
		}
	}
	return nil
}

func clsact(device netlink.Link) netlink.Qdisc {
	return &netlink.Clsact{QdiscAttrs: netlink.QdiscAttrs{
		LinkIndex: device.Attrs().Index, Parent: netlink.HANDLE_CLSACT, Handle: netlink.MakeHandle(0xffff, 0),
	}}
}

func filterName(handle uint32) string { return fmt.Sprintf("xmpi-%x", handle) }

func isOurs(f netlink.Filter) bool {
	b, ok := f.(*netlink.BpfFilter)
	return ok && b.Name == filterName(b.Handle)
}
