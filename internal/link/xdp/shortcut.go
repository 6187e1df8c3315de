package xdp

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cilium/ebpf"
	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"github.com/vishvananda/netns"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
)

// The kernel announces no change of an XDP link, so the lookout asks: often at first, when the
// job's other hosts are starting too, and then rarely.
const firstLook, rarestLook = 2 * time.Millisecond, time.Second

// lookout holds a bpf.Shortcut for as long as the other end of a veth offers one. Without the
// privilege or the kernel for it, it ends: datagrams are then copied, and nothing else changes.
type lookout struct {
	taken atomic.Bool
	stop  func() // returns when the shortcut is closed
}

// startLookout must run in the interface's namespace.
func startLookout(steering *bpf.Steering, ifindex int) *lookout {
	namespace, err := netns.Get()
	if err != nil {
		return nil
	}
	stop, done := make(chan struct{}), make(chan struct{})
	l := &lookout{stop: sync.OnceFunc(func() { close(stop); <-done })}
	go func() {
		defer close(done)
		runtime.LockOSThread() // the thread ends with the goroutine
		if errors.Join(netns.Set(namespace), namespace.Close()) == nil {
			l.watch(steering, ifindex, stop)
		}
	}()
	return l
}

func (l *lookout) watch(steering *bpf.Steering, ifindex int, stop <-chan struct{}) {
	wait := firstLook
	pause := func() bool {
		wait = min(wait+wait/4, rarestLook)
		select {
		case <-stop:
			return false
		case <-time.After(wait):
			return true
		}
	}
	for watching := true; watching; watching = watching && pause() {
		other := programAtOtherEnd(ifindex)
		if other == 0 {
			continue
		}
		shortcut, err := steering.TakeShortcut(ifindex, other)
		if errors.Is(err, bpf.ErrNoShortcut) || errors.Is(err, unix.ENOENT) {
			continue
		} else if err != nil {
			return
		}
		l.taken.Store(true)
		for watching && programAtOtherEnd(ifindex) == other && !shortcut.Abandoned() {
			watching = pause()
		}
		_ = shortcut.Close()
		l.taken.Store(false)
		wait = firstLook
	}
}

// programAtOtherEnd returns the generic XDP program on a veth's peer, or zero.
func programAtOtherEnd(ifindex int) ebpf.ProgramID {
	here, err := netlink.LinkByIndex(ifindex)
	if err != nil {
		return 0
	}
	request, peer := nl.NewNetlinkRequest(unix.RTM_GETLINK, unix.NLM_F_ACK), nl.NewIfInfomsg(unix.AF_UNSPEC)
	peer.Index = int32(here.Attrs().ParentIndex)
	request.AddData(peer)
	if id := here.Attrs().NetNsID; id >= 0 {
		request.AddData(nl.NewRtAttr(unix.IFLA_TARGET_NETNSID, nl.Uint32Attr(uint32(id))))
	}
	replies, err := request.Execute(unix.NETLINK_ROUTE, unix.RTM_NEWLINK)
	if err != nil || len(replies) != 1 {
		return 0
	}
	there, err := netlink.LinkDeserialize(nil, replies[0])
	if err != nil || there.Attrs().Xdp == nil || there.Attrs().Xdp.AttachMode != nl.XDP_ATTACHED_SKB {
		return 0
	}
	return ebpf.ProgramID(there.Attrs().Xdp.ProgId)
}

// Shortcut reports whether bulk datagrams now leave by a bpf.Shortcut.
func (h *Host) Shortcut() bool { return h.lookout != nil && h.lookout.taken.Load() }

func (h *Host) genericVeth() bool { return h.mode == bpf.Generic && h.device.kind == "veth" }

// BulkCopied reports whether generic XDP is likely to copy the rank's offloaded datagrams while it
// sends them: its peers are presumably attached as it is, and there is no shortcut.
func (l *Link) BulkCopied() bool { return l.genericVeth && l.bells.Shortcut.Load() == 0 }
