package bpf

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"slices"
	"sync"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

// Ingress is the tc program with its table of rings.
type Ingress struct {
	objects  ingressObjects
	ring     *ebpf.MapSpec
	attached []io.Closer

	mutex   sync.Mutex
	address netip.Addr // of every ring's ports
}

// LoadIngress loads the program.
func LoadIngress(segments *Segments) (*Ingress, error) {
	in := new(Ingress)
	err := builds{loadIngress, loadIngressBasic}.load(segments, &in.objects, func(spec *ebpf.CollectionSpec, _ map[string]*ebpf.Map) error {
		in.ring = spec.Maps["rings"].InnerMap.Copy()
		in.ring.Name = "xmpi_ring"
		return nil
	})
	if err != nil {
		return nil, err
	}
	return in, nil
}

// Attach attaches the program behind any others, in the calling thread's namespace: by tcx, or else as
// a cls_bpf filter. It may be attached to several interfaces.
func (in *Ingress) Attach(ifindex int) error {
	return privileged("attach at tc ingress", func() error {
		attached, err := link.AttachTCX(link.TCXOptions{Interface: ifindex, Program: in.objects.XmpiIngress, Attach: ebpf.AttachTCXIngress})
		if errors.Is(err, ebpf.ErrNotSupported) {
			return in.attachFilter(ifindex)
		}
		if err == nil {
			in.attached = append(in.attached, attached)
		}
		return err
	})
}

func (in *Ingress) attachFilter(ifindex int) error {
	attached, err := attachFilter(ifindex, in.objects.XmpiIngress)
	if err == nil {
		in.attached = append(in.attached, attached)
	}
	return err
}

// AddRing has the datagrams for some ports go to a new ring, and returns a file for MapRing. The ring is
// closed until then. The caller keeps the ports bound until RemoveRing, or the program could take
// another process's datagrams. All rings have their ports on one address.
//
// It waits for an RCU grace period, which concurrent calls share.
func (in *Ingress) AddRing(ports ...netip.AddrPort) (*os.File, error) {
	for _, port := range ports {
		if err := in.setAddress(port); err != nil {
			return nil, err
		}
	}
	ring, err := newMap("make a receive ring", in.ring)
	if err != nil {
		return nil, err
	}
	defer ring.Close()
	file, err := fileOf(ring, "xmpi-ring")
	if err != nil {
		return nil, err
	}
	if err := initRing(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	if n, err := in.putRing(ringKeys(ports), ring); err != nil {
		return nil, errors.Join(fmt.Errorf("give %v a receive ring: %w", ports, err), in.RemoveRing(ports[:n]...), file.Close())
	}
	return file, nil
}

// putRing returns how many keys it has set. It tries one batch, because the kernel waits for an RCU grace
// period after each change to a map of maps.
func (in *Ingress) putRing(keys []uint32, ring *ebpf.Map) (int, error) {
	n, err := in.objects.Rings.BatchUpdate(keys, slices.Repeat([]uint32{uint32(ring.FD())}, len(keys)), nil)
	if !errors.Is(err, ebpf.ErrNotSupported) {
		return n, err
	}
	for n, key := range keys {
		if err := in.objects.Rings.Put(key, ring); err != nil {
			return n, err
		}
	}
	return len(keys), nil
}

func ringKeys(ports []netip.AddrPort) (keys []uint32) {
	for _, port := range ports {
		keys = append(keys, uint32(port.Port()))
	}
	return keys
}

func (in *Ingress) setAddress(port netip.AddrPort) error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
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

// Close detaches the program. The end of the process stops it too, but leaves a cls_bpf filter for
// [RemoveOrphans] or the next Attach.
func (in *Ingress) Close() (err error) {
	for _, attached := range in.attached {
		err = errors.Join(err, attached.Close())
	}
	in.attached = nil
	return errors.Join(err, in.objects.Close())
}
