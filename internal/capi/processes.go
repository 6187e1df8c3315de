package capi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi"
)

// Most arguments here mean something only at the root. If one of those is bad, the root goes on with none, so that
// the call fails on the other ranks too.

// connectTimeout is how long MPI_Comm_connect waits to be accepted, unless its info or MPICH's variable says otherwise.
const connectTimeout = 2 * time.Minute

// strings reads an array that ends with NULL. It may be NULL itself.
func (a address) strings() (all []string) {
	for array := (cells{a, true}); a.valid() && address(array.get(len(all))).valid(); {
		all = append(all, address(array.get(len(all))).string())
	}
	return all
}

func (c *call) command(program, argv address, ranks, infoHandle int) xmpi.Command {
	if !program.valid() {
		c.fail(mpi.ERR_ARG, "the command is NULL")
		return xmpi.Command{}
	}
	hints := c.infoOf(infoHandle)
	hint := func(key string) string {
		value, _ := hints.get(key)
		return value
	}
	return xmpi.Command{
		Program: program.string(), Args: argv.strings(), Ranks: ranks,
		Env: strings.FieldsFunc(hint("env"), func(r rune) bool { return r == '\n' }), Dir: hint("wdir"), Path: filepath.SplitList(hint("path")),
		Hosts: cmp.Or(hint("host"), hint("hosts")), HostFile: hint("hostfile"),
	}
}

func (c *call) CommSpawn(program, argv address, ranks, infoHandle, root int, comm *comm, codes cells) (int, error) {
	if comm.Rank() != root {
		return c.spawn(comm, root, codes)
	}
	return c.spawn(comm, root, codes, c.command(program, argv, ranks, infoHandle))
}

func (c *call) CommSpawnMultiple(count int, programs, argvs address, ranks, infoHandles cells, root int, comm *comm, codes cells) (int, error) {
	var commands []xmpi.Command
	if comm.Rank() == root && c.holds(cells{at: programs}, count) && c.holds(ranks, count) && c.holds(infoHandles, count) {
		for i := range count {
			var argv address
			if argvs.valid() {
				argv = address(cells{argvs, true}.get(i))
			}
			commands = append(commands, c.command(address(cells{programs, true}.get(i)), argv, ranks.get(i), infoHandles.get(i)))
		}
	}
	return c.spawn(comm, root, codes, commands...)
}

// spawn starts all the ranks or none. After a failure, only the root knows how many codes there is room for.
func (c *call) spawn(comm *comm, root int, codes cells, commands ...xmpi.Command) (int, error) {
	if c.err != nil {
		commands = nil
	}
	host.Flush() // What was printed before comes before the children's output.
	children, err := comm.Spawn(background, root, commands...)
	ranks, code := 0, mpi.ERR_SPAWN
	if err == nil {
		ranks, code = children.RemoteSize(), 0
	} else if !errors.Is(err, xmpi.ErrArgument) {
		for _, command := range commands {
			ranks += command.Ranks
		}
	}
	for i := 0; i < ranks && codes.at.valid(); i++ {
		codes.set(i, code)
	}
	return c.newComm(children, err)
}

var parentHandle = sync.OnceValue(func() int {
	parent := wrapComm(xmpi.Parent(), nil)
	parent.name, parent.handle = "MPI_COMM_PARENT", comms.add(parent)
	return parent.handle
})

func (*call) CommGetParent() (int, error) {
	if xmpi.Parent() == nil {
		return mpi.COMM_NULL, nil
	}
	return parentHandle(), nil
}

// portAtRoot reads the name of a port, and the info after it.
func (c *call) portAtRoot(comm *comm, root int, name address, infoHandle int) (string, *info) {
	if comm.Rank() != root {
		return "", nil
	}
	if !name.valid() {
		c.fail(mpi.ERR_PORT, "its name is NULL")
	}
	hints := c.infoOf(infoHandle)
	if c.err != nil {
		return "", nil
	}
	return name.string(), hints
}

func (c *call) CommAccept(name address, infoHandle, root int, comm *comm) (int, error) {
	port, _ := c.portAtRoot(comm, root, name, infoHandle)
	return c.newComm(comm.Accept(background, port, root))
}

func (c *call) CommConnect(name address, infoHandle, root int, comm *comm) (int, error) {
	port, hints := c.portAtRoot(comm, root, name, infoHandle)
	text, given := hints.get("timeout")
	if !given && comm.Rank() == root {
		text, given = os.LookupEnv("MPIR_CVAR_CH4_COMM_CONNECT_TIMEOUT")
	}
	timeout := connectTimeout
	if given {
		seconds, err := strconv.ParseFloat(text, 64)
		if err == nil && seconds > 0 {
			timeout = time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
		} else {
			c.fail(mpi.ERR_INFO_VALUE, "a timeout of %q is no number of seconds", text)
			port = ""
		}
	}
	if !comm.IsInter() { // The time counts from when all have come.
		if err := comm.Barrier(background); err != nil {
			return mpi.COMM_NULL, err
		}
	}
	ctx := background
	if comm.Rank() == root {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("nobody accepted in %v; the info key \"timeout\" takes seconds", timeout))
		defer cancel()
	}
	return c.newComm(comm.Connect(ctx, port, root))
}

func (c *call) CommJoin(fd int) (int, error) {
	s := c.anySession()
	if s == nil {
		return mpi.COMM_NULL, nil
	}
	c.owner = fallback()
	own, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return 0, failf(mpi.ERR_ARG, "descriptor %d: %v", fd, err)
	}
	socket := os.NewFile(uintptr(own), "the socket")
	defer socket.Close()
	return c.newComm(s.Join(background, socket))
}

// inSession runs a call that names none.
func (c *call) inSession(run func(*xmpi.Session) error) error {
	if s := c.anySession(); s != nil {
		return run(s)
	}
	return nil
}

// putPort stores what get returns.
func (c *call) putPort(into address, get func(*xmpi.Session) (string, error)) error {
	if !c.holds(cells{at: into}, 1) {
		return nil
	}
	return c.inSession(func(s *xmpi.Session) error {
		name, err := get(s)
		if len(name) >= mpi.MAX_PORT_NAME {
			return failf(mpi.ERR_PORT, "its name of %d bytes is too long for MPI_MAX_PORT_NAME", len(name))
		}
		if err == nil {
			c.putString(into, len(name)+1, name)
		}
		return err
	})
}

func (c *call) OpenPort(_ *info, into address) error {
	return c.putPort(into, (*xmpi.Session).OpenPort)
}

func (c *call) ClosePort(name string) error {
	return c.inSession(func(s *xmpi.Session) error { return s.ClosePort(name) })
}

func (c *call) PublishName(service string, _ *info, port string) error {
	return c.inSession(func(s *xmpi.Session) error { return s.Publish(service, port) })
}

func (c *call) UnpublishName(service string, _ *info, port string) error {
	return c.inSession(func(s *xmpi.Session) error { return s.Unpublish(service, port) })
}

func (c *call) LookupName(service string, _ *info, into address) error {
	return c.putPort(into, func(s *xmpi.Session) (string, error) { return s.Lookup(service) })
}
