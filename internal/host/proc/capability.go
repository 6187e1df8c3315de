package proc

import (
	"fmt"
	"strings"

	"golang.org/x/sys/unix"
)

// Capability is one of Linux's.
type Capability struct {
	name  string
	anyOf uint64
}

// Those that xmpi uses. CAP_SYS_ADMIN stands in for two of them.
var (
	NetAdmin = Capability{"CAP_NET_ADMIN", 1 << unix.CAP_NET_ADMIN}
	NetRaw   = Capability{"CAP_NET_RAW", 1 << unix.CAP_NET_RAW}
	BPF      = Capability{"CAP_BPF", 1<<unix.CAP_BPF | 1<<unix.CAP_SYS_ADMIN}
	Perfmon  = Capability{"CAP_PERFMON", 1<<unix.CAP_PERFMON | 1<<unix.CAP_SYS_ADMIN}
	IPCLock  = Capability{"CAP_IPC_LOCK", 1 << unix.CAP_IPC_LOCK}
	SysAdmin = Capability{"CAP_SYS_ADMIN", 1 << unix.CAP_SYS_ADMIN}
)

// Capabilities is a list of them.
type Capabilities []Capability

// MissingFrom returns those that a process lacks. Zero stands for the calling thread.
func (c Capabilities) MissingFrom(pid int) (missing Capabilities) {
	var sets [2]unix.CapUserData
	_ = unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3, Pid: int32(pid)}, &sets[0]) // A process that has gone has none.
	held := uint64(sets[1].Effective)<<32 | uint64(sets[0].Effective)
	for _, capability := range c {
		if held&capability.anyOf == 0 {
			missing = append(missing, capability)
		}
	}
	return missing
}

func (c Capabilities) String() string {
	var names []string
	for _, capability := range c {
		names = append(names, capability.name)
	}
	return strings.Join(names, ", ")
}

// RootLacks gives the cause and the remedy to root, for whom sudo is none.
func RootLacks(missing Capabilities) string {
	return fmt.Sprintf("root lacks %v here, which the container or service must be given", missing)
}
