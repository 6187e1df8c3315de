package bootstrap

import (
	"errors"
	"net/netip"
	"sync"

	"github.com/xmpi-go/xmpi/internal/bootstrap/port"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/names"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/ports"
)

// openPorts are those that the program has opened.
type openPorts struct{ byName sync.Map }

var errNotOpen = errors.New("this process has no open port of that name")

// listen opens a port, which other machines reach only if they are to, and only as the job's options allow.
func (w *Worlds) listen(otherMachines bool) (_ *port.Listener, err error) {
	if err := w.describe(); err != nil {
		return nil, err
	}
	var addresses []netip.Addr
	if otherMachines && w.options.Link != agent.LinkSHM {
		if addresses, err = netprobe.Addresses(w.options.Interfaces); err != nil {
			return nil, err
		}
	}
	var within ports.Range
	if err := within.UnmarshalText([]byte(w.options.Ports)); err != nil {
		return nil, err
	}
	return port.Listen(addresses, within)
}

// OpenPort returns the name of a new port.
func (w *Worlds) OpenPort() (string, error) {
	listener, err := w.listen(true)
	if err != nil {
		return "", err
	}
	w.ports.byName.Store(listener.Name(), listener)
	return listener.Name(), nil
}

// Port returns one that OpenPort has opened.
func (w *Worlds) Port(name string) (*port.Listener, error) {
	if listener, ok := w.ports.byName.Load(name); ok {
		return listener.(*port.Listener), nil
	}
	return nil, errNotOpen
}

// ClosePort undoes OpenPort.
func (w *Worlds) ClosePort(name string) error { return w.ports.close(name) }

func (p *openPorts) close(name any) error {
	listener, ok := p.byName.LoadAndDelete(name)
	if !ok {
		return errNotOpen
	}
	listener.(*port.Listener).Close()
	return nil
}

func (p *openPorts) closeAll() {
	for name := range p.byName.Range {
		_ = p.close(name) // Another goroutine was first.
	}
}

// Names carries out a request about the job's published names.
func (w *Worlds) Names(request names.Request) (names.Reply, error) {
	if w.job.agent == nil {
		return w.names.Do(request), nil
	}
	return agent.Names.Call(w.job.agent, request)
}
