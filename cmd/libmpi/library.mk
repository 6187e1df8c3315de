# The C library: the Go part, a shim for each name that programs link with, and what builds them.

SHIM       := cmd/libmpi/shim
SHIM_C     := $(wildcard $(SHIM)/*.c) cmd/libmpi/say.c
SHIMS      := lib/libmpi.so.12 lib/libmpich.so.12 lib/libmpi_abi.so.1
INCLUDES   := build/functions.inc build/constants.inc
FROM_TABLE := $(INCLUDES) include/mpi.h include/mpi_abi.h lib/pkgconfig/xmpi.pc
SHIM_FLAGS := -O1 -Wall -Wextra -fPIC -fvisibility=hidden -fno-plt -fexceptions -D_GNU_SOURCE -Ibuild -Icmd/libmpi

include cmd/libmpi/glibc.mk

# Go preempts by signal, which would cut short the program's own sleeps. Without netgo it would call
# res_search, which is new in glibc 2.34. A plain -lpthread might find glibc's empty archive first.
library: $(SHIMS) $(FROM_TABLE)
	CGO_ENABLED=1 $(GO) build -buildmode=c-shared -tags netgo \
		-ldflags='-X runtime.godebugDefault=asyncpreemptoff=1 -extldflags=-l:libpthread.so' -o lib/libxmpi.so ./cmd/libmpi
	rm -f lib/libxmpi.h
	mkdir -p bin lib/xmpi/bin
	ln -sf libmpi.so.12 lib/libmpi.so
	ln -sf libmpi_abi.so.1 lib/libmpi_abi.so
	ln -sf xmpicc bin/xmpicxx
	ln -sf ../../../bin/xmpicc lib/xmpi/bin/mpicc
	ln -sf ../../../bin/xmpicc lib/xmpi/bin/mpicxx
	ln -sf ../../../bin/xmpi-run lib/xmpi/bin/mpiexec

# These hold the version, which any commit changes. Those that come out the same are left alone.
.PHONY: from-table
$(FROM_TABLE): from-table ;
from-table:
	$(GO) run -buildvcs=auto ./internal/capi/abi/generate $(FROM_TABLE)

build/shim-mpich.o build/shim-standard.o: build/shim-%.o: $(INCLUDES) $(SHIM_C) $(wildcard $(SHIM)/*.h cmd/libmpi/*.h)
	$(CC) $(SHIM_FLAGS) $(CFLAGS) -DSTANDARD_ABI=$(if $(filter standard,$*),1,0) -r -o $@ $(SHIM_C)

lib/libmpi.so.12 lib/libmpich.so.12: build/shim-mpich.o
lib/libmpi_abi.so.1: build/shim-standard.o
$(SHIMS): $(GLIBC_STAND_INS)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,nodelete -o $@ $(filter %.o,$^) $(GLIBC_STAND_INS)
