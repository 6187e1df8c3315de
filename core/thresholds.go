package core

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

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

// ParseOverrides reads a list such as "eager=65536,depth=8,get=none".
func ParseOverrides(list string) (Overrides, error) {
	var o Overrides
	fields := map[string]*int{
		"short": &o.Short, "eager": &o.Eager, "get": &o.Get, "tcp": &o.TCP, "singlecopy": &o.SingleCopy,
		"inplace": &o.InPlace, "bulk": &o.Bulk, "quantum": &o.Quantum, "depth": &o.Depth, "unexpected": &o.Unexpected,
		"draw": &o.TCP, // as released
	}
	for _, item := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, text, _ := strings.Cut(item, "=")
		field := fields[name]
		if field == nil {
			return o, fmt.Errorf("threshold %q: want short, eager, get, tcp, singlecopy, inplace, bulk, quantum, depth or unexpected", name)
		}
		optional := field != &o.Quantum && field != &o.Depth
		value, err := strconv.ParseUint(text, 10, 31)
		switch {
		case optional && (text == "none" || text == "0"):
			*field = None
		case err != nil || value == 0:
			return o, fmt.Errorf("threshold %s: %q is not a whole number from 1 to 2147483647", name, text)
		case field == &o.Eager && value > maxUnsolicited:
			return o, fmt.Errorf("threshold eager: %d is more than %d", value, maxUnsolicited)
		default:
			*field = int(value)
		}
	}
	return o, nil
}

const (
	defaultUnexpected  = 64 << 20
	minEager, maxEager = 32 << 10, 256 << 10
)

// limits are the thresholds of eager sends that are the same for every peer.
type limits struct {
	short         int
	credit        int // each peer's share
	loan          int // what a busy one may get on top; zero in a small job
	eagerOverride int
}

func newLimits(o Overrides, ranks int) limits {
	unexpected := threshold.AtMost(o.Unexpected, defaultUnexpected)
	l := limits{short: threshold.AtMost(o.Short, threshold.Never), credit: unexpected / ranks, eagerOverride: o.Eager}
	if ranks > loanFraction {
		l.loan = unexpected / loanFraction
	}
	return l
}

// returnAbove is the most credit that a rank keeps back from a peer with no loan.
func (l *limits) returnAbove() int { return l.credit / 4 }

// eagerFor returns the longest eager message to a peer.
func (l *limits) eagerFor(wire *transport.Peer, eagerBelow int) int {
	// Rendezvous saves a copy when the receive comes late, and costs a round trip. It starts
	// where that round trip is an eighth of the transfer.
	fast, bulk, _ := wire.Costs()
	size := min(1<<bits.Len(uint(16*int(fast.Latency)*bulk.Bandwidth/1000)), maxEager)
	size = max(min(size, eagerBelow-1), minEager)
	return min(threshold.AtMost(l.eagerOverride, size), maxUnsolicited)
}
