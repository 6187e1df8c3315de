package core

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/xmpi-go/xmpi/core/internal/rndv"
	"github.com/xmpi-go/xmpi/core/internal/threshold"
	"github.com/xmpi-go/xmpi/core/internal/transport"
)

// Overrides replace thresholds. A zero field leaves its threshold alone; None turns off the
// protocol that it bounds.
type Overrides struct {
	Short      int // largest message that travels inside its envelope's record
	Eager      int // largest message sent before it is matched
	Get        int // largest rendezvous by get; larger ones go by put
	TCP        int // smallest get that comes on a TCP stream
	SingleCopy int // smallest rendezvous that is read from the sender's memory, within a host
	InPlace    int // smallest run of bytes sent with no staging copy
	Bulk       int // smallest backlog that takes a rail's bulk lane
	Quantum    int // bytes in one CTS
	Depth      int // CTSs that one peer may have outstanding
	Unexpected int // memory for the payloads of unexpected messages that the peers share out; a large job lends half as much again
}

// None is the override for a threshold of zero, or for a protocol that is never used.
const None = threshold.None

// Threshold describes one of the Overrides.
type Threshold struct {
	Name, Description string
	// Of returns its field.
	Of func(*Overrides) *int
	// Optional says that it may be None. Fixed says that all ranks need the same, so Retune ignores it.
	Optional, Fixed bool
	// Most is its largest value.
	Most int
}

// Thresholds lists them all.
var Thresholds = []Threshold{
	{"short", "The longest message, in bytes, that travels in its envelope's record", func(o *Overrides) *int { return &o.Short }, true, false, math.MaxInt32},
	{"eager", "The longest message, in bytes, that is sent before it is matched", func(o *Overrides) *int { return &o.Eager }, true, false, maxUnsolicited},
	{"get", "The longest rendezvous, in bytes, that goes by get and not by put", func(o *Overrides) *int { return &o.Get }, true, false, math.MaxInt32},
	{"tcp", "The shortest rendezvous, in bytes, that takes a TCP stream", func(o *Overrides) *int { return &o.TCP }, true, false, math.MaxInt32},
	{"singlecopy", "The shortest rendezvous, in bytes, that is read from its sender's memory within a host", func(o *Overrides) *int { return &o.SingleCopy }, true, false, math.MaxInt32},
	{"inplace", "The shortest run of bytes that is sent with no staging copy", func(o *Overrides) *int { return &o.InPlace }, true, false, math.MaxInt32},
	{"bulk", "The smallest backlog, in bytes, that leaves as an offloaded batch", func(o *Overrides) *int { return &o.Bulk }, true, false, math.MaxInt32},
	{"quantum", "The bytes that one CTS asks for", func(o *Overrides) *int { return &o.Quantum }, false, false, math.MaxInt32},
	{"depth", "The CTSs that may be outstanding to one peer", func(o *Overrides) *int { return &o.Depth }, false, false, math.MaxInt32},
	{"unexpected", "The bytes for messages that no receive has matched", func(o *Overrides) *int { return &o.Unexpected }, true, true, math.MaxInt32},
}

// Set overrides the threshold, with zero for None.
func (t *Threshold) Set(o *Overrides, value int) error {
	switch {
	case value == 0 && t.Optional:
		value = None
	case value <= 0:
		return t.notANumber(strconv.Itoa(value))
	case value > t.Most:
		return fmt.Errorf("threshold %s: %d is more than %d", t.Name, value, t.Most)
	}
	*t.Of(o) = value
	return nil
}

func (t *Threshold) notANumber(text string) error {
	return fmt.Errorf("threshold %s: %q is not a whole number from 1 to %d", t.Name, text, t.Most)
}

// ParseOverrides reads a list such as "eager=65536,depth=8,get=none".
func ParseOverrides(list string) (Overrides, error) {
	var o Overrides
	for _, item := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, text, _ := strings.Cut(item, "=")
		if name == "draw" { // as released
			name = "tcp"
		}
		i := slices.IndexFunc(Thresholds, func(t Threshold) bool { return t.Name == name })
		if i < 0 {
			return o, fmt.Errorf("threshold %q: want short, eager, get, tcp, singlecopy, inplace, bulk, quantum, depth or unexpected", name)
		}
		t := &Thresholds[i]
		value, err := strconv.ParseUint(text, 10, 31)
		if err != nil && (text != "none" || !t.Optional) {
			return o, t.notANumber(text)
		}
		if err := t.Set(&o, int(value)); err != nil {
			return o, err
		}
	}
	return o, nil
}

// Retune replaces an engine's overrides, but for those that are Fixed. Messages under way finish by
// the protocol that they have. The caller holds the lock.
func Retune(e *Engine, o Overrides) {
	e.limits.short, e.limits.eagerOverride = threshold.AtMost(o.Short, threshold.Never), o.Eager
	e.transport.Retune(o.InPlace, o.Bulk)
	e.rndv.Retune(rndv.Config{Get: o.Get, TCP: o.TCP, SingleCopy: o.SingleCopy, Quantum: o.Quantum, Depth: o.Depth})
	for p := range e.peers.All() {
		p.eagerUpTo = e.limits.eagerFor(p.wire, e.rndv.Thresholds(p.wire).EagerBelow)
		if p.rndv != nil {
			p.rndv.Retune()
		}
	}
}

const (
	defaultUnexpected  = 64 << 20
	minEager, maxEager = 32 << 10, 256 << 10
)

// limits are the thresholds of eager sends that are the same for every peer.
type limits struct {
	short         int
	unexpected    int
	credit        int // each peer's share
	loan          int // what a busy one may get on top; zero in a small job
	eagerOverride int
}

func newLimits(o Overrides, ranks int) limits {
	unexpected := threshold.AtMost(o.Unexpected, defaultUnexpected)
	l := limits{unexpected: unexpected, short: threshold.AtMost(o.Short, threshold.Never), credit: unexpected / ranks, eagerOverride: o.Eager}
	if ranks > loanFraction {
		l.loan = unexpected / loanFraction
	}
	return l
}

// returnAbove is the most credit that a rank keeps back from a peer with no loan.
func returnAbove(share int) int { return share / 4 }

// eagerFor returns the longest eager message to a peer.
func (l *limits) eagerFor(wire *transport.Peer, eagerBelow int) int {
	// Rendezvous saves a copy when the receive comes late, and costs a round trip. It starts
	// where that round trip is an eighth of the transfer.
	fast, bulk, _ := wire.Costs()
	size := min(1<<bits.Len(uint(16*int(fast.Latency)*bulk.Bandwidth/1000)), maxEager)
	size = max(min(size, eagerBelow-1), minEager)
	return min(threshold.AtMost(l.eagerOverride, size), maxUnsolicited)
}
