package bpf

import (
	"fmt"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

// OpenShortcut spares the offloaded UDP datagrams that leave by a veth the copy which generic XDP
// makes of them at the other end. They then pass any generic program there unseen, so this is only
// for a network that the caller owns, and each of its hosts must do it for the bells to ring.
// It needs Linux 6.6.
func (s *Steering) OpenShortcut(ifindex int) error {
	attach := func(program *ebpf.Program, hook ebpf.AttachType) error {
		attached, err := link.AttachTCX(link.TCXOptions{Interface: ifindex, Program: program, Attach: hook})
		if err != nil {
			return fmt.Errorf("attach a tc program: %w", err)
		}
		s.links = append(s.links, attached)
		return nil
	}
	if err := attach(s.objects.XmpiRing, ebpf.AttachTCXIngress); err != nil {
		return err
	}
	if err := s.objects.ShortcutOpen.Set(true); err != nil {
		return err
	}
	return attach(s.objects.XmpiMark, ebpf.AttachTCXEgress)
}
