package proto

// OffloadProbeFrames is the length of a batch that probes. A window can shrink to no less, so an offload
// that passes so many stops nothing.
const OffloadProbeFrames = minWindow

// The Seq of such a FrameProbe has bits that PathMTU's never has.
const probeAlone, probeInBatch Seq = 1 << 16, 1 << 17

// ProbesOffload reports whether the Seq of a FrameProbe is Offload's.
func ProbesOffload(probe Seq) bool { return probe >= probeAlone }

// Offload finds out whether a path loses batches where single frames pass.
//
// A round is a batch of probes and then one alone, all of one length. An answer to the last only speaks
// against the offload. Silence says nothing, so neither a stopped peer nor a narrow path counts.
type Offload struct {
	// Lost holds from maxProbes such rounds in a row until any frame of a batch is answered.
	Lost bool

	probing  bool // nothing of the round has been answered
	round    uint16
	failures uint8
}

// Probe starts a round, and returns the Seq of its FrameProbes.
func (o *Offload) Probe() (inBatch, alone Seq) {
	o.round++
	o.probing = true
	return probeInBatch, probeAlone | Seq(o.round)
}

// Answered takes the answer to a probe, and reports whether to Probe again.
func (o *Offload) Answered(probe Seq) bool {
	switch {
	case probe == probeInBatch:
		*o = Offload{round: o.round}
		return false
	case !o.probing || o.Lost || probe != probeAlone|Seq(o.round):
		return false
	}
	o.failures++
	o.probing, o.Lost = false, o.failures == maxProbes
	return !o.Lost
}
