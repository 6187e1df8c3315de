package bpf

import (
	"errors"
	"fmt"
	"net/netip"
	"os"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/cilium/ebpf/link"
	"golang.org/x/sys/unix"
)

// Steering is a job's XDP program with its table of sockets.
type Steering struct {
	objects  steerObjects
	attached link.Link
	ifindex  int
}

// LoadSteering loads the program for the ranks that have their rings in rings, on one interface. With
// frags it accepts frames that are not in one piece, which drivers insist on at a large MTU.
func LoadSteering(segments *Segments, rings *Ingress, ifindex int, frags bool) (*Steering, error) {
	s := &Steering{ifindex: ifindex}
	err := builds{loadSteer, loadSteerBasic}.load(segments, &s.objects, func(spec *ebpf.CollectionSpec, shared map[string]*ebpf.Map) error {
		shared["rings"] = rings.objects.Rings
		spec.Programs["xmpi_steer"].Flags |= fragsFlag(frags)
		return spec.Variables["ifindex"].Set(uint32(ifindex))
	})
	if err != nil {
		return nil, fmt.Errorf("XDP: %w", err)
	}
	return s, nil
}

// fragsFlag is zero on a kernel that has no frames in pieces. Its drivers refuse an MTU that would need them.
func fragsFlag(wanted bool) uint32 {
	if !wanted {
		return 0
	}
	probe, err := ebpf.NewProgram(&ebpf.ProgramSpec{
		Type: ebpf.XDP, Flags: unix.BPF_F_XDP_HAS_FRAGS, Instructions: asm.Instructions{asm.Mov.Imm(asm.R0, 0), asm.Return()},
	})
	if errors.Is(err, unix.EINVAL) {
		return 0
	}
	probe.Close()
	return unix.BPF_F_XDP_HAS_FRAGS
}

// Attach attaches the program in Native or Generic mode, in the calling thread's namespace.
func (s *Steering) Attach(mode Mode) (err error) {
	s.attached, err = attachXDP(s.objects.XmpiSteer, s.ifindex, mode)
	return err
}

// AddSocket returns the key by which the rank with a fast port can have its frames redirected to an
// AF_XDP socket, which need not be bound yet. The key is free again once the socket is closed.
func (s *Steering) AddSocket(socket *os.File, fast netip.AddrPort) (key uint32, err error) {
	if err := s.objects.Ranks.Set(endpoint(fast)); err != nil {
		return 0, err
	}
	for ; ; key++ {
		err := s.objects.Sockets.Update(key, uint32(socket.Fd()), ebpf.UpdateNoExist)
		if err == nil {
			return key, nil
		}
		if !errors.Is(err, ebpf.ErrKeyExist) {
			return 0, fmt.Errorf("give the XDP program the socket of %v: %w", fast, err)
		}
	}
}

// File returns a new descriptor of the program, for a Dispatcher.
func (s *Steering) File() (*os.File, error) { return fileOf(s.objects.XmpiSteer, "xmpi-steer") }

// Program returns the program, to be run on frames by hand.
func (s *Steering) Program() *ebpf.Program { return s.objects.XmpiSteer }

// Close detaches the program. So does the end of the process, however it comes.
func (s *Steering) Close() error { return errors.Join(detach(&s.attached), s.objects.Close()) }
