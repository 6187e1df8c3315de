package agent

import (
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link/shm"
)

// Device names a further set of links that several ranks open together.
type Device struct {
	ID uint64
	// LocalRanks is how many of those ranks are on this host.
	LocalRanks int
}

// deviceSegment is a device's shared memory, until all its ranks have fetched it.
type deviceSegment struct {
	*shm.Segment
	unfetched int
}

// openDevice gives a device the kinds of link that the job has.
func (a *Agent) openDevice(device Device) (Links, []*os.File, error) {
	n := &a.network
	if device.LocalRanks > len(a.config.Ranks) {
		return Links{}, nil, fmt.Errorf("a device of %d ranks on a host with %d", device.LocalRanks, len(a.config.Ranks))
	}
	var set linkSet
	shared, err := n.shareDevice(device)
	if err == nil && n.ready != nil {
		set, err = a.openSockets()
	}
	if err != nil {
		rpc.CloseAll(shared)
		return Links{}, nil, err
	}
	for i := range set.rails {
		set.rails[i].Echo = nil
	}
	return Links{Rails: set.rails, TCPStreams: a.wantsXDP()}, append(set.files, shared...), nil
}

func (n *network) shareDevice(device Device) ([]*os.File, error) {
	if n.segment == nil || device.LocalRanks < 2 {
		return nil, nil
	}
	s := n.devices[device.ID]
	if s == nil {
		segment, err := shm.NewSegment(device.LocalRanks)
		if err != nil {
			return nil, err
		}
		if n.devices == nil {
			n.devices = map[uint64]*deviceSegment{}
		}
		s = &deviceSegment{segment, device.LocalRanks}
		n.devices[device.ID] = s
	}
	s.unfetched--
	if s.unfetched == 0 {
		delete(n.devices, device.ID)
		defer s.Close()
	}
	return rpc.Copies(s.Files()...)
}
