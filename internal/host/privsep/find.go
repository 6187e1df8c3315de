package privsep

import "github.com/xmpi-go/xmpi/internal/host/proc"

// FindPrivilege finds out how Privileged would gain privilege for a user other than root, and opens
// no socket. It returns the helper's command line, and what the helper lacks.
func FindPrivilege(self string) (command []string, missing proc.Capabilities, err error) {
	h, command, err := firstHelper(self)
	if err != nil {
		return nil, nil, err
	}
	defer h.Close()
	return command, Needed.MissingFrom(h.cmd.Process.Pid), nil
}

// Helper returns the path of the xmpi-grant that Privileged would run, if it is installed.
func Helper(self string) (path string, ok bool) {
	first := helperCommands(self)[0]
	path = first[len(first)-1]
	return path, path != Role
}
