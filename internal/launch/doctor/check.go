package doctor

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/bootstrap"
	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/cpu"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/ports"
)

// checker is one host's rank.
type checker struct {
	rankReport
	options agent.Options
	ports   ports.Range

	size     int
	pmi      *pmi.Client
	prober   *netprobe.Prober // nil on a host with no usable address
	occupied []string         // the interfaces that had an XDP program before the start-up
}

// Check is the whole life of a rank, given the argument after Role.
func Check(optionsJSON string) error {
	c, err := newChecker(optionsJSON)
	if err != nil {
		return err
	}
	if err := c.survey(); err != nil {
		return err
	}
	// A start-up that fails ends every rank, so each has printed what it knows before any begins.
	if err := c.print(); err != nil {
		return err
	}
	fatal, err := exchange(c, "fatal", c.fatal())
	if err := errors.Join(err, c.pmi.Finalize()); err != nil || slices.Contains(fatal, true) {
		return err
	}
	job, err := bootstrap.JoinOnRails()
	if err != nil {
		return nil //nolint:nilerr // The launcher has been told, and Run makes it a fault.
	}
	c.checkRails(job.Rails)
	return errors.Join(c.print(), job.Leave(nil, nil))
}

func (c *checker) print() error { return json.NewEncoder(os.Stdout).Encode(c.rankReport) }

// survey finds what it can without a job's links, and leaves every port free for them.
func (c *checker) survey() (err error) {
	var system unix.Utsname
	if err := unix.Uname(&system); err != nil {
		return err
	}
	c.Name, c.Kernel = unix.ByteSliceToString(system.Nodename[:]), unix.ByteSliceToString(system.Release[:])
	c.Cores, c.UID = cpu.Usable(runtime.NumCPU()), os.Getuid()
	if c.options.Link != agent.LinkUDP {
		c.checkPrivilege()
	}

	info := netprobe.HostInfo{Name: c.Name}
	c.prober, err = netprobe.Listen(c.Name, c.options.Interfaces, c.ports)
	if err != nil {
		c.find(Finding{Fatal: true, Problem: err.Error()})
	} else {
		defer c.prober.Close()
		c.prober.ListenTCP(c.options.Ports != "")
		info = c.prober.Info
	}
	if err := c.checkInterfaces(info); err != nil || c.size == 1 {
		return err
	}
	return c.checkNetwork(info)
}

func newChecker(optionsJSON string) (*checker, error) {
	c := &checker{}
	c.Host = Host{Interfaces: []Interface{}, Paths: []Path{}, Findings: []Finding{}, Advice: []Finding{}}
	var fd int
	var err error
	for name, target := range map[string]*int{pmi.EnvFD: &fd, pmi.EnvRank: &c.Rank, pmi.EnvSize: &c.size} {
		*target, err = strconv.Atoi(os.Getenv(name))
		if err != nil {
			return nil, fmt.Errorf("%s gives itself %s; %s: %w", Command, Role, name, err)
		}
	}
	if err := errors.Join(json.Unmarshal([]byte(optionsJSON), &c.options), c.ports.UnmarshalText([]byte(c.options.Ports))); err != nil {
		return nil, err
	}
	c.pmi, err = pmi.Dial(os.NewFile(uintptr(fd), pmi.EnvFD))
	return c, err
}

// exchange returns every host's value, by rank.
func exchange[T any](c *checker, name string, mine T) ([]T, error) {
	if err := errors.Join(c.pmi.Put(fmt.Sprint(name, c.Rank), mine), c.pmi.Barrier()); err != nil {
		return nil, err
	}
	all := make([]T, c.size)
	for rank := range all {
		if err := c.pmi.Get(fmt.Sprint(name, rank), &all[rank]); err != nil {
			return nil, err
		}
	}
	return all, nil
}
