package xmpi_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

// partitionedSizes has rank 0 send 4 partitions into 2 of rank 1's, whose buffer may be of another size.
func partitionedSizes(t *testing.T, c *xmpi.Comm) {
	for _, part := range everyProtocol[:5] {
		for _, room := range []int{4 * part, 2 * part, 6 * part} {
			data := noise(part, 4*part)
			if c.Rank() == 0 {
				send := must(c.PsendInit(xmpi.Slice(data), 4, 1, 3))
				require.NoError(t, errors.Join(send.Start(), send.Pready(3, 0), send.PreadyRange(1, 2)))
				must(send.Wait(background))
				continue
			}
			into, n := make([]byte, room+1), min(room, len(data))
			recv := must(c.PrecvInit(xmpi.Slice(into[:room]), 2, 0, 3))
			require.NoError(t, recv.Start())
			status, err := recv.Wait(background)
			require.Equal(t, xmpi.Status{Source: 0, Tag: 3, Count: n, Bytes: n, Err: err}, status)
			if room < len(data) {
				require.ErrorIs(t, err, xmpi.ErrTruncated)
			} else {
				require.NoError(t, err)
			}
			require.True(t, bytes.Equal(append(data[:n], make([]byte, room+1-n)...), into))
		}
	}
}

// partitionedMatching pairs requests in the order of their making, not of their starts, and with no plain message.
func partitionedMatching(t *testing.T, c *xmpi.Comm) {
	values := []int{10, 11, 12}
	if c.Rank() == 0 {
		must(c.PsendInit(xmpi.Slice([]int{9}), 1, 1, 0)).Free()
		sends := []*xmpi.PartitionedSend{
			must(c.PsendInit(xmpi.Slice(values[2:]), 1, 1, 1)),
			must(c.PsendInit(xmpi.Slice(values[1:2]), 1, 1, 0)),
			must(c.PsendInit(xmpi.Slice(values[:1]), 1, 1, 0)),
		}
		for _, i := range []int{2, 1, 0} {
			require.NoError(t, errors.Join(sends[i].Start(), sends[i].Pready(0)))
		}
		sendBytes(t, c, []byte("plain"), 0)
		require.NoError(t, xmpi.WaitAll(background, []*xmpi.Request{sends[0].Request, sends[1].Request, sends[2].Request}))
		return
	}
	clear(values)
	must(c.PrecvInit(xmpi.Slice([]int{0}), 1, 0, 0)).Free()
	var requests []*xmpi.Request
	for i, tag := range []int{0, 0, 1} {
		requests = append(requests, must(c.PrecvInit(xmpi.Slice(values[i:i+1]), 1, 0, tag)).Request)
	}
	expectBytes(t, c, []byte("plain"), 0)
	require.NoError(t, errors.Join(xmpi.StartAll(requests), xmpi.WaitAll(background, requests)))
	require.Equal(t, []int{11, 10, 12}, values)
}

// Around a ring, with any partitions, layouts, thresholds and order: a partition that is said to have
// arrived holds this Start's bytes, none is read before it is ready, and nothing is left over.
func TestRandomPartitionedMessages(t *testing.T) {
	seeds := uint64(300)
	if testing.Short() {
		seeds = 30
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 2))
		pick := func(values ...int) int { return values[random.IntN(len(values))] }
		config := sim.Faulty(seed, 1+random.IntN(3))
		config.RanksPerHost = 1 + random.IntN(2)
		overrides := core.Overrides{Eager: pick(0, 0, core.None, 3000), Unexpected: pick(0, 0, core.None, 100_000)}
		out, in := 1+random.IntN(9), 1+random.IntN(9)
		size := out * in * random.IntN(1<<pick(1, 4, 8, 11, 15))
		leaks, err := simjob.RunAndAudit(sim.New(config), overrides, func(rank simjob.Rank) {
			partitionedRing(t, simworld.New(rank, nil), rank.Node, random, size, out, in)
		})
		require.NoError(t, err, "seed %d", seed)
		require.Empty(t, leaks, "seed %d", seed)
	}
}

func partitionedRing(t *testing.T, c *xmpi.Comm, node *sim.Node, random *rand.Rand, size, out, in int) {
	buffer := func(memory []byte) xmpi.Buffer {
		if random.IntN(3) == 0 {
			return xmpi.Iovec(memory[:size/3], memory[size/3:])
		}
		return xmpi.Slice(memory)
	}
	dawdle := func() { node.Compute(time.Duration(random.IntN(3) * random.IntN(100_000))) }
	next, previous := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	data, into := make([]byte, size), make([]byte, size)
	send := must(c.PsendInit(buffer(data), out, next, 5))
	dawdle()
	recv := must(c.PrecvInit(buffer(into), in, previous, 5))
	for round := range 4 {
		mine, want := noise(round*8+c.Rank(), size), noise(round*8+previous, size)
		check := func(partition int) bool {
			from, to := partition*size/in, (partition+1)*size/in
			arrived := must(recv.Parrived(partition))
			require.True(t, !arrived || bytes.Equal(want[from:to], into[from:to]), "seed %d", node.Network.Seed)
			return arrived
		}
		order, startAt := random.Perm(out), random.IntN(out)
		require.NoError(t, send.Start())
		for done := 0; done < out; {
			some := order[done : done+1+random.IntN(out-done)]
			if done <= startAt && startAt < done+len(some) {
				require.NoError(t, recv.Start())
			}
			for _, partition := range some {
				copy(data[partition*size/out:], mine[partition*size/out:(partition+1)*size/out])
			}
			require.NoError(t, send.Pready(some...))
			done += len(some)
			dawdle()
			if done > startAt {
				check(random.IntN(in))
			}
		}
		must(send.Wait(background))
		clear(data)
		require.Equal(t, size, must(recv.Wait(background)).Bytes)
		for partition := range in {
			require.True(t, check(partition))
		}
	}
}

// Each partition is answered before the next is ready. One of the receiver's takes two of the sender's.
func TestPartitionsLeaveAsTheyBecomeReady(t *testing.T) {
	for _, size := range everyProtocol[1:] {
		simworld.Run(t, sim.Config{Ranks: 2}, func(c *xmpi.Comm, node *sim.Node) {
			data := make([]byte, 4*size)
			if c.Rank() == 0 {
				send := must(c.PsendInit(xmpi.Slice(data), 4, 1, 0))
				require.NoError(t, send.Start())
				for _, partition := range []int{2, 3, 1, 0} {
					require.NoError(t, send.Pready(partition))
					expectBytes(t, c, nil, 0)
				}
				must(send.Wait(background))
				return
			}
			recv := must(c.PrecvInit(xmpi.Slice(data), 2, 0, 0))
			require.NoError(t, recv.Start())
			for _, want := range [][2]bool{{false, false}, {false, true}, {false, true}, {true, true}} {
				var got [2]bool
				for range 2000 {
					node.Compute(5 * time.Microsecond)
					got = [2]bool{must(recv.Parrived(0)), must(recv.Parrived(1))}
				}
				require.Equal(t, want, got, "%d bytes", size)
				sendBytes(t, c, nil, 0)
			}
			must(recv.Wait(background))
		})
	}
}

func TestPartitionedMisuse(t *testing.T) {
	simworld.Run(t, sim.Config{Ranks: 1}, func(c *xmpi.Comm, _ *sim.Node) {
		data, into := []int32{1, 2, 3, 4}, make([]int32, 4)
		for want, args := range map[error][3]int{
			xmpi.ErrArgument: {0, 0, 0}, xmpi.ErrCount: {3, 0, 0}, xmpi.ErrRank: {1, xmpi.AnySource, 0}, xmpi.ErrTag: {1, 0, xmpi.AnyTag},
		} {
			_, err := c.PsendInit(xmpi.Slice(data), args[0], args[1], args[2])
			require.ErrorIs(t, err, want)
			_, err = c.PrecvInit(xmpi.Slice(into), args[0], args[1], args[2])
			require.ErrorIs(t, err, want)
		}
		for _, peer := range []int{xmpi.NullRank, 0} {
			send, recv := must(c.PsendInit(xmpi.Slice(data), 4, peer, 0)), must(c.PrecvInit(xmpi.Slice(into), 2, peer, 0))
			require.ErrorIs(t, send.Pready(0), xmpi.ErrRequest)
			require.True(t, must(recv.Parrived(1)))
			_, err := recv.Parrived(2)
			require.ErrorIs(t, err, xmpi.ErrArgument)
			require.NoError(t, errors.Join(send.Start(), recv.Start(), send.Pready(1), send.Pready()))
			for _, err := range []error{send.Pready(0, 4), send.Pready(2, 2), send.Pready(-1), send.PreadyRange(0, 1), send.PreadyRange(3, 2), send.PreadyRange(2, 4)} {
				require.ErrorIs(t, err, xmpi.ErrArgument)
			}
			_, done, _ := send.Test()
			require.False(t, done)
			require.ErrorIs(t, send.Start(), xmpi.ErrRequest)
			require.NoError(t, send.Pready(0, 2, 3))
			must(send.Wait(background))
			require.Equal(t, peer, must(recv.Wait(background)).Source)
			require.Equal(t, peer == 0, into[3] == 4)
		}
	})
}

func TestAPartitionThatCannotBePackedDoesNotArrive(t *testing.T) {
	broken := errors.New("broken")
	simworld.Run(t, sim.Config{Ranks: 1}, func(c *xmpi.Comm, _ *sim.Node) {
		pack := func(offset int, _ []byte) error { return map[int]error{8: broken}[offset] }
		send, recv := must(c.PsendInit(xmpi.Callbacks(16, pack, nil), 2, 0, 0)), must(c.PrecvInit(xmpi.Slice(make([]byte, 16)), 2, 0, 0))
		require.NoError(t, errors.Join(recv.Start(), send.Start(), send.Pready(1, 0)))
		require.True(t, must(recv.Parrived(0)))
		_, err := recv.Parrived(1)
		require.ErrorIs(t, err, xmpi.ErrPoisoned)
		_, err = send.Wait(background)
		require.ErrorIs(t, err, broken)
	})
}

// Whenever the peer dies or the communicator is revoked, from before the match on, both ends return.
func TestPartitionedMessagesEndWithAFailureOrARevocation(t *testing.T) {
	for seed := range uint64(120) {
		at, deaths := time.Duration(seed/3*seed/3)*time.Microsecond, map[int]time.Duration{}
		victim := int(seed % 3) // rank 2 revokes instead
		if victim < 2 {
			deaths[victim] = at
		}
		simulateDeaths(t, sim.Faulty(seed, 3), deaths, func(c *xmpi.Comm, node *sim.Node) {
			if c.Rank() == 2 {
				if victim == 2 {
					node.Compute(at)
					require.NoError(t, c.Revoke())
				}
				return
			}
			buffer := xmpi.Slice(make([]byte, 2*everyProtocol[seed/3%5]))
			var r *xmpi.Request
			ready := func() {}
			if c.Rank() == 0 {
				send := must(c.PsendInit(buffer, 2, 1, 0))
				r, ready = send.Request, func() { _, _ = send.Pready(1), send.Pready(0) } // Wait has the error too
			} else {
				r = must(c.PrecvInit(buffer, 1, 0, 0)).Request
			}
			for failures := 0; failures < 2; {
				require.NoError(t, r.Start())
				ready()
				switch _, err := r.Wait(background); {
				case err == nil:
					require.Zero(t, failures)
					continue
				case victim == 2:
					require.ErrorIs(t, err, xmpi.ErrRevoked)
				default:
					requireFailureOf(t, victim, err)
				}
				failures++
			}
		})
	}
}

func TestPartitionsFromManyGoroutines(t *testing.T) {
	const workers, size = 8, 8 * 5 * 1000
	for name, flags := range map[string]string{"two hosts": "--lab 2 -n 2", "one host": "-n 2"} {
		t.Run(name, func(t *testing.T) {
			jobtest.Run(t, flags, func(c *xmpi.Comm) {
				data, into := make([]byte, size), make([]byte, size)
				send, recv := must(c.PsendInit(xmpi.Slice(data), 5*workers, 1-c.Rank(), 0)), must(c.PrecvInit(xmpi.Slice(into), workers, 1-c.Rank(), 0))
				both := []*xmpi.Request{send.Request, recv.Request}
				for round := range 20 {
					mine, want := noise(2*round+c.Rank(), size), noise(2*round+1-c.Rank(), size)
					require.NoError(t, xmpi.StartAll(both))
					var group sync.WaitGroup
					for worker := range workers {
						group.Go(func() {
							for partition := worker; partition < 5*workers; partition += workers {
								copy(data[partition*1000:][:1000], mine[partition*1000:])
								assert.NoError(t, send.Pready(partition))
							}
							for !must(recv.Parrived(worker)) {
								time.Sleep(time.Microsecond)
							}
							assert.True(t, bytes.Equal(want[worker*5000:][:5000], into[worker*5000:][:5000]))
						})
					}
					require.NoError(t, xmpi.WaitAll(background, both))
					group.Wait()
				}
			})
		})
	}
}
