package privsep

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/cli/version"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// Role is the argument that makes xmpi-run or xmpi-exec do what xmpi-grant does.
const Role = "--as-privsep"

const (
	callHello       = rpc.Method[rpc.None, string]("hello") // returns the version
	callOpenSockets = rpc.Method[Request, []Sockets]("open-sockets")
)

// Serve is the Broker of whoever holds the socket on its standard input, until they close it.
func Serve() error {
	if err := checkCaller(); err != nil {
		return err
	}
	socket, err := rpc.Socket(os.Stdin)
	if err != nil {
		return errors.New("xmpi-run starts this program itself, with a socket for its standard input")
	}
	conn, broker := rpc.New(socket), Local()
	defer broker.Close()
	callHello.Handle(conn, func(rpc.None) (string, error) { return version.Release(), nil })
	callOpenSockets.HandleFiles(conn, broker.OpenSockets)
	callAddSegment.HandleFiles(conn, broker.AddSegment)
	callRemoveSegment.Handle(conn, broker.RemoveSegment)
	conn.Serve()
	return nil
}

// checkCaller confines a program with file capabilities to the members of the group that owns it,
// whatever its mode. Under sudo, sudoers has decided already.
func checkCaller() error {
	if !proc.Elevated() || os.Getuid() == 0 {
		return nil
	}
	var self unix.Stat_t
	if err := unix.Stat("/proc/self/exe", &self); err != nil {
		return err
	}
	groups, err := os.Getgroups()
	if err != nil {
		return err
	}
	if !slices.Contains(append(groups, os.Getgid()), int(self.Gid)) {
		return fmt.Errorf("user %d is not in group %d, which owns this program", os.Getuid(), self.Gid)
	}
	return nil
}
