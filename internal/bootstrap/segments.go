package bootstrap

import (
	"errors"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
)

// Segments returns where the memory of this rank's windows comes from.
func (j *Job) Segments() segment.Source {
	if j.agent == nil {
		return ownSegments{}
	}
	return agentSegments{j.agent, j.setup.Encrypt}
}

type agentSegments struct {
	conn      *rpc.Conn
	encrypted bool
}

func (a agentSegments) Create(request segment.Request) (*segment.Segment, error) {
	request.Served = request.Served && !a.encrypted // the BPF program cannot tell a forged request
	info, files, err := agent.CreateSegment.CallFiles(a.conn, request)
	if err != nil {
		return nil, err
	}
	return segment.Map(info, files[0], func() error {
		_, err := agent.ReleaseSegment.Call(a.conn, info.ID)
		return err
	})
}

func (a agentSegments) Open(id segment.ID) (*segment.Segment, error) {
	info, files, err := agent.OpenSegment.CallFiles(a.conn, id)
	if err != nil {
		return nil, err
	}
	return segment.Map(info, files[0], nothing)
}

// ownSegments serves a job of one rank.
type ownSegments struct{}

func (ownSegments) Create(request segment.Request) (*segment.Segment, error) {
	file, err := segment.NewFile(request.Size)
	if err != nil {
		return nil, err
	}
	return segment.Map(segment.Info{Size: request.Size, Slot: segment.Unserved}, file, nothing)
}

func (ownSegments) Open(segment.ID) (*segment.Segment, error) {
	return nil, errors.New("a job of one rank shares no memory")
}

func nothing() error { return nil }
