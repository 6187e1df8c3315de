package xsk

import (
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

// Addr is an offset in the UMEM.
type Addr uint64

// Socket sends and receives frames. One goroutine may use it at a time. No method blocks, and
// those that move frames do not allocate.
type Socket struct {
	rings
	memory []byte
	fd     uintptr
	config Config

	multiBuffer bool

	arrived  uint32 // the receive ring's producer index, as last read
	recycled uint32 // receive entries before this one are back on the fill ring

	free    []Addr // transmit chunks, the most recently used on top
	unsent  bool   // the kernel has yet to take some published descriptors
	refused uint64

	handle Handle
}

// Map takes over the handle's files and needs no privilege. A socket can be mapped once.
func Map(handle *Handle) (*Socket, error) {
	s := &Socket{handle: *handle, fd: handle.Socket.Fd(), config: handle.Config}
	if err := s.mapAll(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.free = make([]Addr, s.config.TransmitChunks)
	for i := range s.free {
		s.free[i] = s.config.transmitStart() + Addr(i*s.config.ChunkSize)
	}
	for chunk := range s.config.ReceiveChunks {
		s.fill.push(Addr(chunk * s.config.ChunkSize))
	}
	s.fill.publish()
	return s, nil
}

func (s *Socket) mapAll() (err error) {
	if err := s.config.validate(); err != nil {
		return err
	}
	info, err := s.handle.Memory.Stat()
	if err != nil {
		return explain("inspect the UMEM", err)
	}
	if info.Size() != int64(s.config.size()) {
		return fmt.Errorf("%w: the geometry has %d bytes and the UMEM %d", ErrConfig, s.config.size(), info.Size())
	}
	s.memory, err = mapShared(int(s.handle.Memory.Fd()), 0, s.config.size())
	if err != nil {
		return explain("map the UMEM", err)
	}
	s.rings, err = mapRings(int(s.fd), s.config.Geometry)
	return err
}

// Bind attaches the socket to a queue of an interface, in the network namespace where it was created. It
// needs no privilege, and may be tried again after ErrQueueBusy. In zero-copy mode the driver restarts
// the queue, now and when the socket is closed.
func (s *Socket) Bind(ifindex, queue int) (err error) {
	for _, mode := range s.config.bindModes() {
		err = unix.Bind(int(s.fd), &unix.SockaddrXDP{Flags: mode | unix.XDP_USE_NEED_WAKEUP, Ifindex: uint32(ifindex), QueueID: uint32(queue)})
		switch {
		case err == nil:
			s.multiBuffer = mode&unix.XDP_USE_SG != 0
			return nil
		case errors.Is(err, unix.EBUSY):
			return ErrQueueBusy
		}
	}
	return fmt.Errorf("bind an AF_XDP socket to queue %d: %w", queue, err)
}

// bindModes lists the flags to bind with, best first. Each names its mode, because a bind that names none
// takes zero-copy wherever the driver offers it. Zero-copy is never multi-buffer: ice and i40e mishandle
// such a frame when the program passes it.
func (c Config) bindModes() []uint16 {
	if c.ZeroCopy {
		return []uint16{unix.XDP_ZEROCOPY}
	}
	return []uint16{unix.XDP_COPY | unix.XDP_USE_SG, unix.XDP_COPY}
}

// Config returns how the socket was set up.
func (s *Socket) Config() Config { return s.config }

// MultiBuffer reports, after Bind, whether a frame may span several descriptors.
func (s *Socket) MultiBuffer() bool { return s.multiBuffer }

// FD returns the descriptor to poll after Arm.
func (s *Socket) FD() int { return int(s.fd) }

// Bytes returns size bytes of the UMEM.
func (s *Socket) Bytes(addr Addr, size int) []byte {
	return s.memory[addr : addr+Addr(size) : addr+Addr(size)]
}

// Statistics count what a socket lost.
type Statistics struct {
	unix.XDPStatistics
	// Refused counts frames that the driver dropped in copy mode. They complete like any other.
	Refused uint64
}

// Statistics reads the kernel's counters.
func (s *Socket) Statistics() (Statistics, error) {
	kernel, err := getOption[unix.XDPStatistics](int(s.fd), unix.XDP_STATISTICS)
	return Statistics{kernel, s.refused}, err
}

// Close releases the socket without waiting for completions, which may never come. The queue is
// free once every process has closed its copy, and a little later.
func (s *Socket) Close() error {
	err := s.unmap()
	if s.memory != nil {
		err = errors.Join(err, unix.Munmap(s.memory))
		s.memory = nil
	}
	return errors.Join(err, s.handle.Close())
}

// wake makes a system call that never blocks, so the Go scheduler need not hear of it.
func (s *Socket) wake(call uintptr) unix.Errno {
	_, _, errno := syscall.RawSyscall6(call, s.fd, 0, 0, unix.MSG_DONTWAIT, 0, 0)
	return errno
}
