package rpc

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

const (
	maxMessage = 16 << 20
	// filesPerBatch is SCM_MAX_FD, the most that the kernel passes at once.
	filesPerBatch = 253
	raiseLimit    = "raise the limit on open files (ulimit -n)"
)

// message is a call, or the result of the call with the same ID. One byte for each batch of files
// follows it.
type message struct {
	ID     uint64
	Method string          `json:",omitempty"` // empty in a result
	Body   json.RawMessage `json:",omitempty"`
	Error  string          `json:",omitempty"`
	Files  int             `json:",omitempty"`

	files []*os.File
}

func send(socket *net.UnixConn, m message) error {
	m.Files = len(m.files)
	if err := Encode(socket, m); err != nil {
		return err
	}
	for batch := range slices.Chunk(m.files, filesPerBatch) {
		if err := sendFiles(socket, batch); err != nil {
			return err
		}
	}
	return nil
}

// transitPatience is how long a batch waits for others to be received. Linux counts all of a user's descriptors
// in transit, those of other jobs too, against the sender's limit on open files.
var transitPatience = 10 * time.Second

func sendFiles(socket *net.UnixConn, batch []*os.File) error {
	for start := time.Now(); time.Since(start) < transitPatience; time.Sleep(time.Millisecond) {
		if _, _, err := socket.WriteMsgUnix([]byte{0}, rights(batch), nil); !errors.Is(err, unix.ETOOMANYREFS) {
			return err
		}
	}
	_, err := socket.Write([]byte{0}) // The receiver misses the files, and names the limit.
	return err
}

// rights returns the control message that carries files.
func rights(files []*os.File) []byte {
	descriptors := make([]int, len(files))
	for i, file := range files {
		descriptors[i] = int(file.Fd())
	}
	return unix.UnixRights(descriptors...)
}

func receive(socket *net.UnixConn) (m message, err error) {
	if err := Decode(socket, maxMessage, &m); err != nil {
		return m, err
	}
	for left := m.Files; left > 0; left -= filesPerBatch {
		batch, err := receiveFiles(socket)
		if err != nil {
			CloseAll(m.files)
			return m, err
		}
		m.files = append(m.files, batch...)
	}
	if len(m.files) != m.Files {
		m.Error = fmt.Sprintf("only %d of %d descriptors arrived: %s", len(m.files), m.Files, raiseLimit)
	}
	return m, nil
}

func receiveFiles(socket *net.UnixConn) (files []*os.File, err error) {
	control := make([]byte, unix.CmsgSpace(4*filesPerBatch))
	n, controlSize, _, _, err := socket.ReadMsgUnix(make([]byte, 1), control)
	if err != nil || n == 0 {
		return nil, errors.Join(ErrClosed, err)
	}
	return parseRights(control[:controlSize])
}

func parseRights(control []byte) (files []*os.File, err error) {
	parts, err := unix.ParseSocketControlMessage(control)
	if err != nil || len(parts) == 0 {
		return nil, err
	}
	descriptors, err := unix.ParseUnixRights(&parts[0])
	for _, fd := range descriptors {
		files = append(files, os.NewFile(uintptr(fd), "received"))
	}
	return files, err
}
