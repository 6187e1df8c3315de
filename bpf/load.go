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

// ErrPrivilege means that the caller may not load or attach BPF programs.
var ErrPrivilege = errors.New("BPF needs CAP_BPF, CAP_PERFMON and CAP_NET_ADMIN: run as root")

// load loads a program that serves requests, with the maps that it shares.
func load(spec *ebpf.CollectionSpec, shared map[string]*ebpf.Map, objects any) error {
	if err := spec.Variables["crc_table"].Set(crcTable()); err != nil {
		return err
	}
	options := ebpf.CollectionOptions{MapReplacements: shared}
	return explain("load the program", spec.LoadAndAssign(objects, &options))
}

func explain(step string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, unix.EPERM): // not EACCES, which is the verifier's
		return fmt.Errorf("%w: %w", ErrPrivilege, err)
	default:
		return fmt.Errorf("%s: %w", step, err)
	}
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
