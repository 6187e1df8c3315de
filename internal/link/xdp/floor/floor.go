// Package floor measures what the kernel alone takes for a round trip: prebuilt frames that leave by
// AF_XDP and arrive by the ring or by AF_XDP, with no protocol.
package floor

import (
	"errors"
	"fmt"
	"time"

	"github.com/xmpi-go/xmpi/internal/link/xdp"
	"github.com/xmpi-go/xmpi/xsk"
)

// ErrTimeout means that a frame did not come. Nothing is sent twice, and a frame that misses the
// peer's queue is not seen.
var ErrTimeout = errors.New("no frame from the peer: the floor needs a network that loses none")

// A payload's first byte tells its kind. Neither is a version of the wire format.
const (
	hello = 0xf0
	ping  = 0xf1
)

const (
	helloInterval = time.Millisecond
	spinsPerClock = 1 << 12 // far more than a round trip takes, so that one reads no clock
	frameAt       = 64      // in its chunk: the socket takes back a chunk sent from its first byte
)

// patience bounds the wait for each frame.
var patience = 5 * time.Second

// PingPong runs round trips of size bytes with a peer that calls it too, and returns their total
// time. Exactly one of the two leads. Nothing else may use the link meanwhile, and any other
// frame that arrives is dropped. Where AF_XDP receives on several queues, the two
// must have made a few round trips through the link before, so that it has found their queues.
func PingPong(link *xdp.Link, peer int, leads bool, size, rounds int) (time.Duration, error) {
	p := player{link: link, socket: link.Socket()}
	if p.socket == nil || !p.socket.Reserve(2, 0) {
		return 0, errors.New("there is no AF_XDP socket with a free chunk")
	}
	link.Ring().Open()
	p.hello.chunk, p.ping.chunk = p.socket.Chunk(), p.socket.Chunk()
	defer p.socket.Discard(p.hello.chunk)
	defer p.socket.Discard(p.ping.chunk)
	if err := errors.Join(p.prepare(&p.hello, peer, hello, 1), p.prepare(&p.ping, peer, ping, max(size, 1))); err != nil {
		return 0, err
	}
	if leads {
		return p.lead(rounds)
	}
	return p.follow(rounds)
}

type player struct {
	link        *xdp.Link
	socket      *xsk.Socket
	hello, ping frame
}

type frame struct {
	chunk xsk.Addr
	size  int
}

func (p *player) prepare(f *frame, peer int, kind byte, size int) error {
	room := p.socket.Config().ChunkSize - xsk.Headroom
	if size > room {
		return fmt.Errorf("%d bytes do not fit in one AF_XDP chunk", size)
	}
	payload := make([]byte, size)
	payload[0] = kind
	packet, err := p.link.Packet(peer, payload, time.Now().Add(patience))
	if len(packet) > room {
		return fmt.Errorf("%d bytes and their headers do not fit in one AF_XDP chunk", size)
	}
	f.size = copy(p.socket.Bytes(f.chunk+frameAt, room), packet)
	return err
}

// lead repeats its greeting, because the peer's engine drops those that come too early.
func (p *player) lead(rounds int) (time.Duration, error) {
	for deadline := time.Now().Add(patience); ; {
		if p.send(p.hello); p.await(helloInterval) == hello {
			break
		}
		if time.Now().After(deadline) {
			return 0, ErrTimeout
		}
	}
	start := time.Now()
	for range rounds {
		p.send(p.ping)
		kind := p.await(patience)
		for kind == hello {
			kind = p.await(patience)
		}
		if kind != ping {
			return 0, ErrTimeout
		}
	}
	return time.Since(start), nil
}

func (p *player) follow(rounds int) (time.Duration, error) {
	var start time.Time
	for start.IsZero() || rounds > 0 {
		switch p.await(patience) {
		case hello:
			p.send(p.hello)
			start = time.Now()
		case ping:
			p.send(p.ping)
			rounds--
		default:
			return 0, ErrTimeout
		}
	}
	return time.Since(start), nil
}

// send leaves a full ring to show as a timeout.
func (p *player) send(f frame) {
	if p.socket.Reserve(0, 1) {
		p.socket.Queue(f.chunk+frameAt, f.size, false)
		p.socket.Flush()
	}
}

// await returns the kind of the next frame of ours, or zero if none comes in time.
func (p *player) await(limit time.Duration) byte {
	var deadline time.Time
	for spins := 1; ; spins++ {
		var kind [1]byte
		if p.link.Receive(kind[:]) > 0 && (kind[0] == hello || kind[0] == ping) {
			return kind[0]
		}
		if spins%spinsPerClock != 0 {
			continue
		}
		if now := time.Now(); deadline.IsZero() {
			deadline = now.Add(limit)
		} else if now.After(deadline) {
			return 0
		}
	}
}
