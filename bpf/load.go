package bpf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"net/netip"
	"os"

	"github.com/cilium/ebpf"
	"golang.org/x/sys/unix"
)

// builds are a program's two objects.
type builds struct {
	full, basic func() (*ebpf.CollectionSpec, error)
}

// load loads the full build, which serves requests from segments, or else the basic one: only the
// verifier can say whether the kernel has all that serving needs. adjust sees a build before it is
// loaded, and may add to the maps that it shares.
func (b builds) load(segments *Segments, objects any, adjust func(spec *ebpf.CollectionSpec, shared map[string]*ebpf.Map) error) error {
	try := func(build func() (*ebpf.CollectionSpec, error), options ebpf.ProgramOptions) error {
		spec, err := build()
		if err != nil {
			return err
		}
		shared := map[string]*ebpf.Map{"segments": segments.table}
		if err := errors.Join(spec.Variables["crc_table"].Set(crcTable()), adjust(spec, shared)); err != nil {
			return err
		}
		return spec.LoadAndAssign(objects, &ebpf.CollectionOptions{MapReplacements: shared, Programs: options})
	}
	return privileged("load the program", func() error {
		if segments.Served() && try(b.full, ebpf.ProgramOptions{LogDisabled: true}) == nil {
			return nil
		}
		if err := try(b.basic, ebpf.ProgramOptions{}); err != nil {
			return err
		}
		segments.basic.Store(true)
		return nil
	})
}

func newMap(step string, spec *ebpf.MapSpec) (m *ebpf.Map, err error) {
	err = privileged(step, func() error {
		m, err = ebpf.NewMap(spec)
		return err
	})
	return m, err
}

// crcTable returns the table of checksum.h.
func crcTable() (table [8][256]uint32) {
	table[0] = *crc32.MakeTable(crc32.Castagnoli)
	for k := 1; k < len(table); k++ {
		for b, shorter := range table[k-1] {
			table[k][b] = table[0][byte(shorter)] ^ shorter>>8
		}
	}
	return table
}

// endpoint encodes a struct endpoint.
func endpoint(port netip.AddrPort) (encoded [20]byte) {
	*(*[16]byte)(encoded[:]) = port.Addr().As16()
	binary.BigEndian.PutUint16(encoded[16:], port.Port())
	return encoded
}

// fileOf returns a new descriptor of a map or a program.
func fileOf(object interface{ FD() int }, name string) (*os.File, error) {
	fd, err := unix.FcntlInt(uintptr(object.FD()), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("duplicate the descriptor of %s: %w", name, err)
	}
	return os.NewFile(uintptr(fd), name), nil
}
