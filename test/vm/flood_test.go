package vm

import (
	"regexp"
	"syscall"

	"github.com/stretchr/testify/require"
)

// floodStopped stops rank 1, and sends each of its ports more than a ring or a fill ring holds. Its peer
// would not: it sends only what its window allows. The hosts' own traffic must go on, and then the job.
func (j *job) floodStopped(pings *pinger) {
	const frames, burst = 5000, 100
	j.t.Helper()
	j.signal(1, syscall.SIGSTOP)
	ports := regexp.MustCompile(regexp.QuoteMeta(host1.Addr)+`:\d+`).FindAllString(host1.Run(j.t, "ss -Hnul"), -1)
	require.NotEmpty(j.t, ports)
	frame := make([]byte, 1000)
	for _, port := range ports {
		conn := dial(j.t, "udp", port)
		for range frames / burst {
			for range burst {
				_, err := conn.Write(frame)
				require.NoError(j.t, err)
			}
			// A ping follows each burst through the queues, so that the flood never overflows the NIC itself.
			pings.await(1)
		}
	}
	pings.await(10)
	requireTCP(j.t)
	j.signal(1, syscall.SIGCONT)
	j.goesOn()
}
