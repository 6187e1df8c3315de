package bootstrap

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/aead"
	"github.com/xmpi-go/xmpi/proto"
)

var errPartlyEncrypted = fmt.Errorf("%w: only some ranks were given --encrypt; give it to all", ErrLauncher)

// Encrypted reports whether the job's frames are encrypted. Those of a job on one host never are: no
// other user can see them.
func (j *Job) Encrypted() bool { return j.secret != nil }

// agreeOnEncryption compares this rank's own option with rank 0's, so that nothing said by others can
// make it send in the clear.
func (j *Job) agreeOnEncryption() error {
	var theirs bool
	if err := j.pmi.Get("encrypt", &theirs); err != nil || theirs == j.setup.Encrypt {
		return err
	}
	return errPartlyEncrypted
}

// generateSecret publishes a new secret, wrapped for each host.
func (j *Job) generateSecret(hosts int) error {
	recipients, err := gather[[]byte](j, "recipient", hosts)
	if err != nil {
		return fmt.Errorf("%w (%w)", errPartlyEncrypted, err)
	}
	var secret aead.Secret
	rand.Read(secret[:])
	for host, recipient := range recipients {
		wrapped, err := agent.Wrap(recipient, secret[:])
		if err != nil {
			return fmt.Errorf("host %d's public key: %w", host, err)
		}
		if err := j.pmi.Put(numbered("secret", host), wrapped); err != nil {
			return err
		}
	}
	return nil
}

func (j *Job) fetchSecret() error {
	var wrapped []byte
	if err := j.pmi.Get(numbered("secret", j.Hosts.Of(j.Rank)), &wrapped); err != nil {
		return err
	}
	secret, err := agent.Unwrap.Call(j.agent, wrapped)
	if err != nil {
		return err
	}
	if len(secret) != len(aead.Secret{}) {
		return fmt.Errorf("%w: the job's secret has %d bytes", ErrLauncher, len(secret))
	}
	j.secret = (*aead.Secret)(secret)
	return nil
}

// probeKey returns the key that signs the probes between hosts. An eavesdropper may know the job's.
func (j *Job) probeKey() proto.JobKey {
	if !j.Encrypted() {
		return j.Key
	}
	return proto.JobKey(binary.LittleEndian.Uint64(j.secret.Derive("probes")))
}

// encryptLinks replaces some network links by encrypting ones, unless secret is nil. That is for this rank's own world.
func (j *Job) encryptLinks(id link.Identity, links []link.Link, secret *aead.Secret) {
	if secret == nil {
		return
	}
	for i, l := range links {
		wrapped := aead.Wrap(l, id, *secret)
		wrapped.ReachOthers(j.Worlds.peers.secret)
		links[i] = wrapped
	}
}
