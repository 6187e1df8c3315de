package port

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/host/ports"
)

// listen returns a port, and its name as another network namespace would use it.
func listen(t *testing.T) (*Listener, name) {
	l, err := Listen([]netip.Addr{netip.MustParseAddr("127.0.0.1")}, ports.Range{})
	require.NoError(t, err)
	t.Cleanup(l.Close)
	byTCP := l.name
	byTCP.namespace = "other"
	return l, byTCP
}

// requireAccepts checks that the next connection to be accepted is one that is made now.
func requireAccepts(t *testing.T, l *Listener, port string) {
	long := make([]byte, 4<<20)
	rand.Read(long)
	answer := make(chan []byte)
	go func() {
		defer close(answer)
		if c, err := Dial(t.Context(), port); err == nil {
			theirs, _ := c.Exchange(t.Context(), long)
			answer <- theirs
		}
	}()
	c, err := l.Accept(t.Context())
	require.NoError(t, err)
	defer c.Close()
	theirs, err := c.Exchange(t.Context(), long[1:])
	require.NoError(t, err)
	require.True(t, slices.Equal(long, theirs) && slices.Equal(long[1:], <-answer))
}

func TestOnlyTheNameAdmits(t *testing.T) {
	l, byTCP := listen(t)
	mistyped := byTCP
	mistyped.secret = rand.Text()
	_, err := Dial(t.Context(), mistyped.String())
	require.ErrorIs(t, err, errHungUp)
	for _, text := range []string{"", "myhost:27", "xmpi/a", "xmpi/a/b/c"} {
		_, err := Dial(t.Context(), text)
		require.ErrorIs(t, err, errName, text)
	}
	requireAccepts(t, l, l.Name())
	requireAccepts(t, l, byTCP.String())
}

func TestAnotherVersionIsNamed(t *testing.T) {
	ours, theirs := net.Pipe()
	go func() {
		_, _ = io.CopyN(io.Discard, theirs, int64(binary.Size(hello{})))
		_ = binary.Write(theirs, binary.LittleEndian, hello{Protocol: 1})
	}()
	_, err := authenticate(t.Context(), ours, "secret", true)
	require.ErrorContains(t, err, "not this version of xmpi")
}

func TestWhoHasGivenUpIsNotAccepted(t *testing.T) {
	l, _ := listen(t)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := Dial(ctx, l.Name())
	require.ErrorIs(t, err, context.DeadlineExceeded)
	requireAccepts(t, l, l.Name())
}

func TestClosingRefusesThoseWhoWait(t *testing.T) {
	l, byTCP := listen(t)
	time.AfterFunc(10*time.Millisecond, l.Close)
	for _, port := range []string{l.Name(), l.Name(), byTCP.String()} {
		_, err := Dial(t.Context(), port)
		require.ErrorContains(t, err, "closed")
	}
	_, err := l.Accept(t.Context())
	require.ErrorIs(t, err, errClosed)
}

func TestTheLongestNameFitsMPICHsABI(t *testing.T) {
	l, _ := listen(t)
	longest := l.name
	longest.addresses = slices.Repeat([]netip.AddrPort{netip.MustParseAddrPort("[2001:1db8:1111:2222:3333:4444:5555:6666]:65535")}, maxAddresses)
	require.Less(t, len(longest.String()), 256)
	parsed, err := parseName(longest.String())
	require.NoError(t, err)
	require.Equal(t, longest, parsed)
}
