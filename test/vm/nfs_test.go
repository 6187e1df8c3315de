package vm

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/testing/vmtest"
)

// Each host is a client with a cache of its own.
func TestRanksShareAFileOnNFS(t *testing.T) {
	vmtest.Guest{Kernel: "6.12", NIC: virtio, NFS: true}.Run(t, func(t *testing.T) {
		for _, dir := range []string{"/export", "/var/lib/nfs", "/mnt/host0", "/mnt/host1"} {
			require.NoError(t, os.MkdirAll(dir, 0o755))
		}
		require.NoError(t, host0.Do(func() error {
			return errors.Join(unix.Mount("export", "/export", "tmpfs", 0, ""), unix.Mount("nfsd", "/proc/fs/nfsd", "nfsd", 0, ""))
		}))
		//nolint:misspell // exportfs is a command.
		host0.Run(t, `touch /var/lib/nfs/etab; exportfs -i -o rw,fsid=0,no_root_squash,no_subtree_check 10.0.0.0/24:/export
			rpc.mountd -N 3; rpc.nfsd -N 3 --grace-time 10 -H %s`, host0.Addr)
		for _, host := range vmtest.Hosts {
			require.NoError(t, host.Do(func() error { // The server tells its clients apart by name.
				return errors.Join(unix.Unshare(unix.CLONE_NEWUTS), unix.Sethostname([]byte(host.Name)),
					unix.Mount(host0.Addr+":/", "/mnt/"+host.Name, "nfs4", 0, fmt.Sprintf("vers=4.2,addr=%s,clientaddr=%s", host0.Addr, host.Addr)))
			}))
		}
		for ranksPerHost := range 2 {
			host0.Run(t, "xmpi-run --timeout 120 --ssh rsh --host host0,host1 --ppn %d worker records /mnt", ranksPerHost+1)
		}
	})
}
