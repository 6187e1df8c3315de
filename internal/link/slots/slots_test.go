package slots_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/link/slots"
)

const size, margin = 8, 64

type job struct {
	slots.Set
	users     []slots.User
	evictions int
	// With slow set, the evicted keep their slots until the test releases them.
	slow    bool
	leaving []*slots.User
}

func newJob(peers int) *job {
	j := &job{Set: slots.Set{Size: size, Margin: margin}, users: make([]slots.User, peers)}
	for i := range j.users {
		u := &j.users[i]
		u.Evict = func() {
			j.evictions++
			if j.slow {
				j.leaving = append(j.leaving, u)
			} else {
				j.Release(u)
			}
		}
	}
	return j
}

func (j *job) use(peer, amount int) {
	j.Count(&j.users[peer], amount)
	j.Claim(&j.users[peer])
}

func (j *job) holders() (peers []int) {
	for peer := range j.users {
		if j.users[peer].Holds() {
			peers = append(peers, peer)
		}
	}
	return peers
}

func TestEvenTrafficMovesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, peers := range []int{size + 1, 3 * size, 1000} {
		for _, amount := range []int{1, margin / 4, 100 * margin} {
			j := newJob(peers)
			for range 200 {
				for _, peer := range random.Perm(peers) {
					j.use(peer, amount)
				}
			}
			require.Len(t, j.holders(), size)
			require.Zero(t, j.evictions, "%d peers that use %d", peers, amount)
		}
	}
}

func TestSlotsFollowTheBusiestPeers(t *testing.T) {
	const peers = 200
	for seed := range uint64(20) {
		random, j := rand.New(rand.NewPCG(seed, 0)), newJob(peers)
		j.slow = seed%2 == 1
		for range 5 {
			busy, before := random.Perm(peers)[:size], j.evictions
			for range 30 * margin {
				for _, peer := range busy {
					j.use(peer, 1)
				}
				if len(j.leaving) > 0 && random.IntN(5) == 0 {
					j.Release(j.leaving[0])
					j.leaving = j.leaving[1:]
				}
				j.use(random.IntN(peers), 1)
				require.LessOrEqual(t, len(j.holders()), size)
			}
			require.ElementsMatch(t, busy, j.holders())
			require.LessOrEqual(t, j.evictions-before, size+1)
		}
	}
}

func TestAHolderThatNeverLeavesBlocksNobody(t *testing.T) {
	j := newJob(size + 1)
	for peer := range size {
		j.use(peer, 1)
	}
	j.slow = true
	for j.evictions == 0 {
		j.use(size, 1)
	}
	j.slow = false
	for range 2 * margin {
		j.use(size, 1)
	}
	require.True(t, j.users[size].Holds())
}
