package xdp

import (
	"errors"
	"fmt"

	"github.com/xmpi-go/xmpi/internal/link/selftest"
	"github.com/xmpi-go/xmpi/xsk"
)

const noQueue = -1

// Bind keeps the best of the grant's AF_XDP sockets that finds a queue and passes the self-test, and closes
// the rest. It returns a line for each that failed the test. It fails only if the grant requires AF_XDP.
//
// With no echo to test against, it takes copy mode on trust, and zero-copy never: that could lose the
// host's other traffic too.
func (l *Link) Bind(echo *selftest.Echo) (failures []string, err error) {
	err = ErrNoQueue
	patience := queuePatience
	if l.grant.Required {
		patience = requiredPatience
	}
	echoed, known := l.ring.Redirection().MissedQueue()
	if !known || echo == nil {
		echoed = noQueue
	}
	for i, socket := range l.unbound {
		queues, wait := l.grant.queuesFor(socket.Config(), echoed), patience
		if len(queues) == 0 {
			continue
		}
		if socket.Config().ZeroCopy {
			wait = zeroCopyPatience
		}
		var queue int
		queue, err = bindFree(socket, l.grant.Index, queues, wait)
		if err != nil {
			continue
		}
		l.unbound[i] = nil
		err = l.useSocket(socket, l.grant.Sockets[i].Key, queue)
		if err == nil && echo != nil {
			err = l.testSocket(echo)
		}
		if err == nil {
			break
		}
		failures, patience = append(failures, err.Error()), requiredPatience // for the queue that is freed now
		if err := l.dropSocket(); err != nil {
			return nil, err
		}
	}
	if err != nil && l.grant.Required {
		return nil, fmt.Errorf("--link xdp: no AF_XDP on %s: %w", l.grant.Interface, err)
	}
	return failures, l.CloseUnbound()
}

// queuesFor lists the queues for a socket, best first. The best is the one that the self-test's frames
// came by: only there can it show that the socket receives, which zero-copy has to. If every rank's come
// by the same, that is left to the first, which leads its host in collectives.
func (g *Grant) queuesFor(socket xsk.Config, echoed int) (queues []int) {
	if echoed != noQueue && echoed < g.Queues && (g.Steerable || g.FirstQueue == 0) {
		queues = append(queues, echoed)
	}
	if socket.ZeroCopy {
		return queues
	}
	for i := range g.Queues {
		queues = append(queues, (max(echoed, 0)+g.FirstQueue+i)%g.Queues)
	}
	return queues
}

// useSocket takes over a bound socket, even if it fails.
func (l *Link) useSocket(socket *xsk.Socket, key uint32, queue int) (err error) {
	l.socket, l.chunkSize, l.receives = socket, socket.Config().ChunkSize, l.grant.Mode != ""
	if !socket.MultiBuffer() {
		l.kernel.SetMTU(min(l.config.MTU, l.chunkSize-xsk.Headroom-ethernetSize))
	}
	if l.receives {
		room := l.chunkSize - xsk.Headroom
		l.gathered, l.chunksPerFrame = make([]byte, 0, len(l.staged)), (len(l.staged)+room-1)/room
		l.allowRedirects()
		l.ring.Redirection().Start(key, queue)
	}
	l.hops, err = watchNextHops(l.grant.Index, l.kernel.Local().Addr().WithZone(""))
	return err
}

// dropSocket undoes useSocket, before the link has a route.
func (l *Link) dropSocket() (err error) {
	if l.socket == nil {
		return nil
	}
	l.ring.Redirection().Stop()
	l.kernel.SetMTU(l.config.MTU)
	if l.hops != nil {
		err = l.hops.close()
	}
	err = errors.Join(err, l.socket.Close())
	l.socket, l.hops, l.receives = nil, nil, false
	return err
}

// CloseUnbound takes the place of Bind for a link that is to have no AF_XDP socket.
func (l *Link) CloseUnbound() (err error) {
	for _, socket := range l.unbound {
		if socket != nil {
			err = errors.Join(err, socket.Close())
		}
	}
	l.unbound = nil
	return err
}

func modeOf(socket *xsk.Socket) string {
	if socket.Config().ZeroCopy {
		return "zero-copy"
	}
	return "copy"
}
