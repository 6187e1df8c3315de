package names

import (
	"crypto/rand"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

func TestAJobsOwnNamesComeBeforeThoseOfTheUsersOthers(t *testing.T) {
	service := rpc.String(rand.Text() + "\xff")
	first, second, stranger := &Table{UID: os.Getuid()}, &Table{UID: os.Getuid()}, &Table{UID: os.Getuid() + 1}
	lookup := Request{Action: Lookup, Service: service}
	require.False(t, first.Do(lookup).OK)

	require.True(t, first.Do(Request{Publish, service, "one"}).OK)
	require.False(t, first.Do(Request{Publish, service, "again"}).OK)
	require.Equal(t, Reply{true, "one"}, second.Do(lookup))
	require.False(t, stranger.Do(lookup).OK)
	require.False(t, second.Do(Request{Unpublish, service, "one"}).OK)

	require.True(t, second.Do(Request{Publish, service, "two"}).OK)
	require.Equal(t, Reply{true, "two"}, second.Do(lookup))
	require.False(t, first.Do(Request{Unpublish, service, "two"}).OK)
	require.True(t, first.Do(Request{Unpublish, service, "one"}).OK)
	require.True(t, second.Do(Request{Unpublish, service, "two"}).OK)
	require.False(t, first.Do(lookup).OK)
}
