// Package xdptest opens ranks' links on the hosts of a lab, all in the test's own process.
package xdptest

import (
	"encoding/json"
	"net"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/internal/link/xdp"
	"github.com/xmpi-go/xmpi/proto"
)

// Key is the key of every Job.
const Key proto.JobKey = 0x0123456789abcdef

// The ports of rank 0. Each further rank adds one.
const (
	FastPort = 7000
	BulkPort = 8000
)

// maxRanks is the size that links are told their job has.
const maxRanks = 64

// Job is a lab with the programs on each host, and two links for each rank.
type Job struct {
	Lab       *lab.Lab
	Hosts     []*xdp.Host
	Links     []*xdp.Link
	Bulk      []*udp.Link
	Addresses [][]byte // what the Directory of Links returns

	tb     testing.TB
	closed map[int]bool
}

// New places ranks on the hosts in blocks. With bpf.Auto, there is no XDP program. All is closed when
// the test ends.
func New(tb testing.TB, config lab.Config, mode bpf.Mode, ranksPerHost int) *Job {
	tb.Helper()
	config.Native = mode == bpf.Native
	j := &Job{Lab: labtest.New(tb, config), tb: tb, closed: map[int]bool{}}
	for i, machine := range j.Lab.Hosts {
		require.NoError(tb, machine.Do(func() error {
			host, err := xdp.Attach(machine.Interfaces[0], xdp.Options{Mode: mode})
			j.Hosts = append(j.Hosts, host)
			return err
		}))
		tb.Cleanup(func() { _ = j.Hosts[i].Close() })
		for range ranksPerHost {
			j.AddRank(i)
		}
	}
	return j
}

// AddRank opens the links of one more rank on a host, and returns its number.
func (j *Job) AddRank(host int) int {
	rank := len(j.Links)
	require.NoError(j.tb, j.Lab.Hosts[host].Do(func() error { return j.open(host, rank) }))
	j.tb.Cleanup(func() { j.CloseRank(rank) })
	return rank
}

// CloseRank closes a rank's links, unless it has done so.
func (j *Job) CloseRank(rank int) {
	if !j.closed[rank] {
		j.closed[rank] = true
		require.NoError(j.tb, j.Bulk[rank].Close())
		require.NoError(j.tb, j.Links[rank].Close())
	}
}

func (j *Job) open(host, rank int) error {
	machine := j.Lab.Hosts[host]
	j.Hosts[host].Reclaim()
	fastSocket, err := udp.Listen(netip.AddrPortFrom(machine.Addrs[0], uint16(FastPort+rank)))
	if err != nil {
		return err
	}
	bulkSocket, err := udp.Listen(netip.AddrPortFrom(machine.Addrs[0], uint16(BulkPort+rank)))
	if err != nil {
		return err
	}
	share := &xdp.Share{Fast: fastSocket, Bulk: bulkSocket}
	j.Hosts[host].Grant(share)
	if share.Err != nil {
		return share.Err
	}
	granted, files := share.Grant, share.Files
	var grant xdp.Grant
	encoded, err := json.Marshal(granted)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(encoded, &grant); err != nil {
		return err
	}
	device, err := net.InterfaceByName(machine.Interfaces[0])
	if err != nil {
		return err
	}
	config := udp.Config{Identity: link.Identity{Key: Key, Rank: rank, Size: maxRanks}, MTU: device.MTU, Lane: proto.FastLane(0)}
	config.Directory = func(peer int) []byte { return j.Addresses[peer] }
	fast, err := xdp.Open(fastSocket, &grant, files, config)
	if err != nil {
		return err
	}
	if _, err := fast.Bind(nil); err != nil {
		return err
	}
	config.Lane = proto.BulkLane(0)
	config.Directory = func(peer int) []byte { return j.Bulk[peer].Address() }
	bulk, err := udp.Open(bulkSocket, config)
	if err != nil {
		return err
	}
	bulk.SetRing(fast.Ring())
	j.Links, j.Bulk, j.Addresses = append(j.Links, fast), append(j.Bulk, bulk), append(j.Addresses, fast.Address())
	return nil
}
