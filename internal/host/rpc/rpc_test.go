package rpc

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

const (
	double = Method[int, int]("double")
	open   = Method[int, None]("open")
)

func connect(t *testing.T) (ends [2]*Conn) {
	a, b, err := Pair()
	require.NoError(t, err)
	for i, file := range []*os.File{a, b} {
		socket, err := Socket(file)
		require.NoError(t, err)
		ends[i] = New(socket)
		go ends[i].Serve()
		t.Cleanup(func() { socket.Close() })
	}
	return ends
}

func TestCallsGoBothWaysAndNest(t *testing.T) {
	ends := connect(t)
	for _, end := range ends {
		double.Handle(end, func(n int) (int, error) {
			switch {
			case n < 0:
				return 0, errors.New("negative")
			case n == 0:
				return 0, nil
			}
			rest, err := double.Call(end, n-1)
			return rest + 2, err
		})
	}
	got, err := double.Call(ends[0], 5)
	require.NoError(t, err)
	require.Equal(t, 10, got)
	_, err = double.Call(ends[0], -1)
	require.EqualError(t, err, "negative")
	_, err = open.Call(ends[0], 1)
	require.ErrorContains(t, err, "different versions")
}

func TestFilesArriveInOrderAndAreClosedAtTheSender(t *testing.T) {
	ends := connect(t)
	r, w, err := os.Pipe()
	require.NoError(t, err)
	open.HandleFiles(ends[1], func(n int) (None, []*os.File, error) {
		copies, err := Copies(slices.Repeat([]*os.File{r}, n-1)...)
		return None{}, append(copies, w), err
	})
	_, files, err := open.CallFiles(ends[0], 2*filesPerBatch+1)
	require.NoError(t, err)
	require.Len(t, files, 2*filesPerBatch+1)
	_, err = files[len(files)-1].WriteString("last")
	require.NoError(t, err)
	CloseAll(files)
	text, err := io.ReadAll(r)
	require.NoError(t, err)
	require.Equal(t, "last", string(text))
}

func TestAHangUpFailsCalls(t *testing.T) {
	ends := connect(t)
	double.Handle(ends[1], func(int) (int, error) { return 0, ends[1].Close() })
	for range 2 {
		_, err := double.Call(ends[0], 1)
		require.ErrorIs(t, err, ErrClosed)
	}
}

func FuzzReceive(f *testing.F) {
	f.Add([]byte("\x12\x00\x00\x00" + `{"ID":1,"Files":2}` + "\x00"))
	f.Add([]byte("\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, b, err := Pair()
		require.NoError(t, err)
		go func() {
			_, _ = a.Write(data)
			a.Close()
		}()
		socket, err := Socket(b)
		require.NoError(t, err)
		defer socket.Close()
		if m, err := receive(socket); err == nil && m.Files != 0 {
			require.NotEmpty(t, m.Error, "files that did not come")
		}
	})
}

func TestParkedFilesComeBackInOrderAnyNumberOfTimes(t *testing.T) {
	files := make([]*os.File, filesPerBatch+2)
	for i := range files {
		fd, err := unix.Eventfd(uint(i+1), unix.EFD_CLOEXEC)
		require.NoError(t, err)
		files[i] = os.NewFile(uintptr(fd), "counter")
	}
	parked, err := Park(files)
	require.NoError(t, err)
	defer CloseAll(parked)
	CloseAll(files)
	require.Len(t, parked, 2)
	for range 3 {
		sockets, err := Copies(parked...)
		require.NoError(t, err)
		got, err := Unpark(sockets)
		require.NoError(t, err)
		require.Len(t, got, len(files))
		for i, file := range got {
			var count uint64
			require.NoError(t, binary.Read(file, binary.NativeEndian, &count))
			require.EqualValues(t, i+1, count)
			require.NoError(t, binary.Write(file, binary.NativeEndian, count))
		}
		CloseAll(got)
	}
}

func TestFilesWaitWhileTheUserHasTooManyInTransit(t *testing.T) {
	runtime.LockOSThread() // for good, since it stops being root's, whom the limit does not bind
	if os.Geteuid() == 0 {
		const user = 60009
		_, _, errno := unix.RawSyscall(unix.SYS_SETRESUID, user, user, user)
		require.Zero(t, errno)
	}
	var ends [2]*net.UnixConn
	a, b, err := Pair()
	require.NoError(t, err)
	for i, file := range []*os.File{a, b} {
		ends[i], err = Socket(file)
		require.NoError(t, err)
		defer ends[i].Close()
	}
	pass := func() message {
		require.NoError(t, send(ends[0], message{files: []*os.File{os.Stdin}}))
		m, err := receive(ends[1])
		require.NoError(t, err)
		CloseAll(m.files)
		return m
	}
	parked, err := Park(slices.Repeat([]*os.File{os.Stdin}, filesPerBatch))
	require.NoError(t, err)
	var limit unix.Rlimit
	require.NoError(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
	require.NoError(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: filesPerBatch - 1, Max: limit.Max}))
	defer func() { require.NoError(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &limit)) }()

	usual := transitPatience
	transitPatience = 10 * time.Millisecond
	require.Contains(t, pass().Error, "ulimit -n")
	transitPatience = usual
	time.AfterFunc(50*time.Millisecond, func() { CloseAll(parked) })
	require.Len(t, pass().files, 1)
}
