package pmi

import (
	"bufio"
	"fmt"
	"net"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// socket is the usual connection: lines on a stream.
type socket struct {
	net.Conn
	writing   sync.Mutex
	responses *bufio.Scanner
}

func newSocket(conn net.Conn) *socket { return &socket{Conn: conn, responses: bufio.NewScanner(conn)} }

func (s *socket) roundTrip(request string) (string, error) {
	if err := s.send(request); err != nil {
		return "", err
	}
	return s.receive()
}

func (s *socket) send(request string) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	// Slurm takes whatever one read returns for one command, so an abort must not join a barrier_in.
	for s.unread() > 0 {
		time.Sleep(50 * time.Microsecond)
	}
	if _, err := s.Write([]byte(request + "\n")); err != nil {
		return fmt.Errorf("%w: the launcher has gone: %w", ErrProtocol, err)
	}
	return nil
}

// unread returns how much of what was written the server has yet to read; zero if that is unknown.
func (s *socket) unread() (size int) {
	local, ok := s.Conn.(*net.UnixConn)
	if !ok {
		return 0
	}
	if raw, err := local.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { size, _ = unix.IoctlGetInt(int(fd), unix.SIOCOUTQ) })
	}
	return size
}

func (s *socket) receive() (string, error) {
	if !s.responses.Scan() {
		return "", fmt.Errorf("%w: the launcher has gone", ErrProtocol)
	}
	return s.responses.Text(), nil
}

func (s *socket) close() error { return s.Close() }
