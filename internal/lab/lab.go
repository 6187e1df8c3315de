// Package lab builds a throw-away network of hosts on one machine.
//
// A host is a network namespace and a host name. A switch joins the hosts. It
// spreads frames over receive queues as a NIC does, and can lose, duplicate,
// corrupt, slow and cut them. The namespaces have no names: only descriptors, threads and the
// processes started in them hold them, so they cannot outlive their users.
package lab

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/host/proc"
)

// ErrPrivilege means that this process may not build a lab.
var ErrPrivilege = errors.New("the lab needs privilege")

// Lab is a set of hosts with a route to each other and to nothing else. Its
// methods are safe for concurrent use.
type Lab struct {
	Hosts []*Host

	config Config
	sw     *netSwitch
}

// New builds a lab. Every interface carries traffic by the time it returns.
func New(config Config) (*Lab, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	l := &Lab{config: config}
	if err := l.build(); err != nil {
		if errors.Is(err, unix.EPERM) {
			err = explainRefusal()
		}
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func explainRefusal() error {
	switch missing := (proc.Capabilities{proc.SysAdmin, proc.NetAdmin}).MissingFrom(0); {
	case os.Geteuid() != 0:
		return fmt.Errorf("%w: run with sudo", ErrPrivilege)
	case missing != nil:
		return fmt.Errorf("%w, and %s", ErrPrivilege, proc.RootLacks(missing))
	}
	return fmt.Errorf("%w that root is refused here, as in a user namespace or under a seccomp filter: use a privileged container or the host", ErrPrivilege)
}

func (l *Lab) build() error {
	for number := range l.config.Hosts {
		host, err := newHost(number, l.config)
		if err != nil {
			return err
		}
		l.Hosts = append(l.Hosts, host)
	}
	sw, err := newSwitch(l.config, l.Hosts)
	if err != nil {
		return err
	}
	l.sw = sw
	for _, host := range l.Hosts {
		if err := host.Do(func() error { return host.configure(l.config) }); err != nil {
			return fmt.Errorf("configure %s: %w", host.Name, err)
		}
	}
	for _, host := range l.Hosts {
		if err := host.Do(host.awaitReady); err != nil {
			return fmt.Errorf("bring up %s: %w", host.Name, err)
		}
	}
	return l.sw.ns.do(l.sw.awaitReady)
}

// AtSwitch is Host.Do for the switch, where a packet socket sees all that the
// hosts send, through AF_XDP too.
func (l *Lab) AtSwitch(f func() error) error { return l.sw.ns.do(f) }

// Close kills the processes that Start began and lets go of the lab. It does
// not wait: the kernel takes each host apart once its last socket is closed.
func (l *Lab) Close() error {
	var errs []error
	for _, host := range l.Hosts {
		errs = append(errs, host.ns.close())
	}
	if l.sw != nil {
		errs = append(errs, l.sw.close())
	}
	return errors.Join(errs...)
}
