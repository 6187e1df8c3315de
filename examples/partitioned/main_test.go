package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
)

func TestChecksItsOwnAnswer(t *testing.T) {
	output, err := jobtest.Launch(t, "--lab 2 -n 3", jobtest.Build(t, "examples/partitioned"))
	require.NoError(t, err, output)
	require.Contains(t, output, "10 steps, each sent in 8 partitions and checked in 2")
}
