package clib

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Each program checks one chapter of MPI by itself.
func TestChapters(t *testing.T) {
	for _, chapter := range []string{
		"messages", "partitioned", "requests", "buffers", "datatypes", "layouts", "counts", "collectives", "blocks",
		"reductions", "communicators", "groups", "topologies", "windows", "onesided", "files", "processes",
		"environment", "objects", "tools", "fortran", "mistakes",
	} {
		for abi, flag := range map[string]string{"mpich": "-UMPI_ABI", "standard": "-mpi-abi"} {
			t.Run(chapter+"/"+abi, func(t *testing.T) {
				program := xmpicc(t, chapter+".c", flag, "-pthread")
				require.Equal(t, passed, run(t, job(t, "--lab 2 -n 3", program)...))
			})
		}
	}
}

func TestAliasesCanBeAllowed(t *testing.T) {
	t.Setenv("MPIR_CVAR_COLL_ALIAS_CHECK", "0")
	require.Equal(t, passed, run(t, job(t, "--lab 2 -n 3", xmpicc(t, "mistakes.c"))...))
}

func TestProgramsBuiltAgainstMPICH(t *testing.T) {
	for name, build := range map[string]func(*testing.T) string{
		"C": func(t *testing.T) string { return againstMPICH(t, "cc", "messages.c", "-lmpi", "-pthread") },
		"C, standard ABI": func(t *testing.T) string {
			return againstMPICH(t, "cc", "messages.c", "-DMPI_ABI", "-lmpi_abi", "-pthread")
		},
		"C++": func(t *testing.T) string { return againstMPICH(t, "c++", "bindings.cc", "-lmpicxx", "-lmpi") },
		"Fortran": func(t *testing.T) string {
			return againstMPICH(t, mpich(t, "bin/gfortran"), "bindings.f90", "-lmpifort", "-lmpi")
		},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, passed, run(t, job(t, "--lab 2 -n 3", build(t))...))
		})
	}
}

func TestMpi4py(t *testing.T) {
	require.Equal(t, passed, run(t, job(t, "--lab 2 -n 3", mpich(t, "bin/python"), "testdata/objects.py")...))
}

func TestTheUniverseIsTheSlotsThatTheUserStated(t *testing.T) {
	require.Equal(t, passed, run(t, job(t, "--lab 2 --ppn 4 -n 2", xmpicc(t, "processes.c"), "8")...))
}

func TestMpi4pysPool(t *testing.T) {
	python := mpich(t, "bin/python")
	require.Equal(t, passed, run(t, job(t, "--lab 2 -n 1", python, "testdata/pool.py")...))
	require.Equal(t, passed, run(t, "env", "LD_PRELOAD="+built(t, "lib/libmpi.so.12")+":"+built(t, "lib/libmpi_abi.so.1"), python, "testdata/pool.py"), "without a launcher")
}

func TestMPICHsVariableLimitsAConnect(t *testing.T) {
	t.Setenv("MPIR_CVAR_CH4_COMM_CONNECT_TIMEOUT", "0.02")
	require.Equal(t, passed, run(t, job(t, "-n 1", xmpicc(t, "unanswered.c"))...))
}
