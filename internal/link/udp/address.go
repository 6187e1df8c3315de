package udp

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/netip"
)

// ErrAddress reports an address that no link of this kind could have published.
var ErrAddress = errors.New("bad UDP link address")

// MTUs from minMTU, which every IP host accepts, to maxMTU, the longest IP packet, are usable.
const (
	minMTU = 576
	maxMTU = math.MaxUint16
)

// address is what a link tells its peers. Integers are little-endian.
//
//	0       2               6                    10 or 22
//	+-------+---------------+--------------------+-------+
//	|  MTU  |   capacity    |     IP address     | port  |
//	+-------+---------------+--------------------+-------+
type address struct {
	mtu, capacity int
	socket        netip.AddrPort
}

const socketAt = 6

func (a address) encode() []byte {
	b := binary.LittleEndian.AppendUint16(nil, uint16(a.mtu))
	b = binary.LittleEndian.AppendUint32(b, uint32(a.capacity))
	b = append(b, a.socket.Addr().AsSlice()...)
	return binary.LittleEndian.AppendUint16(b, a.socket.Port())
}

func parseAddress(b []byte) (address, error) {
	var a address
	if len(b) > socketAt && a.socket.UnmarshalBinary(b[socketAt:]) == nil {
		a.mtu, a.capacity = int(binary.LittleEndian.Uint16(b)), int(binary.LittleEndian.Uint32(b[2:]))
	}
	if !a.socket.IsValid() || a.mtu < minMTU || a.capacity == 0 {
		return address{}, fmt.Errorf("%w %x; run the same version of xmpi on every host", ErrAddress, b)
	}
	return a, nil
}

// payload returns what is left of an IP packet of the given length after the IP and UDP headers.
func (a address) payload(packet int) int {
	if a.socket.Addr().Is4() {
		return packet - 20 - 8
	}
	return packet - 40 - 8
}
