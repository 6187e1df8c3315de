package proto

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyRoundsInARowCountAgainstAnOffload(t *testing.T) {
	var o Offload
	fail := func(rounds int) {
		for range rounds {
			require.False(t, o.Lost)
			_, stale := o.Probe()
			_, alone := o.Probe()
			require.False(t, o.Answered(stale))
			require.Equal(t, o.Answered(alone), !o.Lost)
			require.False(t, o.Answered(alone), "a duplicate")
		}
	}
	inBatch, alone := o.Probe()
	require.True(t, ProbesOffload(inBatch) && ProbesOffload(alone))
	fail(maxProbes - 1)
	o.Answered(inBatch) // however late
	fail(maxProbes)
	require.True(t, o.Lost)

	inBatch, alone = o.Probe()
	require.False(t, o.Answered(alone), "a later try is one round")
	require.True(t, o.Lost)
	o.Answered(inBatch)
	require.False(t, o.Lost)
}
