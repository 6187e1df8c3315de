package privsep

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/xsk"
)

// ErrPrivilege begins the reason why a Broker has too little for the xdp link.
var ErrPrivilege = errors.New("it needs privilege")

// Needed is all that a Broker uses.
var Needed = proc.Capabilities{proc.NetAdmin, proc.NetRaw, proc.BPF, proc.Perfmon, proc.IPCLock}

// explain words a failure of the xdp link for the user. Of a lack of privilege it names every capability
// that is missing, and not only the first that the kernel looked for.
func explain(err error) string {
	switch missing := Needed.MissingFrom(0); {
	case errors.Is(err, xsk.ErrUnsupported):
		return xsk.ErrUnsupported.Error()
	case missing == nil || !errors.Is(err, bpf.ErrPrivilege) && !errors.Is(err, xsk.ErrPrivilege):
		return strings.ReplaceAll(err.Error(), "\n", "; ")
	case os.Geteuid() == 0:
		return fmt.Sprintf("%v, and %s", ErrPrivilege, proc.RootLacks(missing))
	default:
		return fmt.Sprintf("%v, and %s lacks %v; xmpi-doctor prints the command that mends it", ErrPrivilege, helperName, missing)
	}
}
