package launch

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/xmpi-go/xmpi/internal/launch/hostfile"
)

var errOneHost = errors.New("--link shm needs all ranks on one host")

// layout says where the ranks of a job run.
type layout struct {
	hosts  []hostfile.Host // those that have a rank
	hostOf []int           // by rank
	given  []hostfile.Host // all that the job may use unasked, with the slots of --ppn
	// allocated holds the nodes of the Slurm allocation, if the job is in one.
	allocated []hostfile.Host
}

func (o *Options) layout() (l layout, err error) {
	entries := slices.Clone(o.Hosts)
	if nodes := os.Getenv("SLURM_JOB_NODELIST"); nodes != "" && o.Lab.Hosts == 0 {
		l.allocated, err = hostfile.ParseSlurm(nodes, os.Getenv("SLURM_TASKS_PER_NODE"))
		if err != nil {
			return l, err
		}
	}
	here, err := os.Hostname()
	if err != nil {
		return l, err
	}
	for i, entry := range entries {
		if entry.User == "" && isThisMachine(entry.Name, here) {
			entries[i].Name = here
		}
	}
	switch {
	case o.Lab.Hosts > 0:
		for i := range o.Lab.Hosts {
			entries = append(entries, hostfile.Host{Name: fmt.Sprint("host", i), Slots: 1})
		}
	case len(entries) == 0 && l.allocated != nil:
		entries = l.allocated
	case len(entries) == 0:
		entries = []hostfile.Host{{Name: here, Slots: 1}}
	}
	l.hosts, err = hostfile.Merge(entries)
	if err != nil {
		return l, err
	}
	l.given = slices.Clone(l.hosts)
	for i := range l.given {
		if o.PerHost > 0 {
			l.given[i].Slots, l.given[i].Stated = o.PerHost, true
		}
	}
	if o.Spawn != nil {
		l.hosts = nil
		err = l.placeSpawn(o, o.Spawn.Commands, nil, -1)
		return l, err
	}
	l.hostOf, err = o.place(l.hosts)
	if err != nil {
		return l, err
	}
	l.hosts = slices.Clip(l.hosts[:slices.Max(l.hostOf)+1])
	return l, nil
}

func isThisMachine(name, here string) bool {
	short, _, _ := strings.Cut(here, ".")
	if address, err := netip.ParseAddr(name); err == nil {
		own, _ := net.InterfaceAddrs() // At worst, ssh reaches this machine too.
		return address.IsLoopback() || slices.ContainsFunc(own, func(a net.Addr) bool { return strings.HasPrefix(a.String(), address.String()+"/") })
	}
	return strings.EqualFold(name, "localhost") || strings.EqualFold(name, here) || strings.EqualFold(name, short)
}

// place returns the host of each rank. The hosts that get none are the last ones.
func (o *Options) place(hosts []hostfile.Host) ([]int, error) {
	slots, total, limited := make([]int, len(hosts)), 0, o.PerHost > 0
	for i, host := range hosts {
		slots[i] = host.Slots
		if o.PerHost > 0 {
			slots[i] = o.PerHost
		}
		total, limited = total+slots[i], limited || host.Stated
	}
	size := 0
	for _, program := range o.Programs {
		size += program.Ranks
	}
	if size == 0 {
		size = total
	}
	switch {
	case size > MaxRanks:
		return nil, fmt.Errorf("%d ranks are over the limit of %d", size, MaxRanks)
	case size > total && limited && !o.Oversubscribe:
		return nil, fmt.Errorf("%d ranks need more than the %d slots of the hosts; --oversubscribe allows that", size, total)
	}

	// Whole rounds of every slot, and then the rest: in order if they are all there is, else evenly.
	counts, rounds := make([]int, len(hosts)), size/total
	for i := range counts {
		counts[i] = slots[i] * rounds
	}
	for _, host := range assign(slots, size%total, o.ByHost || rounds > 0) {
		counts[host]++
	}
	return assign(counts, size, o.ByHost), nil
}

// assign returns the hosts of the first n places, of which each host has counts[host].
func assign(counts []int, n int, roundRobin bool) []int {
	left, queue := slices.Clone(counts), []int(nil)
	for host, count := range counts {
		if count > 0 {
			queue = append(queue, host)
		}
	}
	hosts := make([]int, n)
	for i := range hosts {
		host := queue[0]
		hosts[i] = host
		left[host]--
		if left[host] == 0 {
			queue = queue[1:]
		} else if roundRobin {
			queue = append(queue[1:], host)
		}
	}
	return hosts
}
