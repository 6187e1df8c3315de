package xsk

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Handle is a socket that nobody has mapped yet. Whoever holds the files can send any frame.
type Handle struct {
	Config
	Socket, Memory *os.File
}

// Close closes this process's copies of the files.
func (h *Handle) Close() error { return errors.Join(h.Socket.Close(), h.Memory.Close()) }

// Create returns a socket of the calling thread's network namespace. The UMEM is pinned here, so
// RLIMIT_MEMLOCK never applies to its user.
func Create(config Config) (*Handle, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	fd, err := unix.Socket(unix.AF_XDP, unix.SOCK_RAW|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, explain("socket", err)
	}
	h := &Handle{Config: config, Socket: os.NewFile(uintptr(fd), "xsk")}
	h.Memory, err = createMemory(config.size())
	if err != nil {
		return nil, errors.Join(fmt.Errorf("create the UMEM: %w", err), h.Socket.Close())
	}
	if err := registerMemory(fd, h.Memory, h.Geometry); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	if err := setOptions(fd, config); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// createMemory returns a memfd that its later holders cannot truncate under the kernel.
func createMemory(size int) (*os.File, error) {
	fd, err := unix.MemfdCreate("xsk-umem", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	memory := os.NewFile(uintptr(fd), "xsk-umem")
	if err = memory.Truncate(int64(size)); err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_SEAL)
	}
	if err != nil {
		return nil, errors.Join(err, memory.Close())
	}
	return memory, nil
}

func setOptions(fd int, config Config) error {
	type option struct {
		name                 string
		level, number, value int
	}
	options := []option{
		{"XDP_UMEM_FILL_RING", unix.SOL_XDP, unix.XDP_UMEM_FILL_RING, config.ReceiveChunks},
		{"XDP_RX_RING", unix.SOL_XDP, unix.XDP_RX_RING, config.ReceiveChunks},
		{"XDP_TX_RING", unix.SOL_XDP, unix.XDP_TX_RING, config.TransmitChunks},
		{"XDP_UMEM_COMPLETION_RING", unix.SOL_XDP, unix.XDP_UMEM_COMPLETION_RING, config.TransmitChunks},
		// Copy mode charges up to a page a descriptor to the socket; the ring is the limit we want.
		{"SO_SNDBUFFORCE", unix.SOL_SOCKET, unix.SO_SNDBUFFORCE, config.TransmitChunks * os.Getpagesize()},
	}
	for _, o := range options {
		if err := unix.SetsockoptInt(fd, o.level, o.number, o.value); err != nil {
			return explain(o.name, err)
		}
	}
	if config.ZeroCopy { // Without these, as before Linux 5.11, interrupts run the driver.
		_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_PREFER_BUSY_POLL, 1)
		_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_BUSY_POLL, 20)
		_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_BUSY_POLL_BUDGET, 64)
	}
	return nil
}

// explain adds the remedy to the errors that have one.
func explain(step string, err error) error {
	switch {
	case errors.Is(err, unix.EPERM), errors.Is(err, unix.ENOBUFS): // ENOBUFS: RLIMIT_MEMLOCK
		return fmt.Errorf("%s: %w: %w", step, err, ErrPrivilege)
	case errors.Is(err, unix.EAFNOSUPPORT):
		return fmt.Errorf("%s: %w: %w", step, err, ErrUnsupported)
	}
	return fmt.Errorf("%s: %w", step, err)
}
