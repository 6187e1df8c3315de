package agent

import (
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// Device names a further set of links that several ranks open together.
type Device struct {
	ID uint64
	// LocalRanks is how many of those ranks are on this host.
	LocalRanks int
}

// openDevice gives a device the kinds of link that the job has.
func (a *Agent) openDevice(device Device) (Links, []*os.File, error) {
	n := &a.network
	if device.LocalRanks > len(a.config.Ranks) {
		return Links{}, nil, fmt.Errorf("a device of %d ranks on a host with %d", device.LocalRanks, len(a.config.Ranks))
	}
	sets := make([]linkSet, 1)
	shared, err := n.shareDevice(device)
	if err == nil && n.ready != nil {
		sets, err = a.host.openSockets(n.paths, a.wantsXDP(), 1)
	}
	if err != nil {
		rpc.CloseAll(shared)
		return Links{}, nil, err
	}
	set := sets[0]
	for i := range set.rails {
		set.rails[i].Echo = nil
	}
	return Links{Rails: set.rails, TCPStreams: a.wantsXDP()}, append(set.files, shared...), nil
}

func (n *network) shareDevice(device Device) ([]*os.File, error) {
	if n.memory == nil || device.LocalRanks < 2 {
		return nil, nil
	}
	memory := n.devices[device.ID]
	if memory == nil {
		var err error
		memory, err = newSharedMemory(device.LocalRanks)
		if err != nil {
			return nil, err
		}
		if n.devices == nil {
			n.devices = map[uint64]*sharedMemory{}
		}
		n.devices[device.ID] = memory
	}
	if memory.unfetched == 1 {
		delete(n.devices, device.ID)
	}
	return memory.fetch()
}
