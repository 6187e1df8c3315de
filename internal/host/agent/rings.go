package agent

import (
	"os"
	"sync"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// rings are those of a world that ends before its job. A rank exits with its links open, so the agent gives its ring
// back, and with that its ports.
type rings struct {
	mu    sync.Mutex
	files []*os.File
}

// ringAt is where the ring is among the files of a rail that has one: after the two UDP sockets.
const ringAt = 2

// keepRings takes and returns the answer to a call for links.
func (a *Agent) keepRings(links Links, files []*os.File, err error) (Links, []*os.File, error) {
	if err != nil || !a.config.Spawned {
		return links, files, err
	}
	a.rings.mu.Lock()
	defer a.rings.mu.Unlock()
	rest := files
	for _, rail := range links.Rails {
		if rail.XDP != nil {
			ring, err := rpc.Copies(rest[ringAt])
			if err != nil {
				return links, files, err
			}
			a.rings.files = append(a.rings.files, ring...)
		}
		rest = rest[rail.Files:]
	}
	return links, files, nil
}

func (a *Agent) releaseRings() {
	n := &a.network
	if n.mu.TryLock() {
		for _, set := range n.ready { // of ranks that never asked
			_, _, _ = a.keepRings(Links{Rails: set.rails}, set.files, nil) // What is left goes with the job.
		}
		n.mu.Unlock()
	}
	a.rings.mu.Lock()
	defer a.rings.mu.Unlock()
	for _, ring := range a.rings.files {
		_ = bpf.Release(ring) // Likewise.
	}
	rpc.CloseAll(a.rings.files)
}
