package aead

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"fmt"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// Secret is drawn at random for each job. Every key comes from it.
type Secret [32]byte

// Derive returns 32 bytes for one purpose. They tell nothing of the secret or of other purposes.
func (s *Secret) Derive(purpose string) []byte {
	return must(hkdf.Expand(sha256.New, s[:], "xmpi "+purpose, len(s))) // s is uniform already
}

// FramesPerKey is how many counters share a key. With frames of 64 KiB that is 2^38 bytes, within
// the 2^38.5 that TLS 1.3 allows a key of AES-GCM. The counter itself cannot wrap: at a frame a
// nanosecond that would take five centuries.
const FramesPerKey = 1 << 22

// key serves one direction of one link, for the counters of one epoch.
type key struct {
	cipher.AEAD // nil until derived
	epoch       uint64
}

func (k *key) covers(counter uint64) bool { return k.AEAD != nil && k.epoch == counter/FramesPerKey }

// derive is the only step that allocates.
func (k *keyring) derive(from, to int, counter uint64) key {
	epoch := counter / FramesPerKey
	secret, sender := &k.secret, link.Name{World: k.id.Key, Rank: from}
	receiver := to
	if other := max(from, to); k.shared != nil && other >= k.id.Size {
		secret, sender, receiver = k.shared(other), k.id.Name(from), k.id.Name(to).Rank
	}
	material := secret.Derive(fmt.Sprintf("frames: version %d, device %d, lane %d, from %d, to %d, epoch %d",
		proto.Version, sender.World, k.lane, sender.Rank, receiver, epoch))
	return key{must(cipher.NewGCM(must(aes.NewCipher(material)))), epoch}
}

// must is for calls that fail only on a key of the wrong length.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
