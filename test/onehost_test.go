package test

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
)

// denyPtrace closes this process to those of its user, and takes root's way round that.
func denyPtrace(t *testing.T) {
	if os.Geteuid() == 0 {
		require.NoError(t, unix.Setuid(65534))
	}
	require.NoError(t, unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0))
}

func TestAnExchangeIsCopiedOnceWherePtraceIsAllowed(t *testing.T) {
	const size, rounds = 1<<20 + 5, 200 // enough for a trial
	for _, allowed := range []bool{true, false} {
		t.Run(fmt.Sprint(allowed), func(t *testing.T) {
			jobtest.Run(t, "-n 2", func(world *xmpi.Comm) {
				if !allowed {
					denyPtrace(t)
				}
				require.NoError(t, world.Barrier(background))
				data, peer := noise(size+2*rounds), 1-world.Rank()
				for round := range rounds {
					got := make([]byte, size)
					must(xmpi.Sendrecv(background, world, data[2*round+world.Rank():][:size], peer, 0, got, peer, 0))
					require.True(t, bytes.Equal(data[2*round+peer:][:size], got))
				}
				copied := []uint64{reports()["shm0"].SingleCopyBytes}
				require.NoError(t, xmpi.Allreduce(background, world, copied, copied, xmpi.Sum))
				require.Equal(t, allowed, copied[0] > 0)
			})
		})
	}
}
