package bootstrap

import (
	"errors"
	"os"
	"slices"

	"github.com/xmpi-go/xmpi/internal/bootstrap/addrtable"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/cpu"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/aead"
	"github.com/xmpi-go/xmpi/internal/link/rail"
	"github.com/xmpi-go/xmpi/internal/link/shm"
	"github.com/xmpi-go/xmpi/internal/link/tcp"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/proto"
)

// Network is what one engine runs on. Whoever gets it closes it.
type Network struct {
	// Links holds, for each rail, xdp (if any) and then udp; and last shm (if any).
	Links  []link.Link
	Rails  []*rail.Rail // what the first of those are made of
	Dialer link.Dialer  // nil if long messages travel in frames
	Memory link.Memory  // nil without shm
	// Oversubscribed says that the ranks sharing this machine outnumber its usable cores.
	Oversubscribed bool
}

func (n *Network) closeAll() error {
	err := closeLinks(n.Links)
	if n.Dialer != nil {
		err = errors.Join(err, n.Dialer.Close())
	}
	return err
}

// recordSource returns the addresses of a peer's links. It is called under the engine's lock, and so
// only reads memory.
type recordSource func(peer int) addrtable.Record

func (records recordSource) directory(name string) link.Directory {
	return func(peer int) []byte { return records(peer).Address(name) }
}

// OpenLinks gets a further set of links, for a device that the members open together under a key that
// no other has had. They are of the kinds that the job has, with AF_XDP if a queue is free. The caller
// exchanges the addresses itself; recordOf returns a member's, and nil for any other rank. Without a
// launcher there is no peer, and so no link.
func (j *Job) OpenLinks(key proto.JobKey, members []int, recordOf func(peer int) []byte) (n Network, own []byte, err error) {
	if j.agent == nil {
		return n, nil, nil
	}
	id := link.Identity{Key: key, Rank: j.Rank, Size: j.Size}
	localRanks := slices.DeleteFunc(slices.Sorted(slices.Values(members)), func(rank int) bool { return j.Hosts.Of(rank) != j.Hosts.Of(j.Rank) })
	n, own, err = j.open(id, localRanks, func(peer int) addrtable.Record { return recordOf(peer) })
	n.Oversubscribed = j.Oversubscribed
	return n, own, err
}

// openMainLinks returns once every rank has opened its own.
func (j *Job) openMainLinks() (err error) {
	var own addrtable.Record
	j.faults = map[int]rail.Faults{}
	j.Network, own, err = j.open(j.Identity, j.LocalRanks(), func(peer int) addrtable.Record {
		switch {
		case peer < j.Size:
			return j.addresses.Record(peer)
		case j.Hosts.Count() == 1: // Its links are on loopback.
			return nil
		}
		return j.Worlds.peers.onNetwork(peer)
	})
	if err != nil {
		return err
	}
	if len(own) == 0 { // The job is on one host, and has only shared memory.
		return j.Barrier()
	}
	if j.Hosts.Count() > 1 {
		j.Worlds.self.Network, j.Worlds.self.Address = own, j.Rails[0].Bulk.Local().Addr().WithZone("")
	}
	j.addresses, err = j.exchangeAddresses(own)
	return err
}

func (j *Job) open(id link.Identity, localRanks []int, records recordSource) (n Network, own addrtable.Record, err error) {
	sockets, files, err := agent.OpenLinks.CallFiles(j.agent, agent.Device{ID: uint64(id.Key), LocalRanks: len(localRanks)})
	if err != nil {
		return n, nil, err
	}
	n, own, files, err = j.openRails(id, sockets, files, records, j.secret)
	if err != nil {
		return n, nil, err
	}
	files, err = rpc.Unpark(files)
	if err != nil {
		return Network{}, nil, errors.Join(err, n.closeAll())
	}
	if len(files) > 0 {
		shared, err := shm.Open(files, id, localRanks, j.locality)
		if err != nil {
			return Network{}, nil, errors.Join(err, n.closeAll())
		}
		n.Links, n.Memory = append(n.Links, shared), shared.Memory()
	}
	return n, own, nil
}

// openRails returns the files that are left after theirs. It encrypts unless secret is nil.
func (j *Job) openRails(id link.Identity, sockets agent.Links, files []*os.File, records recordSource, secret *aead.Secret) (n Network, own addrtable.Record, rest []*os.File, err error) {
	n.Oversubscribed = sockets.Oversubscribed
	for _, granted := range sockets.Rails {
		r, err := j.openRail(id, granted, files[:granted.Files], records)
		files = files[granted.Files:]
		if err != nil {
			rpc.CloseAll(files)
			return Network{}, nil, nil, errors.Join(err, n.closeAll())
		}
		n.Rails = append(n.Rails, r)
		var opened []link.Link
		if r.Fast != nil {
			opened = append(opened, r.Fast)
			own.Add(numbered("xdp", granted.Number), r.Fast.Address())
		}
		opened = append(opened, r.Bulk)
		own.Add(numbered("udp", granted.Number), r.Bulk.Address())
		if sockets.TCPStreams && len(sockets.Rails) == 1 && secret == nil {
			n.Dialer = openDialer(id, granted, r.Bulk, records, &own)
		}
		j.captureFrames(opened)
		n.Links = append(n.Links, opened...)
	}
	j.encryptLinks(id, n.Links, secret)
	return n, own, files, nil
}

// locality returns where this rank runs.
func locality() link.Locality {
	cores, _ := cpu.Allowed(0) // With none, it lies nowhere in particular.
	node, cache := cpu.Locality(os.DirFS("/"), cores)
	return link.Locality{Node: int32(node), Cache: int32(cache)}
}

// openRail owns files. Only Init has an echo to test against, and later links keep to what it found.
func (j *Job) openRail(id link.Identity, granted agent.Rail, files []*os.File, records recordSource) (*rail.Rail, error) {
	r, err := rail.Open(files, rail.Config{
		Config: udp.Config{Identity: id, MTU: granted.MTU, LineRate: granted.LineRate, SegmentsInNIC: granted.SegmentsUDP},
		Number: granted.Number, Interface: granted.Interface, Grant: granted.XDP, Echo: granted.Echo, Faults: j.faults[granted.Number],
		Fast: records.directory(numbered("xdp", granted.Number)), Bulk: records.directory(numbered("udp", granted.Number)),
	})
	if err != nil {
		return nil, err
	}
	if granted.Echo != nil {
		j.faults[granted.Number] = r.Faults
	}
	if len(r.Notices) > 0 && j.agent != nil {
		_, _ = agent.Notify.Call(j.agent, r.Notices) // If the agent has gone, the next call says so.
	}
	return r, nil
}

// openDialer returns nil if the port is taken. Peers then send everything in frames.
func openDialer(id link.Identity, granted agent.Rail, udpLink *udp.Link, records recordSource, own *addrtable.Record) link.Dialer {
	name := numbered("tcp", granted.Number)
	dialer, err := tcp.Open(tcp.Config{Identity: id, Rail: granted.Number, Local: udpLink.Local(), MTU: granted.MTU, Directory: records.directory(name)})
	if err != nil {
		return nil
	}
	own.Add(name, dialer.Address())
	return dialer
}

// closeLinks goes backwards, because a udp link reads memory of the xdp link before it.
func closeLinks(links []link.Link) (err error) {
	for _, l := range slices.Backward(links) {
		err = errors.Join(err, l.Close())
	}
	return err
}
