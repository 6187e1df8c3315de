package names

import (
	"crypto/rand"
	"os"
	"strconv"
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
	require.Equal(t, Reply{OK: true, Port: "one"}, second.Do(lookup))
	require.False(t, stranger.Do(lookup).OK)
	require.False(t, second.Do(Request{Unpublish, service, "one"}).OK)

	require.True(t, second.Do(Request{Publish, service, "two"}).OK)
	require.Equal(t, Reply{OK: true, Port: "two"}, second.Do(lookup))
	require.False(t, first.Do(Request{Unpublish, service, "two"}).OK)
	require.True(t, first.Do(Request{Unpublish, service, "one"}).OK)
	require.True(t, second.Do(Request{Unpublish, service, "two"}).OK)
	require.False(t, first.Do(lookup).OK)
}

func TestANameIsSeenWhileAnyJobPublishesIt(t *testing.T) {
	service := rpc.String(rand.Text())
	jobs := make([]*Table, maxJobs)
	for i := range jobs {
		jobs[i] = &Table{UID: os.Getuid()}
		require.True(t, jobs[i].Do(Request{Publish, service, rpc.String(strconv.Itoa(i))}).OK)
	}
	other := &Table{UID: os.Getuid()}
	require.Equal(t, Reply{Error: "256 other jobs on this machine publish it"}, other.Do(Request{Publish, service, "more"}))

	lookup := Request{Action: Lookup, Service: service}
	for i, job := range jobs {
		port := rpc.String(strconv.Itoa(i))
		require.Equal(t, Reply{OK: true, Port: port}, other.Do(lookup))
		require.True(t, job.Do(Request{Unpublish, service, port}).OK)
	}
	require.False(t, other.Do(lookup).OK)
}
