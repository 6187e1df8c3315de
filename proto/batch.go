package proto

// MaxBatchFrames bounds a Batch. It is also what every kernel accepts in one UDP_SEGMENT send.
const MaxBatchFrames = 64

// Batch is a run of frames that leave together. All are of one length but the last, which may be
// shorter, so that segmentation offload can cut them from one datagram.
//
// Frame i is its slice of Heads followed by its slice of Body. Body is nil when Heads holds whole
// frames; otherwise it is the application's own memory, sent with no staging copy.
type Batch struct {
	Heads      []byte
	HeadStride int
	Body       []byte
	BodyStride int
	// Plain forbids that offload: each frame leaves as a datagram of its own.
	Plain bool
}

// Frames returns the number of frames in t.
func (t *Batch) Frames() int {
	if len(t.Heads) <= t.HeadStride {
		return 1
	}
	return (len(t.Heads) + t.HeadStride - 1) / t.HeadStride
}

// Bytes returns the length of all frames together.
func (t *Batch) Bytes() int { return len(t.Heads) + len(t.Body) }

// Stride returns the length of each frame but the last.
func (t *Batch) Stride() int { return t.HeadStride + t.BodyStride }

// Frame returns the two parts of frame i.
func (t *Batch) Frame(i int) (head, body []byte) {
	return cut(t.Heads, t.HeadStride, i, i+1), cut(t.Body, t.BodyStride, i, i+1)
}

// Slice returns the batch of frames [from, to).
func (t *Batch) Slice(from, to int) Batch {
	return Batch{
		Heads: cut(t.Heads, t.HeadStride, from, to), HeadStride: t.HeadStride,
		Body: cut(t.Body, t.BodyStride, from, to), BodyStride: t.BodyStride,
	}
}

func cut(b []byte, stride, from, to int) []byte { return b[from*stride : min(to*stride, len(b))] }
