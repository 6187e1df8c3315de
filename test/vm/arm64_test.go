package vm

import (
	"strings"
	"testing"

	"github.com/xmpi-go/xmpi/internal/testing/vmtest"
)

func TestARM64(t *testing.T) {
	guest := vmtest.Guest{Kernel: "6.12-arm64", NIC: virtio}
	t.Run("job", func(t *testing.T) {
		guest.Run(t, func(t *testing.T) {
			auto(t, 3)
			linkXDP(t, 1)
		})
	})
	for _, c := range []struct{ name, packages string }{
		{"sockets", "internal/link/shm internal/link/udp internal/link/tcp internal/link/cacheline xsk"},
		{"bpf", "bpf"},
		{"xdp", "internal/link/xdp"},
		{"engine", `proto core core/internal/match core/internal/progress core/internal/rndv core/internal/transport
			rma internal/pool internal/link/aead`},
		{"rest", `internal/mpi/coll internal/mpi/datatype internal/mpi/half internal/mpi/onesided internal/mpi/reduce
			internal/trace/journal internal/bootstrap/addrtable internal/bootstrap/pmi
			internal/host/agent internal/host/netprobe internal/host/rpc`},
	} {
		t.Run(c.name, func(t *testing.T) { guest.GoTest(t, "-test.short", strings.Fields(c.packages)...) })
	}
}
