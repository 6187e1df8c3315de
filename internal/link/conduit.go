package link

// Plumber is a Link that lays conduits. It need have no routes.
type Plumber interface {
	// Reaches reports whether conduits to and from a peer are worth trying.
	Reaches(peer int) bool
	// Dial starts to lay a conduit that this rank writes to. It returns nil if it cannot.
	Dial(peer int, number uint32) Conduit
	// Accept returns the other end of the conduit that a peer has dialled under a number, or nil if
	// that has not arrived.
	Accept(peer int, number uint32) Conduit
}

// Conduit carries bytes one way, in order, with no headers of xmpi's. So they pass straight between
// the application's memory and the kernel's. It may break or stall at any time.
//
// Read and Write never block, and return how many bytes they moved. After they have moved none,
// a change wakes whoever has armed the link.
type Conduit interface {
	Read(into []byte) (int, error)
	// Write only borrows data, which must not change until it has been read or the reading end is
	// closed. It also carries on what Dial began, even with no data.
	Write(data []byte) (int, error)
	// Close waits for nothing. What is on its way may be lost.
	Close()
}
