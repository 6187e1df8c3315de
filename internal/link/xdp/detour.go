package xdp

import (
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	// bellLead is how long after its bell a datagram may take to reach the socket.
	bellLead = 50 * time.Microsecond
	// lookInterval bounds the delay of a datagram that rang no bell, as when the program is gone.
	lookInterval = 200 * time.Microsecond
	// tableInterval is how often a polling link reads changes to routes and neighbours.
	tableInterval = 5 * time.Millisecond
)

// detour is the kernel socket on the fast port.
type detour struct {
	nextLook proto.Time
	heard    uint64 // the bell, as last read
	owed     int    // datagrams that have rung and are not yet read
	giveUp   proto.Time

	nextTables proto.Time

	file   *os.File
	fd     int
	buffer []byte
	to     socketAddress
}

func (l *Link) pollKernel(now proto.Time, to link.Receiver) bool {
	d := &l.detour
	if bell := l.bells.Fast.Load(); bell != d.heard {
		d.owed += int(bell - d.heard)
		d.heard, d.giveUp = bell, now.Add(bellLead)
	}
	found := 0
	for ; found < pollBatch; found++ {
		size, errno := receive(d.fd, d.buffer)
		if errno != 0 {
			break
		}
		l.deliver(now, d.buffer[:size], true, to)
	}
	if d.owed -= found; d.owed < 0 || now >= d.giveUp {
		d.owed = 0
	}
	if d.nextLook = now.Add(lookInterval); d.owed > 0 || found == pollBatch {
		d.nextLook = 0
	}
	if now >= d.nextTables {
		d.nextTables = now.Add(tableInterval)
		l.followKernel()
	}
	return found > 0
}

// sendThroughKernel also makes the kernel resolve or verify the next hop.
func (r *route) sendThroughKernel(head, body []byte) {
	l := r.link
	if unix.Sendto(l.detour.fd, join(l.staged, head, body), unix.MSG_DONTWAIT, l.detour.to.set(r.remote())) != nil {
		l.stats.Dropped++
	}
	r.via.direct = r.via.known
}
