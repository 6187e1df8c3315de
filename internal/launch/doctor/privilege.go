package doctor

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/host/privsep"
	"github.com/xmpi-go/xmpi/xsk"
)

// needed are the capabilities that an agent uses. CAP_SYS_ADMIN stands in for two of them.
var needed = []struct {
	name  string
	anyOf uint64
}{
	{"cap_net_admin", 1 << unix.CAP_NET_ADMIN},
	{"cap_net_raw", 1 << unix.CAP_NET_RAW},
	{"cap_bpf", 1<<unix.CAP_BPF | 1<<unix.CAP_SYS_ADMIN},
	{"cap_perfmon", 1<<unix.CAP_PERFMON | 1<<unix.CAP_SYS_ADMIN},
	{"cap_ipc_lock", 1 << unix.CAP_IPC_LOCK},
}

func capabilitiesOf(pid int) uint64 {
	var sets [2]unix.CapUserData
	_ = unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3, Pid: int32(pid)}, &sets[0]) // A process that has gone has none.
	return uint64(sets[1].Effective)<<32 | uint64(sets[0].Effective)
}

// lacking lists what is needed beyond held, as setcap takes it.
func lacking(held uint64) string {
	var names []string
	for _, capability := range needed {
		if held&capability.anyOf == 0 {
			names = append(names, capability.name)
		}
	}
	return strings.Join(names, ",")
}

// checkKernel reports whether the kernel has what a job would receive by. For AF_XDP, the kernel
// looks for the family before it looks at privilege.
func (c *checker) checkKernel() bool {
	fd, err := unix.Socket(unix.AF_XDP, unix.SOCK_RAW|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		unix.Close(fd)
	}
	if errors.Is(err, unix.EAFNOSUPPORT) {
		c.find(Finding{Problem: xsk.ErrUnsupported.Error()})
		return c.mode == bpf.Auto
	}
	return true
}

// checkPrivilege looks at the rank's parent, which is where a job's agent would be: under sudo, it is
// root and the rank is not.
func (c *checker) checkPrivilege() bool {
	self := fmt.Sprintf("/proc/%d/exe", os.Getpid())
	source, held, asRoot := "root", capabilitiesOf(os.Getppid()), true
	if os.Geteuid() != 0 && unix.Kill(os.Getppid(), 0) == nil { // The parent is this user's too.
		command, err := privsep.FindPrivilege(self, func(pid int) { held = capabilitiesOf(pid) })
		if err != nil {
			c.findNoPrivilege(self, "the receive ring and AF_XDP need privilege ("+strings.ReplaceAll(err.Error(), "\n", "; ")+")")
			return false
		}
		asRoot = command[0] == "sudo"
		switch {
		case !asRoot:
			source = "capabilities of " + command[0]
		case command[len(command)-1] == privsep.Role:
			source = "sudo"
		default:
			source = strings.Join(command, " ")
		}
	}
	switch missing := lacking(held); {
	case missing == "":
		c.Privilege = source
	case asRoot:
		c.find(Finding{Problem: "root lacks " + missing + " here: give them to the container or service"})
	default:
		c.findNoPrivilege(self, "xmpi-grant lacks "+missing)
	}
	return c.Privilege != ""
}

func (c *checker) findNoPrivilege(self, problem string) {
	helper, installed := privsep.Helper(self)
	if !installed {
		c.find(Finding{Problem: problem + "; install xmpi on this host, for its xmpi-grant"})
		return
	}
	var file unix.Stat_t
	if err := unix.Stat(helper, &file); err != nil || file.Uid != 0 {
		c.find(Finding{Problem: problem + "; " + helper + " is not root's: install xmpi as root"})
		return
	}
	name := strconv.Itoa(os.Getuid())
	if account, err := user.Current(); err == nil {
		name = account.Username
	}
	c.find(Finding{
		Problem: problem + "; the command lets group xmpi send any frame, from its members' next login",
		Command: fmt.Sprintf("groupadd -f --system xmpi && usermod -aG xmpi %s && chgrp xmpi %s && setcap %s=ep %[2]s",
			shellquote.Join(name), shellquote.Join(helper), lacking(0)),
	})
}
