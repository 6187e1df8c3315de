package udp

import (
	"sync/atomic"
	"time"

	"github.com/xmpi-go/xmpi/proto"
)

const (
	// linger is how long a datagram may take from the XDP program to the socket.
	linger = 25 * time.Microsecond
	// safetyNet is the longest time between reads. Loopback traffic rings no bell, and neither
	// does a program that was detached.
	safetyNet = 100 * time.Microsecond
	// distrust is how long every Poll reads after a datagram that no ring announced.
	distrust = time.Millisecond
)

// bell decides when the socket is worth a syscall, by matching rings with datagrams. Rings can be
// left over, since the kernel merges and drops datagrams after the program has seen them.
type bell struct {
	rings    *atomic.Uint64 // nil: always read
	answered uint64         // rings matched with a datagram or given up on
	nextRead proto.Time     // when to read even without a ring

	awaited     uint64     // the count of rings that giveUp applies to
	giveUp      proto.Time // when those rings are taken to be left over
	trustedFrom proto.Time
}

// due reports whether to read the socket.
func (b *bell) due(now proto.Time) bool {
	return now >= b.nextRead || b.rings.Load() != b.answered
}

// drain makes reads due until one finds nothing.
func (b *bell) drain() { b.nextRead = 0 }

func (b *bell) foundDatagram(now proto.Time) {
	switch {
	case b.rings == nil:
	case b.rings.Load() != b.answered:
		b.answered++
	default:
		b.trustedFrom = now.Add(distrust)
		b.drain()
	}
}

func (b *bell) foundNothing(now proto.Time) {
	if b.rings == nil {
		return
	}
	if rings := b.rings.Load(); rings != b.awaited {
		b.awaited, b.giveUp = rings, now.Add(linger)
	} else if now >= b.giveUp {
		b.answered = rings
	}
	if now >= b.trustedFrom {
		b.nextRead = now.Add(safetyNet)
	}
}
