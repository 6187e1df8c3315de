package link

// Memory reads the memory of other ranks on this host, so that a long message is copied once. The engine
// serialises all calls on it. It lasts as long as the links that it came with.
type Memory interface {
	// Reaches reports whether a peer is another rank of this host.
	Reaches(peer int) bool
	// Read fills into from any address of a peer's. If it reports false, into holds anything.
	Read(peer int, into []byte, address uint64) bool

	// Shared returns this rank's SharedBytes, which all the others have mapped.
	Shared() []byte
	// View returns the bytes at an address of a rank's, if they lie in its Shared. The rank may be this one.
	View(rank int, address uint64, size int) []byte

	// Locality returns where a rank of this host runs. All of them get the same answer once Init is done.
	Locality(rank int) Locality
}

// SharedBytes is the size of Memory.Shared.
const SharedBytes = 1 << 20

// Locality numbers the NUMA node and the last-level cache that a rank is bound within. Either is -1 if there is none.
type Locality struct{ Node, Cache int32 }

// Within returns the size bytes at an address of memory that its owner has at base, or nil if they lie elsewhere.
func Within(memory []byte, base, address uint64, size int) []byte {
	if offset := address - base; size <= len(memory) && offset <= uint64(len(memory)-size) {
		return memory[offset:][:size:size]
	}
	return nil
}
