GO ?= go

# libmpi is a C library, not a command.
COMMANDS := $(filter-out ./cmd/libmpi,$(patsubst %/,./%,$(wildcard cmd/*/)))
SCRIPTS  := .ci/run $(wildcard scripts/* internal/testing/vmtest/*.sh)
SUDO     := $(if $(filter 0,$(shell id -u)),,sudo)

# bench is a module of its own, which ./... does not reach.
MODULES := . bench

# PACKAGES narrows the tests: make test PACKAGES=./proto
PACKAGES ?= ./... ./bench
GO_TEST  := GO=$(GO) scripts/go-test

# $(call test-packages,FLAGS)
define test-packages
$(if $(filter ./bench%,$(PACKAGES)),$(GO_TEST) -C bench $1 ./...)
$(if $(filter-out ./bench%,$(PACKAGES)),$(GO_TEST) $1 $(filter-out ./bench%,$(PACKAGES)))
endef

.PHONY: all commands library demo bench test test-setup test-plain test-race test-vm soak soak-simulation lint cross check-tidy generate check-generated profile clean
.NOTPARALLEL:

all: commands library

commands:
	CGO_ENABLED=0 $(GO) build -o bin/ $(COMMANDS)

include cmd/libmpi/library.mk
include packaging/packaging.mk

demo: commands
	$(SUDO) bin/xmpi-run --lab 2 -n 2 bin/xmpi-bench

# BENCH narrows the sweep: make bench BENCH='-layouts auto -cases pingpong'. A whole one redraws the docs' plots.
BENCH ?= -plots docs/plots
bench: all
	$(GO) build -C bench -o ../build/sweep .
	$(SUDO) env PATH="$$PATH" XMPI_PEERS="$$XMPI_PEERS" build/sweep $(BENCH)

test: test-plain test-race

test-plain: all test-setup
	$(call test-packages)

# Tests that are bound by time, or count allocations, skip themselves under -short.
test-race: all test-setup
	$(call test-packages,-race -short)

# VM narrows the guests, and KERNELS what is unpacked for them: make test-vm VM=Matrix/7.3/igb KERNELS=7.3
VM ?= .
test-vm:
	scripts/unpack-vm $(KERNELS)
	@: >build/skipped
	XMPI_TEST_VM=1 $(GO_TEST) ./test/vm -v -timeout 0 -run '$(VM)'

# The MPICH that test/clib compares the library with, and the oldest glibc that the packages run on.
UNPACK_MPICH   := scripts/unpack-conda build/mpich mpich=5 mpi4py gfortran
UNPACK_SYSROOT := scripts/unpack-conda build/sysroot sysroot_linux-$(patsubst x86_%,%,$(shell uname -m))=2.28

# Each test answers for a program that could not be had. The go.mod keeps ./... out of what is
# unpacked. sudo asks for its password here, and not from several test binaries at once.
test-setup:
	@mkdir -p build && touch build/go.mod && : >build/skipped
	scripts/unpack-programs || true
	$(if $(XMPI_TEST_MPICH),,$(UNPACK_MPICH) || true)
	$(UNPACK_SYSROOT) || true
	for module in $(MODULES); do $(GO) -C $$module mod download || exit; done
	@$(SUDO) true

build/mpich:
	$(UNPACK_MPICH)

# The tests of endurance, at full length.
soak: export XMPI_SOAK_KILLS ?= 200
soak: export XMPI_SOAK_LOAD ?= 10m
soak: test-setup soak-simulation
	$(GO_TEST) -v -timeout 0 -run Soak ./cmd/xmpi-run

soak-simulation: SEEDS ?= 100000
soak-simulation:
	$(GO) test -count=1 -v -timeout 0 -run 'TestSoak$$' ./test/soak -soak.seeds $(SEEDS)
	GO=$(GO) scripts/plant-faults

lint:
	for module in $(MODULES); do (cd $$module && $(GO) vet ./... && golangci-lint run ./...) || exit; done
	shellcheck $(SCRIPTS)

# The commands, and all else but the C library, build without cgo on both architectures.
cross:
	for arch in amd64 arm64; do \
		CGO_ENABLED=0 GOARCH=$$arch $(GO) build $$($(GO) list -f '{{if .GoFiles}}{{.ImportPath}}{{end}}' ./... | grep -v /cmd/libmpi) || exit; \
		CGO_ENABLED=0 GOARCH=$$arch $(GO) build -C bench -o /dev/null . || exit; \
	done

check-tidy:
	for module in $(MODULES); do $(GO) -C $$module mod tidy -diff || exit; done

# The BPF objects are committed, and are the same byte for byte only from one compiler.
generate check-generated: export BPF2GO_CC ?= clang-14
generate check-generated: export BPF2GO_STRIP ?= llvm-strip-14

generate:
	$(GO) generate ./...

check-generated:
	scripts/check-generated

profile: all
	GO=$(GO) SUDO=$(SUDO) scripts/profile-library

clean:
	rm -rf bin build include lib dist
