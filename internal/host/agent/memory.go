package agent

import (
	"os"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link/shm"
)

// sharedMemory is what some ranks' shm links are made of, until all have fetched it. It has a file for each
// rank, so those are parked.
type sharedMemory struct {
	parked    []*os.File
	unfetched int
}

func newSharedMemory(ranks int) (*sharedMemory, error) {
	segment, err := shm.NewSegment(ranks)
	if err != nil {
		return nil, err
	}
	defer segment.Close()
	parked, err := rpc.Park(segment.Files())
	if err != nil {
		return nil, err
	}
	return &sharedMemory{parked, ranks}, nil
}

// fetch returns one rank's files, for rpc.Unpark.
func (m *sharedMemory) fetch() ([]*os.File, error) {
	m.unfetched--
	if m.unfetched == 0 {
		defer m.close()
	}
	return rpc.Copies(m.parked...)
}

func (m *sharedMemory) close() { rpc.CloseAll(m.parked) }
