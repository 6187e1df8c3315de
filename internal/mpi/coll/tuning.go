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
	treeSegment = 256 << 10
	// minShared is the least that is worth its readers' answers, to be copied once for all of them.
	minShared = 16 << 10
	// From minStriped on, up to maxStripes ranks of a host carry a broadcast across the network.
	minStriped = 2 * treeSegment
	maxStripes = 4
	// networkHop is what a message between hosts costs, in messages within one.
	networkHop = 8

	// minShare is the least share that is worth a message from every other rank.
	minShare = 2 << 10
	// A long reduction has about slabSize in flight at a time, in pieces of minPiece to maxPiece.
	slabSize = 1 << 20
	minPiece = 16 << 10
	maxPiece = 512 << 10
	// minRecvReduce is the least piece that is worth reducing as it is received.
	minRecvReduce = 64 << 10

	// Up to maxDirect ranks, or past maxRelayedBlock, each block goes straight to where it belongs.
	// Otherwise blocks are relayed in fewer messages.
	maxDirect       = 8
	maxRelayedBlock = 256
	// maxLeaderBlock is the largest block that is cheaper to pass through its host's leader than
	// to send over the network by itself.
	maxLeaderBlock = 6 << 10
	// minPaced is the least block that is never eager in an all-to-all. Its round trip passes during the other
	// blocks, and a few such from different ranks would overflow a receive ring.
	minPaced = 160 << 10
	// maxDisseminated is the mean block up to which an allgather relays.
	maxDisseminated = 2 << 10
	// maxPacked is the longest allgather whose fewer messages repay copying it together and apart.
	maxPacked = 512 << 10
	// maxRelayed bounds the bytes that a rank stages to relay them.
	maxRelayed = 1 << 20
)

// travelsWhole reports whether an allreduce among n ranks sends its vector whole. That takes fewer
// steps, and more bytes the more ranks there are. Otherwise each rank reduces a share.
func travelsWhole(size, n int) bool { return size <= 16<<10 || size <= 64<<10 && size*n <= 256<<10 }
