package aead

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

const testKey = 7

func ringOf(rank int) *keyring {
	return &keyring{id: link.Identity{Key: testKey, Rank: rank, Size: 3}, secret: Secret{1}}
}

func frameOf(from, to uint32, text string) []byte {
	frame := make([]byte, proto.HeaderSize)
	(&proto.Header{Kind: proto.FrameData, Key: testKey, Source: from, Destination: to}).Put(frame)
	return slices.Concat(frame, []byte(text))
}

func TestAFrameOpensOnce(t *testing.T) {
	from, to, frame := ringOf(0), ringOf(1), frameOf(0, 1, "the plain text")
	first, second := from.seal(nil, 1, frame, nil), from.seal(nil, 1, frame[:30], frame[30:])
	require.Len(t, first, len(frame)+Overhead)
	require.NotContains(t, string(first), "plain")
	require.NotEqual(t, first[textAt:][:14], second[textAt:][:14], "the same frame gets another nonce")
	for _, sealed := range [][]byte{second, first} {
		require.Equal(t, frame, to.open(nil, sealed))
		require.Empty(t, to.open(nil, sealed))
	}
	require.EqualValues(t, 2, to.replayed)
}

func TestNoAlteredFrameOpens(t *testing.T) {
	from, to, frame := ringOf(0), ringOf(1), frameOf(0, 1, "the plain text")
	sealed := from.seal(nil, 1, frame, nil)
	for bit := range 8 * len(sealed) {
		altered := slices.Clone(sealed)
		altered[bit/8] ^= 1 << (bit % 8)
		require.Empty(t, to.open(nil, altered), "bit %d", bit)
		require.Empty(t, to.open(nil, sealed[:bit/8]))
	}
	require.EqualValues(t, 16*len(sealed), to.forged)
	require.Zero(t, to.peers, "a forgery leaves nothing behind")
	require.Equal(t, frame, to.open(nil, sealed))
}

func TestNoTwoWaysShareAKey(t *testing.T) {
	streams := map[string]string{}
	for name, change := range map[string]func(k *keyring) (to int){
		"first":     func(*keyring) int { return 1 },
		"reverse":   func(k *keyring) int { k.id.Rank = 1; return 0 },
		"source":    func(k *keyring) int { k.id.Rank = 2; return 1 },
		"recipient": func(*keyring) int { return 2 },
		"link":      func(k *keyring) int { k.lane++; return 1 },
		"device":    func(k *keyring) int { k.id.Key++; return 1 },
		"job":       func(k *keyring) int { k.secret[31]++; return 1 },
	} {
		k := ringOf(0)
		stream := string(k.seal(nil, change(k), make([]byte, 60), nil)[textAt:][:32])
		require.Empty(t, streams[stream], "shares its key with %s", name)
		streams[stream] = name
	}
}

func TestKeysChangeWithoutLosingAFrame(t *testing.T) {
	from, to, frame := ringOf(0), ringOf(1), frameOf(0, 1, "x")
	for _, epoch := range []uint64{1, 2, 9, 1 << 10} { // the last takes the counter past 32 bits
		from.peers.Set(1, &peer{next: epoch*FramesPerKey - 2})
		var sealed [4][]byte
		for i := range sealed {
			sealed[i] = from.seal(nil, 1, frame, nil)
		}
		old := from.derive(0, 1, epoch*FramesPerKey-1)
		_, err := old.Open(nil, from.nonceOf(epoch*FramesPerKey), sealed[2][textAt:], frame[:proto.HeaderSize])
		require.Error(t, err, "the key outlived its limit")

		forged := slices.Clone(sealed[0])
		forged[textAt-1] = 0x80
		for _, i := range []int{2, 0, 3, 1} {
			require.Empty(t, to.open(nil, forged))
			require.Equal(t, frame, to.open(nil, sealed[i]))
			require.Empty(t, to.open(nil, sealed[i]))
		}
	}
}

func FuzzOpen(f *testing.F) {
	frame := frameOf(0, 1, "the plain text")
	genuine := ringOf(0).seal(nil, 1, frame, nil)
	f.Add(genuine)
	f.Add(append(frame, make([]byte, Overhead)...))
	f.Fuzz(func(t *testing.T, sealed []byte) {
		require.Equal(t, bytes.Equal(sealed, genuine), len(ringOf(1).open(nil, sealed)) > 0)
	})
}

func BenchmarkSealAndOpen(b *testing.B) {
	for _, size := range []int{28, 1420, 8920} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			from, to, frame := ringOf(0), ringOf(1), frameOf(0, 1, string(make([]byte, size)))
			var sealed, opened []byte
			b.SetBytes(int64(size))
			for b.Loop() {
				sealed = from.seal(sealed[:0], 1, frame, nil)
				opened = to.open(opened[:0], sealed)
			}
		})
	}
}
