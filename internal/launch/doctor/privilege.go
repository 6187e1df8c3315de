package doctor

import (
	"fmt"
	"os"
	"os/user"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/host/privsep"
	"github.com/xmpi-go/xmpi/internal/host/proc"
)

// checkPrivilege looks at the rank's parent, which is the agent: under sudo, it is root and the rank is not.
func (c *checker) checkPrivilege() {
	self := fmt.Sprintf("/proc/%d/exe", os.Getpid())
	source, missing, asRoot := "root", privsep.Needed.MissingFrom(os.Getppid()), true
	if os.Geteuid() != 0 && unix.Kill(os.Getppid(), 0) == nil { // The parent is this user's too.
		command, lacks, err := privsep.FindPrivilege(self)
		if err != nil {
			c.findNoPrivilege(grantRemedy(self, fmt.Sprintf("the receive ring and AF_XDP need privilege (%v)", err)))
			return
		}
		missing, asRoot = lacks, command[0] == "sudo"
		switch {
		case !asRoot:
			source = "capabilities of " + command[0]
		case command[len(command)-1] == privsep.Role:
			source = "sudo"
		default:
			source = strings.Join(command, " ")
		}
	}
	switch {
	case missing == nil:
		c.Privilege = source
	case asRoot:
		c.findNoPrivilege(Finding{Problem: proc.RootLacks(missing)})
	default:
		c.findNoPrivilege(grantRemedy(self, "xmpi-grant lacks "+missing.String()))
	}
}

func (c *checker) findNoPrivilege(f Finding) { c.findAhead(f, privsep.ErrPrivilege.Error()) }

// grantRemedy adds to a problem how xmpi-grant comes by its capabilities.
func grantRemedy(self, problem string) Finding {
	helper, installed := privsep.Helper(self)
	if !installed {
		return Finding{Problem: problem + "; install xmpi on this host, for its xmpi-grant"}
	}
	var file unix.Stat_t
	if err := unix.Stat(helper, &file); err != nil || file.Uid != 0 {
		return Finding{Problem: problem + "; " + helper + " is not root's: install xmpi as root"}
	}
	name := strconv.Itoa(os.Getuid())
	if account, err := user.Current(); err == nil {
		name = account.Username
	}
	return Finding{
		Problem: problem + "; the command lets group xmpi send any frame, from its members' next login",
		Command: fmt.Sprintf("groupadd -f --system xmpi && usermod -aG xmpi %s && chgrp xmpi %s && setcap %s=ep %[2]s",
			shellquote.Join(name), shellquote.Join(helper), strings.ToLower(strings.ReplaceAll(privsep.Needed.String(), " ", ""))),
	}
}
