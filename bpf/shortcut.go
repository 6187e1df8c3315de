package bpf

import (
	"errors"
	"fmt"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

// ErrNoShortcut means that the program at the other end of a veth is not this steering program, or
// has not opened its entrance.
var ErrNoShortcut = errors.New("the other end offers no shortcut")

// Shortcut spares the offloaded datagrams and conduits that leave by a veth the copy which generic XDP
// makes of them at the other end. They pass the program there unseen, so a Shortcut holds that program
// in place: no filter can take over while packets are marked, even if its owner is killed.
type Shortcut struct {
	mark, steer link.Link
	ring        link.ID
}

// TakeShortcut is for a veth in the calling thread's namespace, with this program attached in
// generic mode, and the generic program with the given ID at its other end. If that is a steering
// program too, it opens this end's entrance and takes the other's. It needs CAP_SYS_ADMIN and
// Linux 6.6.
func (s *Steering) TakeShortcut(ifindex int, other ebpf.ProgramID) (*Shortcut, error) {
	table, err := s.entranceOf(other)
	if err != nil {
		return nil, err
	}
	defer table.Close()
	if err := s.openEntrance(ifindex); err != nil {
		return nil, err
	}
	var entrance steerEntrance
	if err := table.Lookup(uint32(0), &entrance); err != nil || entrance.RingLink == 0 {
		return nil, errors.Join(ErrNoShortcut, err)
	}
	mark, err := ebpf.NewProgramFromID(ebpf.ProgramID(entrance.MarkProgram))
	if err != nil {
		return nil, errors.Join(ErrNoShortcut, err)
	}
	defer mark.Close()
	c := &Shortcut{ring: link.ID(entrance.RingLink)}
	if c.steer, err = link.NewFromID(link.ID(entrance.SteerLink)); err != nil {
		return nil, errors.Join(ErrNoShortcut, err)
	}
	if c.mark, err = attachTC(ifindex, mark, ebpf.AttachTCXEgress); err != nil {
		return nil, errors.Join(err, c.steer.Close())
	}
	return c, nil
}

// Abandoned reports whether the owner of the other end has gone.
func (c *Shortcut) Abandoned() bool {
	ring, err := link.NewFromID(c.ring)
	return err != nil || ring.Close() != nil
}

// Close stops marking, and only then lets go of the other end's program.
func (c *Shortcut) Close() error { return errors.Join(c.mark.Close(), c.steer.Close()) }

// entranceOf returns the entrance table of a program that has the same instructions as this one.
func (s *Steering) entranceOf(id ebpf.ProgramID) (*ebpf.Map, error) {
	program, err := ebpf.NewProgramFromID(id)
	if err != nil {
		return nil, fmt.Errorf("look at program %d: %w", id, err)
	}
	defer program.Close()
	theirs, errTheirs := program.Info()
	ours, errOurs := s.objects.XmpiSteer.Info()
	if err := errors.Join(errTheirs, errOurs); err != nil || theirs.Tag != ours.Tag {
		return nil, errors.Join(ErrNoShortcut, err)
	}
	tables, _ := theirs.MapIDs()
	for _, id := range tables {
		table, err := ebpf.NewMapFromID(id)
		if err != nil {
			return nil, fmt.Errorf("look at map %d: %w", id, err)
		}
		if info, err := table.Info(); err == nil && info.Name == "entrance" {
			return table, nil
		}
		_ = table.Close()
	}
	return nil, ErrNoShortcut
}

// openEntrance has the bulk bells rung after XDP, and then tells the other end.
func (s *Steering) openEntrance(ifindex int) error {
	if len(s.links) > 1 {
		return nil
	}
	ring, err := attachTC(ifindex, s.objects.XmpiRing, ebpf.AttachTCXIngress)
	if err != nil {
		return err
	}
	s.links = append(s.links, ring)
	steerInfo, errSteer := s.links[0].Info()
	ringInfo, errRing := ring.Info()
	markInfo, errMark := s.objects.XmpiMark.Info()
	if err := errors.Join(errSteer, errRing, errMark); err != nil {
		return err
	}
	mark, _ := markInfo.ID()
	return s.objects.Entrance.Put(uint32(0), steerEntrance{
		MarkProgram: uint32(mark), SteerLink: uint32(steerInfo.ID), RingLink: uint32(ringInfo.ID),
	})
}

// shutEntrance stops the other end's marking at once, and breaks its hold on the program.
func (s *Steering) shutEntrance() error {
	if len(s.links) < 2 {
		return nil
	}
	if err := s.objects.Entrance.Put(uint32(0), steerEntrance{}); err != nil {
		return err
	}
	return s.links[0].Detach()
}

func attachTC(ifindex int, program *ebpf.Program, hook ebpf.AttachType) (link.Link, error) {
	attached, err := link.AttachTCX(link.TCXOptions{Interface: ifindex, Program: program, Attach: hook})
	if err != nil {
		return nil, fmt.Errorf("attach a tc program: %w", err)
	}
	return attached, nil
}
