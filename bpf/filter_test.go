package bpf_test

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

const patience = 30 * time.Second

// filtered is a host that has its programs attached by cls_bpf, and a peer that sends to it.
type filtered struct {
	*lab.Host
	t      *testing.T
	peer   *lab.Host
	tc     *netlink.Handle
	device netlink.Link
}

func newFiltered(t *testing.T) *filtered {
	hosts := labtest.New(t, lab.Config{}).Hosts
	h := &filtered{Host: hosts[0], t: t, peer: hosts[1]}
	require.NoError(t, h.Do(func() (err error) {
		h.tc, err = netlink.NewHandle(unix.NETLINK_ROUTE)
		return err
	}))
	t.Cleanup(h.tc.Close)
	var err error
	h.device, err = h.tc.LinkByName("eth0")
	require.NoError(t, err)
	return h
}

func (h *filtered) attach() (ingress *bpf.Ingress) {
	require.NoError(h.t, h.Do(func() (err error) {
		ingress, err = attachFilter()
		return err
	}))
	h.t.Cleanup(func() { ingress.Close() })
	return ingress
}

func (h *filtered) qdiscAttrs() netlink.QdiscAttrs {
	return netlink.QdiscAttrs{LinkIndex: h.device.Attrs().Index, Parent: netlink.HANDLE_INGRESS, Handle: netlink.MakeHandle(0xffff, 0)}
}

// qdisc returns the kind of the one at ingress, if any.
func (h *filtered) qdisc() string {
	qdiscs, err := h.tc.QdiscList(h.device)
	require.NoError(h.t, err)
	for _, qdisc := range qdiscs {
		if qdisc.Attrs().Parent == netlink.HANDLE_INGRESS {
			return qdisc.Type()
		}
	}
	return ""
}

// filters returns their names, in the order in which they run.
func (h *filtered) filters(parent uint32) (names []string) {
	filters, err := h.tc.FilterList(h.device, parent)
	require.NoError(h.t, err)
	for _, filter := range filters {
		names = append(names, filter.(*netlink.BpfFilter).Name)
	}
	return names
}

// addForeign adds a filter that passes everything, at the priority that xmpi would like.
func (h *filtered) addForeign(parent uint32, name string) {
	program, err := ebpf.NewProgram(&ebpf.ProgramSpec{Type: ebpf.SchedCLS, Instructions: asm.Instructions{asm.Mov.Imm(asm.R0, -1), asm.Return()}})
	require.NoError(h.t, err)
	defer program.Close()
	require.NoError(h.t, h.tc.FilterAdd(&netlink.BpfFilter{
		FilterAttrs: netlink.FilterAttrs{LinkIndex: h.device.Attrs().Index, Parent: parent, Priority: 0xffff, Protocol: unix.ETH_P_IP},
		Fd:          program.FD(), Name: name, DirectAction: true,
	}))
}

func (h *filtered) send(port uint16) {
	require.NoError(h.t, h.peer.Do(func() error {
		conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(h.Addrs[0], port)))
		if err != nil {
			return err
		}
		_, err = conn.Write([]byte(greeting))
		return errors.Join(err, conn.Close())
	}))
}

func (h *filtered) requireRingReceives(ingress *bpf.Ingress, port uint16) {
	file, err := ingress.AddRing(netip.AddrPortFrom(h.Addrs[0], port))
	require.NoError(h.t, err)
	defer file.Close()
	ring, err := bpf.MapRing(file)
	require.NoError(h.t, err)
	defer ring.Close()
	ring.Open()
	h.send(port)
	require.Eventually(h.t, func() bool { return ring.Port() == port }, patience, time.Millisecond)
	require.Equal(h.t, greeting, string(ring.Front().Payload))
}

func (h *filtered) requireSocketReceives() {
	var conn *net.UDPConn
	require.NoError(h.t, h.Do(func() (err error) {
		conn, err = net.ListenUDP("udp", nil)
		return err
	}))
	defer conn.Close()
	h.send(conn.LocalAddr().(*net.UDPAddr).AddrPort().Port())
	require.NoError(h.t, conn.SetDeadline(time.Now().Add(patience)))
	n, err := conn.Read(make([]byte, 100))
	require.NoError(h.t, err)
	require.Equal(h.t, len(greeting), n)
}

func TestJobsShareAQdiscThatOutlastsThem(t *testing.T) {
	h := newFiltered(t)
	first, second := h.attach(), h.attach()
	h.requireRingReceives(first, 100)
	h.requireRingReceives(second, 200)
	h.requireSocketReceives()

	require.NoError(t, first.Close())
	require.Len(t, h.filters(netlink.HANDLE_MIN_INGRESS), 1)
	h.requireRingReceives(second, 201)
	require.NoError(t, second.Close())
	require.Equal(t, "clsact", h.qdisc())
	require.Empty(t, h.filters(netlink.HANDLE_MIN_INGRESS))
}

func TestTheHostsQdiscAndFiltersStay(t *testing.T) {
	for _, kind := range []string{"ingress", "clsact"} {
		h := newFiltered(t)
		require.NoError(t, h.tc.QdiscAdd(&netlink.GenericQdisc{QdiscAttrs: h.qdiscAttrs(), QdiscType: kind}))
		require.NoError(t, h.attach().Close())
		require.Equal(t, kind, h.qdisc())

		h.addForeign(netlink.HANDLE_MIN_INGRESS, "xmpi-lookalike")
		ingress := h.attach()
		h.requireRingReceives(ingress, 100)
		require.NoError(t, ingress.Close())
		require.Equal(t, []string{"xmpi-lookalike"}, h.filters(netlink.HANDLE_MIN_INGRESS))
	}
}

func TestAnOrphanHoldsNothingAndIsRemoved(t *testing.T) {
	h := newFiltered(t)
	live := startJob(t, h.Host, asGrant(), 0)
	own := h.filters(netlink.HANDLE_MIN_INGRESS)
	require.Len(t, own, 1, live.said)
	for name, remove := range map[string]func() error{
		"by the next job": func() error { return startJob(t, h.Host, asGrant(), 0).end() },
		"by the reaper":   func() error { return h.Do(bpf.RemoveOrphans) },
	} {
		killed := startJob(t, h.Host, nil, 0)
		id, err := strconv.Atoi(killed.said)
		require.NoError(t, err)
		killed.kill()
		require.Len(t, h.filters(netlink.HANDLE_MIN_INGRESS), 2)
		require.Eventually(t, func() bool {
			program, err := ebpf.NewProgramFromID(ebpf.ProgramID(id))
			program.Close()
			return errors.Is(err, os.ErrNotExist)
		}, patience, time.Millisecond, "the program, which alone holds the rings, is freed")
		h.requireSocketReceives()

		require.NoError(t, remove(), name)
		require.Equal(t, own, h.filters(netlink.HANDLE_MIN_INGRESS), name)
	}
	live.kill()
	require.NoError(t, startJob(t, h.Host, asGrant(), 0).end())
	require.Empty(t, h.filters(netlink.HANDLE_MIN_INGRESS))
}

func TestJobsComeAndGoAtOnce(t *testing.T) {
	h := newFiltered(t)
	segments, err := bpf.NewSegments()
	require.NoError(t, err)
	defer segments.Close()
	segments.UseBasic() // It is quick to load.
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			for range 10 {
				assert.NoError(t, h.Do(func() error {
					ingress, err := bpf.LoadIngress(segments)
					if err != nil {
						return err
					}
					err = ingress.AttachFilter(h.device.Attrs().Index)
					filters, _ := netlink.FilterList(h.device, netlink.HANDLE_MIN_INGRESS)
					assert.NotEmpty(t, filters)
					return errors.Join(err, ingress.Close())
				}))
			}
		})
	}
	group.Wait()
	require.Empty(t, h.filters(netlink.HANDLE_MIN_INGRESS))
}
