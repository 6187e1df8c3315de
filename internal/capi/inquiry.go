package capi

import (
	"os"
	"strconv"

	"github.com/xmpi-go/xmpi/internal/version"
)

func (*call) GetVersion() (major, minor int, err error) { return 5, 0, nil }

func (c *call) GetLibraryVersion(into address) (int, error) {
	abi := "MPICH's ABI"
	if standard {
		abi = "the standard ABI"
	}
	return c.putString(into, mpi.MAX_LIBRARY_VERSION_STRING, "xmpi "+version.Release()+", with "+abi), nil
}

func (c *call) GetProcessorName(into address) (int, error) {
	name, err := os.Hostname()
	return c.putString(into, mpi.MAX_PROCESSOR_NAME, name), err
}

func (c *call) GetHwResourceInfo() (int, error) { return c.InfoCreate() }

func (*call) AbiGetVersion() (major, minor int, err error) {
	if standard {
		return 1, 0, nil
	}
	return -1, -1, nil
}

func (*call) AbiGetInfo() (int, error) {
	if !standard {
		return mpi.INFO_NULL, nil
	}
	return infos.add(&info{pairs: []pair{{"mpi_aint_size", "8"}, {"mpi_count_size", "8"}, {"mpi_offset_size", "8"}}}), nil
}

func (*call) AbiGetFortranInfo() (int, error) {
	i := &info{pairs: []pair{
		{"mpi_logical_size", "4"}, {"mpi_integer_size", "4"}, {"mpi_real_size", "4"}, {"mpi_double_precision_size", "8"},
		{"mpi_double_complex_supported", "true"},
	}}
	for _, family := range []struct {
		name string
		unit int
	}{{"logical", 1}, {"integer", 1}, {"real", 2}, {"complex", 4}} {
		for size := family.unit; size <= max(16, 8*family.unit); size *= 2 {
			i.set("mpi_"+family.name+strconv.Itoa(size)+"_supported", "true")
		}
	}
	return infos.add(i), nil
}

func (c *call) AbiGetFortranBooleans(size int, truth, falsehood address) (bool, error) {
	if c.choose(mpi.ERR_ARG, "size of a LOGICAL", size, 1, 2, 4, 8, 16); c.holds(cells{at: truth}, size) && c.holds(cells{at: falsehood}, size) {
		clear(slice[byte](falsehood, size))
		clear(slice[byte](truth, size))
		*at[byte](truth) = 1
	}
	return true, nil
}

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
		return failf(mpi.ERR_NO_MEM, "%d bytes", size)
	}
	c.putAddress(into, memory)
	return nil
}

func (*call) FreeMem(memory address) error {
	host.Release(int(memory))
	return nil
}
