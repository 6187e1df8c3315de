// Package port is where processes that share no link yet find each other: MPI's ports. A port's name holds a secret.
// Both ends prove that they know it, and all that they then say is encrypted.
package port

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/netip"
	"strings"
)

const (
	scheme = "xmpi"
	// maxAddresses keeps a name within the 255 bytes of MPICH's ABI, with IPv6 too.
	maxAddresses = 4
)

// name is written as "xmpi/SECRET/NAMESPACE/ADDRESS/...".
type name struct {
	secret    string
	namespace string // a digest of the listener's netprobe.Namespace
	addresses []netip.AddrPort
}

func (n name) String() string {
	parts := []string{scheme, n.secret, n.namespace}
	for _, address := range n.addresses {
		parts = append(parts, address.String())
	}
	return strings.Join(parts, "/")
}

// errName does not quote the text, which may be most of a secret.
var errName = errors.New("that is not the name of one of xmpi's ports")

func parseName(text string) (name, error) {
	parts := strings.Split(text, "/")
	if len(parts) < 3 || len(parts) > 3+maxAddresses || parts[0] != scheme {
		return name{}, errName
	}
	n := name{secret: parts[1], namespace: parts[2]}
	for _, part := range parts[3:] {
		address, err := netip.ParseAddrPort(part)
		if err != nil {
			return name{}, errName
		}
		n.addresses = append(n.addresses, address)
	}
	return n, nil
}

// socket returns the abstract socket at which the listener's own network namespace reaches it.
func (n name) socket() string { return "@xmpi-port-" + digest(n.secret) }

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
