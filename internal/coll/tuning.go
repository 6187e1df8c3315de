package coll

// Where algorithms change. Sizes are in bytes.
const (
	// A short message costs its sender far less than its flight, so its trees are wide. A long one
	// costs each parent its size for every child.
	hostFanout    = 8
	networkFanout = 4
	longFanout    = 2
	maxShortTree  = 16 << 10
	// treeSegment is what a rank in a tree or a scan takes in before it passes it on.
	treeSegment = 128 << 10

	// maxShortAllreduce is the longest vector that travels whole. Past it, each rank reduces a
	// share.
	maxShortAllreduce = 16 << 10
	// minShare is the least share that is worth a message from every other rank.
	minShare = 2 << 10
	// A long reduction has about slabSize in flight at a time, in pieces of up to maxPiece.
	slabSize = 1 << 20
	maxPiece = 512 << 10
	// minAbsorbed is the least piece that repays an absorber.
	minAbsorbed = 64 << 10

	// Up to maxDirect ranks, or past maxRelayedBlock, each block goes straight to where it belongs.
	// Otherwise blocks are relayed in fewer messages.
	maxDirect       = 8
	maxRelayedBlock = 256
	// maxLeaderBlock is the largest block that is cheaper to pass through its host's leader than
	// to send over the network by itself.
	maxLeaderBlock = 2 << 10
	// maxRelayed bounds the bytes that a rank stages to relay them.
	maxRelayed = 1 << 20
)
