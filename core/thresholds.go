package core

import (
	"cmp"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// Overrides replace thresholds. A zero field leaves its threshold alone; None turns off the
// protocol that it bounds.
type Overrides struct {
	Short      int // largest message that travels inside its envelope's record
	Eager      int // largest message sent before it is matched
	Get        int // largest rendezvous that the receiver reads; larger ones the sender puts
	Draw       int // smallest read that comes by conduit
	InPlace    int // smallest run of bytes sent with no staging copy
	Bulk       int // smallest backlog that takes a rail's bulk lane
	Quantum    int // bytes in one grant
	Depth      int // grants that one peer may have outstanding
	Unexpected int // memory for the payloads of unexpected messages, from all peers together
}

// None is the override for a threshold of zero, or for a protocol that is never used.
const None = -1

// ParseOverrides reads a list such as "eager=65536,depth=8,get=none".
func ParseOverrides(list string) (Overrides, error) {
	var o Overrides
	fields := map[string]*int{
		"short": &o.Short, "eager": &o.Eager, "get": &o.Get, "draw": &o.Draw, "inplace": &o.InPlace, "bulk": &o.Bulk,
		"quantum": &o.Quantum, "depth": &o.Depth, "unexpected": &o.Unexpected,
	}
	for _, item := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, text, _ := strings.Cut(item, "=")
		field := fields[name]
		if field == nil {
			return o, fmt.Errorf("threshold %q: want short, eager, get, draw, inplace, bulk, quantum, depth or unexpected", name)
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
	never = 1<<63 - 1

	defaultUnexpected = 64 << 20
	// outboxSize bounds an outbox frame where the link's frames are larger: the outbox costs a copy
	// that a longer message does not repay.
	outboxSize = 2048

	minEager, maxEager = 32 << 10, 256 << 10
	// minDraw is the least that a conduit moves sooner than trains do, in a stream.
	minDraw = 64 << 10
)

// atMost and atLeast apply an override to an upper and to a lower bound.
func atMost(override, suggested int) int { return max(cmp.Or(override, suggested), 0) }

func atLeast(override, suggested int) int {
	if bound := cmp.Or(override, suggested); bound > 0 {
		return bound
	}
	return never
}

// thresholds choose the protocol for a message to one peer.
type thresholds struct {
	short, eager, get, draw int
	eagerInBurst            int // a rendezvous costs a burst no round trip
	fullTrain               int // the backlog that a burst does not wait to add to
}

func (e *Engine) thresholdsFor(p *peer) thresholds {
	// Rendezvous saves a copy when the receive comes late, and costs a round trip. It starts
	// where that round trip is an eighth of the transfer.
	latency, bandwidth := p.lanes[0].port.Costs.Latency, p.rails[0].bulk.port.Costs.Bandwidth
	eager := 1 << bits.Len(uint(16*int(latency)*bandwidth/1000))
	fits := p.outboxFrame - p.headroom - proto.MessageSize
	fullTrain := link.MaxTrainBytes
	if p.reliable() { // its trains are cheap, and the receiver should not wait for one
		fullTrain = p.lanes[0].limits.TrainBytes / 2
	}
	// Reading needs nothing of the sender but an answer, and suits what one request covers.
	get, draw := e.pulls.quantum, never
	eager = min(max(eager, minEager), maxEager)
	eagerInBurst := eager
	if p.plumbing != nil { // a conduit saves two copies, which repays the round trip sooner
		eager, eagerInBurst = max(eager/2, minEager), min(eager, minDraw-1)
		get, draw = never, atLeast(e.overrides.Draw, minDraw)
	}
	return thresholds{
		fullTrain:    fullTrain,
		short:        min(atMost(e.overrides.Short, fits), fits),
		eager:        min(atMost(e.overrides.Eager, eager), maxUnsolicited),
		eagerInBurst: min(atMost(e.overrides.Eager, eagerInBurst), maxUnsolicited),
		get:          atMost(e.overrides.Get, get),
		draw:         draw,
	}
}

// crossover returns the least size that the bulk lane moves sooner than the quick one, or zero.
func crossover(quick, bulk *lane) int {
	payload := quick.frame - proto.HeaderSize
	for size := 1; size <= link.MaxTrainBytes; size += payload {
		if bulk.cost(size) < quick.port.Costs.Of(size, payload) {
			return size
		}
	}
	return 0
}
