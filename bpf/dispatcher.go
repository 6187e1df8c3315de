package bpf

import (
	"errors"
	"fmt"
	"os"

	"github.com/cilium/ebpf/link"
)

// Dispatcher is an XDP program that runs the Steering of any number of jobs, each for its own ports.
type Dispatcher struct {
	objects  dispatchObjects
	attached link.Link
}

// LoadDispatcher loads the program. It takes only a Steering that was loaded with the same frags.
func LoadDispatcher(frags bool) (*Dispatcher, error) {
	spec, err := loadDispatch()
	if err != nil {
		return nil, err
	}
	d := new(Dispatcher)
	err = privileged("load the XDP program", func() error {
		spec.Programs["xmpi_dispatch"].Flags |= fragsFlag(frags)
		return spec.LoadAndAssign(&d.objects, nil)
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// Attach is that of Steering.
func (d *Dispatcher) Attach(ifindex int, mode Mode) (err error) {
	d.attached, err = attachXDP(d.objects.XmpiDispatch, ifindex, mode)
	return err
}

// Add has the datagrams for a port go to a program, from Steering.File. The kernel takes none but an XDP
// program, which only privilege can load.
func (d *Dispatcher) Add(port uint16, program *os.File) error {
	if err := d.objects.Programs.Put(uint32(port), uint32(program.Fd())); err != nil {
		return fmt.Errorf("dispatch port %d: %w", port, err)
	}
	return nil
}

// Remove undoes Add.
func (d *Dispatcher) Remove(port uint16) error { return d.objects.Programs.Delete(uint32(port)) }

// Close detaches the program. So does the end of the process, however it comes.
func (d *Dispatcher) Close() error { return errors.Join(detach(&d.attached), d.objects.Close()) }
