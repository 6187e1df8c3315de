package capi

import (
	"strconv"

	"github.com/xmpi-go/xmpi/internal/pool"
)

func (*call) GetHwResourceInfo() (int, error) { return infos.add(nil), nil }

// cacheLine is the least alignment of MPI_Alloc_mem.
const cacheLine = 64

func (c *call) AllocMem(size int, hints *info, into address) error {
	if size < 0 {
		return failf(mpi.ERR_ARG, "%d bytes", size)
	}
	alignment := cacheLine
	if value, ok := hints.get("mpi_minimum_memory_alignment"); ok {
		wanted, err := strconv.Atoi(value)
		if err != nil || wanted&(wanted-1) != 0 {
			return failf(mpi.ERR_INFO_VALUE, "an alignment of %q is no power of two", value)
		}
		alignment = max(alignment, wanted)
	}
	memory := address(host.Allocate(size, alignment))
	if memory == 0 {
		return failf(mpi.ERR_NO_MEM, "%d bytes%s", size, pool.AddressLimit())
	}
	c.putAddress(into, memory)
	return nil
}

func (*call) FreeMem(memory address) error {
	host.Release(int(memory))
	return nil
}
