// Package doctor says what a job gets from each host and from the network between them, what
// stands in the way, and how to fix it. It changes no setting.
//
// The check is a job with one rank on each host, started as xmpi-run starts one. The ranks first try
// every path, carrying on where a job would fail. If those allow it, they then go through Init's own
// start-up and self-test. Each prints its Host, to which Run adds what the start-up has told the launcher.
package doctor

import (
	"net/netip"
	"slices"

	"github.com/kballard/go-shellquote"
)

// Report is what --json prints. docs/doctor.md describes the fields.
type Report struct {
	Hosts []Host
}

// Host is what one host reports of itself.
type Host struct {
	Name, Kernel string
	Cores, UID   int
	Privilege    string // how a job would gain it; empty if it would not
	Interfaces   []Interface
	Paths        []Path
	Findings     []Finding
	Advice       []Finding // what could be better, though nothing is wrong
}

// Interface is what the start-up got from one interface.
type Interface struct {
	Name, Driver string
	Addresses    []netip.Addr
	Speed        int // Mbit/s, or zero if the driver does not say
	MTU, Queues  int
	Link         string // "xdp", "udp", or empty if the start-up opened none here
	Mode         string // "ring", or that of the XDP program
	ZeroCopy     bool   // AF_XDP is bound in that mode
	// Rail says that a job on these hosts would choose this interface.
	Rail bool
	// Tested says that the self-test's frames went by it to another host and back.
	Tested bool
}

// Path is the route from an interface to one address of another host.
type Path struct {
	Interface, Host string
	Rank            int // the place of Host in the Report: two hosts may have one name
	Address         netip.Addr
	Reachable       bool
	MTU             int     // the largest IP packet that was answered
	RoundTrip       float64 // microseconds, between kernel UDP sockets
}

// Finding is something that stands in the way.
type Finding struct {
	// Fatal says that a job across hosts would fail. Otherwise it would only be slower.
	Fatal     bool
	Interface string // empty if it concerns the whole host
	Problem   string
	Command   string // fixes it, run as root on that host; empty if there is none
}

// Fatal reports whether a job across the hosts would fail.
func (r Report) Fatal() bool {
	return slices.ContainsFunc(r.Hosts, Host.fatal)
}

func (h Host) fatal() bool {
	return slices.ContainsFunc(h.Findings, func(f Finding) bool { return f.Fatal })
}

// untested reports whether the self-test has yet to cross the wire from this host.
func (h Host) untested() bool {
	return !slices.ContainsFunc(h.Interfaces, func(i Interface) bool { return i.Tested })
}

// finding takes the command word by word: an interface's name may hold almost any character.
func finding(iface, problem string, command ...string) Finding {
	return Finding{Interface: iface, Problem: problem, Command: shellquote.Join(command...)}
}

// find leaves out what it has already: a bond's ports may lie under several rails.
func (h *Host) find(findings ...Finding) {
	for _, f := range findings {
		if !slices.Contains(h.Findings, f) {
			h.Findings = append(h.Findings, f)
		}
	}
}

// interfaceNamed returns nil if the report has none.
func (h *Host) interfaceNamed(name string) *Interface {
	if i := slices.IndexFunc(h.Interfaces, func(i Interface) bool { return i.Name == name }); i >= 0 {
		return &h.Interfaces[i]
	}
	return nil
}
