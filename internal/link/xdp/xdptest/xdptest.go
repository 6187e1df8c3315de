// Package xdptest opens xdp links on the hosts of a lab, all in the test's own process.
package xdptest

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/internal/link"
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

// Job is a lab with a program on each host and a link for each rank.
type Job struct {
	Lab       *lab.Lab
	Hosts     []*xdp.Host
	Links     []*xdp.Link
	Addresses [][]byte // what the links' Directory returns
}

// New places ranks on the hosts in blocks. All is closed when the test ends.
func New(tb testing.TB, config lab.Config, ranksPerHost int) *Job {
	tb.Helper()
	job, mode := &Job{Lab: labtest.New(tb, config)}, bpf.Auto
	if config.Native {
		mode = bpf.Native
	}
	for _, machine := range job.Lab.Hosts {
		require.NoError(tb, machine.Do(func() error {
			host, err := xdp.Attach(machine.Interfaces[0], mode)
			if err != nil {
				return err
			}
			tb.Cleanup(func() { _ = host.Close() })
			job.Hosts = append(job.Hosts, host)
			for i := 0; i < ranksPerHost && err == nil; i++ {
				err = job.addRank(tb, machine, host)
			}
			return err
		}))
	}
	return job
}

func (j *Job) addRank(tb testing.TB, machine *lab.Host, host *xdp.Host) error {
	rank := len(j.Links)
	grant, err := host.Grant(machine.Addrs[0], uint16(FastPort+rank), uint16(BulkPort+rank))
	if err != nil {
		return err
	}
	var received xdp.Grant
	encoded, err := json.Marshal(grant)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(encoded, &received); err != nil {
		return err
	}
	id := link.Identity{Key: Key, Rank: rank, Size: len(j.Lab.Hosts) * host.Queues()}
	l, err := xdp.Open(&received, grant.Files(), id, 0, func(peer int) ([]byte, error) { return j.Addresses[peer], nil })
	if err != nil {
		return err
	}
	tb.Cleanup(func() { require.NoError(tb, l.Close()) })
	j.Links, j.Addresses = append(j.Links, l), append(j.Addresses, l.Address())
	return nil
}
