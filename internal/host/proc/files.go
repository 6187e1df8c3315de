package proc

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// spareFiles are for what is open only for a moment, such as a child's ends of its pipes.
const spareFiles = 16

// NeedFiles returns an error unless this process can open so many more files, for some purpose. Go has
// raised the soft limit to the hard one, and gives children the one that it found.
func NeedFiles(more int, purpose string) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return os.NewSyscallError("getrlimit", err)
	}
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return err
	}
	if need := len(open) + more + spareFiles; uint64(need) > limit.Cur {
		return fmt.Errorf("%d open files are needed for %s, and the limit is %d: raise ulimit -Hn", need, purpose, limit.Max)
	}
	return nil
}
