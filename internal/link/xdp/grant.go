package xdp

import (
	"errors"
	"fmt"
	"math/bits"
	"net/netip"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/xsk"
)

// Grant is one rank's share of an interface. It travels as JSON, beside its files: the ring's, and then
// each AF_XDP socket with its memory.
type Grant struct {
	Interface string
	Index     int
	// Sockets are unbound, and the best comes first. The rank keeps at most one.
	Sockets []Socket
	// Mode is that of the XDP program that redirects to the socket. With none, the socket only transmits.
	Mode bpf.Mode
	// The rank looks for a free queue from FirstQueue on. Senders can choose among them if it is Steerable.
	Queues, FirstQueue  int
	Steerable, Required bool
	// TestWindow is the slot of the window that the self-test may ask for, if there is one.
	TestWindow *int
	Notices    []string
}

// Socket describes an AF_XDP socket of a Grant.
type Socket struct {
	xsk.Config
	Key uint32 // in the XDP program's table
}

func closeAll(files []*os.File) (err error) {
	for _, file := range files {
		err = errors.Join(err, file.Close())
	}
	return err
}

// Share is what one rank asks of Host.Grant, and gets.
type Share struct {
	// Fast and Bulk are its UDP sockets, which stay the caller's.
	Fast, Bulk *os.File

	Grant *Grant
	Files []*os.File // become the caller's
	Err   error
}

// FilesFor returns how many Grant opens for so many ranks, besides their rings: the AF_XDP sockets with their
// memory, and its hold on each ring and its two ports.
func (h *Host) FilesFor(ranks int) int {
	return 2*len(h.socketConfigs())*min(ranks, h.Queues()) + 3*ranks
}

// ringsAtOnce bounds the threads that wait in the kernel for a grace period.
const ringsAtOnce = 128

// Grant gives each rank a ring, and AF_XDP sockets until the job has one on every queue.
func (h *Host) Grant(shares ...*Share) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for some := range slices.Chunk(shares, ringsAtOnce) {
		rings, queue := make([]*ring, len(some)), h.queuesInUse()
		var adding sync.WaitGroup
		for i, s := range some {
			s.Err = h.describe(s, queue)
			if s.Err != nil {
				continue
			}
			queue += min(len(s.Grant.Sockets), 1)
			adding.Go(func() { rings[i], s.Err = h.addRing(s) })
		}
		adding.Wait()
		h.rings = append(h.rings, slices.DeleteFunc(rings, func(r *ring) bool { return r == nil })...)
	}
	for _, s := range shares {
		if s.Err != nil {
			s.Grant, s.Files, s.Err = nil, nil, errors.Join(fmt.Errorf("%s: %w", h.device.Name, s.Err), closeAll(s.Files))
		}
	}
}

// describe gives a share its Grant and its AF_XDP sockets.
func (h *Host) describe(s *Share, firstQueue int) error {
	port, err := udp.Port(s.Fast)
	if err != nil {
		return err
	}
	g := &Grant{
		Interface: h.device.Name, Index: h.device.Index, Mode: h.Mode(), Queues: h.Queues(), FirstQueue: firstQueue,
		Required: h.required, TestWindow: h.testWindow, Notices: h.notices,
	}
	g.Steerable = g.Mode != "" && g.Queues > 1 && !h.device.HashesAddressesOnly(port.Addr().Is6())
	s.Grant = g
	s.Files, err = h.addSockets(g, port)
	if h.required {
		return err
	}
	return nil
}

// addSockets succeeds if it adds any.
func (h *Host) addSockets(g *Grant, fast netip.AddrPort) (files []*os.File, err error) {
	if g.FirstQueue >= g.Queues {
		return nil, ErrNoQueue
	}
	if r := h.redirector; r != nil && r.shared != nil {
		if err := r.shared.Add(fast.Port()); err != nil {
			return nil, err
		}
	}
	for _, config := range h.socketConfigs() {
		handle, key, failure := h.createSocket(config, fast)
		if failure != nil {
			err = failure
			continue
		}
		g.Sockets, files = append(g.Sockets, Socket{config, key}), append(files, handle.Socket, handle.Memory)
	}
	if len(files) > 0 {
		return files, nil
	}
	return nil, err
}

func (h *Host) createSocket(config xsk.Config, fast netip.AddrPort) (handle *xsk.Handle, key uint32, err error) {
	handle, err = xsk.Create(config)
	if err != nil || h.redirector == nil {
		return handle, 0, err
	}
	key, err = h.redirector.AddSocket(handle.Socket, fast)
	if err != nil {
		return nil, 0, errors.Join(err, handle.Close())
	}
	return handle, key, nil
}

const (
	receiveChunks  = 1024
	transmitChunks = 512
)

func (h *Host) socketConfigs() (configs []xsk.Config) {
	// A socket that only transmits gets the least that the kernel takes for receiving.
	copying := xsk.Geometry{ChunkSize: 2048, ReceiveChunks: 1, TransmitChunks: transmitChunks}
	if h.redirector != nil {
		copying.ReceiveChunks = receiveChunks
	}
	if h.device.LongestFrame() > copying.ChunkSize-xsk.Headroom {
		copying.ChunkSize = 4096
	}
	if h.redirector != nil && h.redirector.zeroCopy && h.device.MayZeroCopy() {
		// The rank may hold half, and the rest must fill the NIC's ring.
		chunks := 1 << bits.Len(uint(max(2*h.device.Descriptors, receiveChunks)-1))
		geometry := xsk.Geometry{ChunkSize: xsk.ZeroCopyChunk, ReceiveChunks: chunks, TransmitChunks: transmitChunks}
		configs = append(configs, xsk.Config{Geometry: geometry, ZeroCopy: true})
	}
	return append(configs, xsk.Config{Geometry: copying})
}

// ring is the host's hold on a rank's ring. It keeps the rank's ports bound for as long as the program
// takes their datagrams, even if the rank is killed.
type ring struct {
	ports    []netip.AddrPort
	files    []*os.File // the sockets, and last the ring
	hasQueue bool
}

// queuesInUse counts the job's ranks that were given sockets.
func (h *Host) queuesInUse() (count int) {
	for _, r := range h.rings {
		if r.hasQueue {
			count++
		}
	}
	return count
}

// Reclaim frees the rings and ports of the links that have been closed. Call it before binding a port.
func (h *Host) Reclaim() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.rings = slices.DeleteFunc(h.rings, func(r *ring) bool {
		// What is left after an error goes with the host.
		return bpf.Released(r.files[len(r.files)-1]) && h.ingress.RemoveRing(r.ports...) == nil && closeAll(r.files) == nil
	})
}

// addRing puts the ring's file first among a share's. Several calls may run at once, in any namespace.
func (h *Host) addRing(s *Share) (*ring, error) {
	r, sockets := &ring{hasQueue: len(s.Grant.Sockets) > 0}, []*os.File{s.Fast, s.Bulk}
	for _, socket := range sockets {
		port, err := udp.Port(socket)
		if err != nil {
			return nil, err
		}
		r.ports = append(r.ports, port)
	}
	file, err := h.ingress.AddRing(r.ports...)
	if err != nil {
		return nil, err
	}
	s.Files = slices.Insert(s.Files, 0, file)
	for _, original := range append(sockets, file) {
		fd, err := unix.FcntlInt(original.Fd(), unix.F_DUPFD_CLOEXEC, 0)
		if err != nil {
			return nil, errors.Join(err, h.ingress.RemoveRing(r.ports...), closeAll(r.files))
		}
		r.files = append(r.files, os.NewFile(uintptr(fd), original.Name()))
	}
	return r, nil
}
