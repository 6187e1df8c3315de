package bpf

import (
	"errors"
	"fmt"
	"os"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// ErrOccupied means that the interface has an XDP program already. It is never replaced.
var ErrOccupied = errors.New("an interface takes one XDP program: end its owner, or leave out --link xdp and --xdp-mode")

// Mode says where in the receive path the program runs.
type Mode string

// The modes. The zero value means Auto.
const (
	Auto    Mode = "auto"
	Native  Mode = "native"  // in the driver
	Generic Mode = "generic" // in the network stack, with any driver
)

// ParseMode checks the name of a mode.
func ParseMode(name string) (Mode, error) {
	switch mode := Mode(name); mode {
	case "":
		return Auto, nil
	case Auto, Native, Generic:
		return mode, nil
	}
	return "", fmt.Errorf("unknown XDP mode %q: use auto, native or generic", name)
}

func attachXDP(program *ebpf.Program, ifindex int, mode Mode) (link.Link, error) {
	flags, ok := map[Mode]link.XDPAttachFlags{Native: link.XDPDriverMode, Generic: link.XDPGenericMode}[mode]
	if !ok {
		return nil, fmt.Errorf("cannot attach in XDP mode %q: use native or generic", mode)
	}
	attached, err := link.AttachXDP(link.XDPOptions{Program: program, Interface: ifindex, Flags: flags})
	switch {
	case err == nil:
		return attached, nil
	case errors.Is(err, unix.EBUSY), errors.Is(err, unix.EEXIST):
		return nil, fmt.Errorf("%s is attached: %w", Occupant(ifindex), ErrOccupied)
	case errors.Is(err, os.ErrPermission):
		return nil, explain("attach the XDP program", err)
	}
	return nil, fmt.Errorf("the driver refuses XDP in %s mode (it may lack it, or need a lower MTU or fewer queues): %w", mode, err)
}

func detach(attached *link.Link) (err error) {
	if *attached != nil {
		err = (*attached).Close()
		*attached = nil
	}
	return err
}

// Occupant names the program on an interface as far as the kernel will tell.
func Occupant(ifindex int) string {
	device, err := netlink.LinkByIndex(ifindex)
	if err != nil || device.Attrs().Xdp == nil || device.Attrs().Xdp.ProgId == 0 {
		return "another program"
	}
	id := device.Attrs().Xdp.ProgId
	if program, err := ebpf.NewProgramFromID(ebpf.ProgramID(id)); err == nil {
		defer program.Close()
		if info, err := program.Info(); err == nil {
			return fmt.Sprintf("program %q (id %d)", info.Name, id)
		}
	}
	return fmt.Sprintf("program %d", id)
}
