package bpf

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/cilium/ebpf/btf"
	"github.com/cilium/ebpf/features"
	"golang.org/x/sys/unix"
)

// ErrPrivilege means that the caller may not load or attach BPF programs.
var ErrPrivilege = errors.New("BPF is not permitted")

// privileged runs a step that makes maps or programs, and explains its failure.
func privileged(step string, do func() error) error {
	if chargesMemlock() {
		defer raiseMemlock()()
	}
	return explain(step, do())
}

// chargesMemlock reports whether maps and programs count against RLIMIT_MEMLOCK, whatever capabilities
// their owner has. This helper came with the release that ended that. A direct probe would have to lower
// the whole process's limit.
func chargesMemlock() bool {
	return features.HaveProgramHelper(ebpf.SchedCLS, asm.FnKtimeGetCoarseNs) != nil
}

var memlockMutex sync.Mutex

// raiseMemlock raises RLIMIT_MEMLOCK as far as it may. The kernel looks at it only when it allocates.
// No child starts until it is restored, so none inherits it.
func raiseMemlock() (restore func()) {
	memlockMutex.Lock()
	syscall.ForkLock.RLock()
	before := memlock()
	if unix.Setrlimit(unix.RLIMIT_MEMLOCK, &unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}) != nil {
		_ = unix.Setrlimit(unix.RLIMIT_MEMLOCK, &unix.Rlimit{Cur: before.Max, Max: before.Max}) // It needs no privilege.
	}
	return func() {
		_ = unix.Setrlimit(unix.RLIMIT_MEMLOCK, &before) // Nor does this.
		syscall.ForkLock.RUnlock()
		memlockMutex.Unlock()
	}
}

func memlock() (limit unix.Rlimit) {
	_ = unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit) // It cannot fail.
	return limit
}

// explain finds the cause of an error. EPERM and EACCES each have several, the verifier among them.
func explain(step string, err error) error {
	if err == nil {
		return nil
	}
	missing := missingCapabilities()
	refusal, _ := errors.AsType[*ebpf.VerifierError](err)
	switch {
	case missing != "" && os.Geteuid() == 0:
		return fmt.Errorf("%w: root lacks %s here, which the container or service must be given", ErrPrivilege, missing)
	case missing != "":
		return fmt.Errorf("%w: this process lacks %s; xmpi-doctor prints the command that gives xmpi-grant its capabilities", ErrPrivilege, missing)
	case refusal != nil && len(refusal.Log) > 0:
		return fmt.Errorf("this kernel's verifier refuses the program, which is worth a bug report: %w", refusal)
	case !errors.Is(err, os.ErrPermission):
		return fmt.Errorf("%s: %w", step, err)
	case chargesMemlock() && memlock().Max != unix.RLIM_INFINITY && mayLoadBTF():
		return fmt.Errorf("this kernel counts BPF maps as locked memory, and the limit of %d KiB is too low: "+
			"raise ulimit -Hl by 2 MiB for each rank, or give xmpi-grant or the container CAP_SYS_RESOURCE", memlock().Max>>10)
	}
	return fmt.Errorf("%w: %s", ErrPrivilege, confinement())
}

// missingCapabilities names those that the calling thread lacks.
func missingCapabilities() string {
	var sets [2]unix.CapUserData
	_ = unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0]) // It cannot fail.
	held := uint64(sets[1].Effective)<<32 | uint64(sets[0].Effective)
	var missing []string
	need := func(name string, anyOf uint64) {
		if held&anyOf == 0 {
			missing = append(missing, name)
		}
	}
	need("CAP_BPF", 1<<unix.CAP_BPF|1<<unix.CAP_SYS_ADMIN)
	need("CAP_PERFMON", 1<<unix.CAP_PERFMON|1<<unix.CAP_SYS_ADMIN)
	need("CAP_NET_ADMIN", 1<<unix.CAP_NET_ADMIN)
	return strings.Join(missing, " and ")
}

// mayLoadBTF tries what needs the privilege for BPF, and no locked memory.
func mayLoadBTF() bool {
	var types btf.Builder
	_, _ = types.Add(&btf.Int{Name: "int", Size: 4}) // The kernel would refuse what is left.
	handle, err := btf.NewHandle(&types)
	return err == nil && handle.Close() == nil
}

// confinement says what forbids BPF to a process that has the capabilities.
func confinement() string {
	if users, err := os.ReadFile("/proc/self/uid_map"); err == nil && !strings.Contains(string(users), " 4294967295") {
		return "capabilities in a user namespace do not count: use a container that has none"
	}
	if mode, _ := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); mode > 0 {
		return "a seccomp filter is in force: have the container or service allow bpf(2)"
	}
	return "the kernel is locked down, or a security module forbids it: see dmesg"
}
