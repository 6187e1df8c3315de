package bpf

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

// ErrNoTCX means that the kernel cannot attach a tc program that goes with its process.
var ErrNoTCX = errors.New("the receive ring needs Linux 6.6 or later")

// Ingress is the tc program with its table of rings.
type Ingress struct {
	objects  ingressObjects
	ring     *ebpf.MapSpec
	attached link.Link
	address  netip.Addr // of every ring's ports
}

// LoadIngress loads the program.
func LoadIngress(segments *Segments) (*Ingress, error) {
	spec, err := loadIngress()
	if err != nil {
		return nil, err
	}
	in := &Ingress{ring: spec.Maps["rings"].InnerMap.Copy()}
	in.ring.Name = "xmpi_ring"
	if err := load(spec, map[string]*ebpf.Map{"segments": segments.table}, &in.objects); err != nil {
		return nil, fmt.Errorf("tc: %w", err)
	}
	return in, nil
}

// Attach attaches the program behind any others, in the calling thread's namespace.
func (in *Ingress) Attach(ifindex int) error {
	attached, err := link.AttachTCX(link.TCXOptions{Interface: ifindex, Program: in.objects.XmpiIngress, Attach: ebpf.AttachTCXIngress})
	if errors.Is(err, ebpf.ErrNotSupported) {
		return ErrNoTCX
	}
	if err == nil {
		in.attached = attached
	}
	return explain("attach at tc ingress", err)
}

// AddRing has the datagrams for some ports go to a new ring, and returns a file for MapRing. The ring is
// closed until then. The caller keeps the ports bound until RemoveRing, or the program could take
// another process's datagrams. All rings have their ports on one address.
func (in *Ingress) AddRing(ports ...netip.AddrPort) (*os.File, error) {
	for _, port := range ports {
		if err := in.setAddress(port); err != nil {
			return nil, err
		}
	}
	ring, err := ebpf.NewMap(in.ring)
	if err != nil {
		return nil, explain("make a receive ring", err)
	}
	defer ring.Close()
	file, err := fileOf(ring, "xmpi-ring")
	if err != nil {
		return nil, err
	}
	if err := initRing(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	// One batch, because the kernel waits for an RCU grace period after each change to a map of maps.
	if n, err := in.objects.Rings.BatchUpdate(ringKeys(ports), slices.Repeat([]uint32{uint32(ring.FD())}, len(ports)), nil); err != nil {
		return nil, errors.Join(fmt.Errorf("give %v a receive ring: %w", ports, err), in.RemoveRing(ports[:n]...), file.Close())
	}
	return file, nil
}

func ringKeys(ports []netip.AddrPort) (keys []uint32) {
	for _, port := range ports {
		keys = append(keys, uint32(port.Port()))
	}
	return keys
}

func (in *Ingress) setAddress(port netip.AddrPort) error {
	if in.address.IsValid() && in.address != port.Addr() {
		return fmt.Errorf("no receive ring for %v: the job has those of %v on this interface", port, in.address)
	}
	in.address = port.Addr()
	return in.objects.Ranks.Set(endpoint(port))
}

// RemoveRing leaves the datagrams for some ports to the kernel again.
func (in *Ingress) RemoveRing(ports ...netip.AddrPort) (err error) {
	for _, key := range ringKeys(ports) {
		err = errors.Join(err, in.objects.Rings.Delete(key))
	}
	return err
}

// Program returns the program, to be run on frames by hand.
func (in *Ingress) Program() *ebpf.Program { return in.objects.XmpiIngress }

// Close detaches the program. So does the end of the process, however it comes.
func (in *Ingress) Close() error { return errors.Join(detach(&in.attached), in.objects.Close()) }
