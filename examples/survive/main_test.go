package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
)

func TestItReplacesARank(t *testing.T) {
	output, err := jobtest.Launch(t, "--keep-going -n 4", jobtest.Build(t, "examples/survive"))
	require.NoError(t, err, "%s", output)
	require.Regexp(t, `rank 1 on \S+ .*killed.*; the job goes on`, output)
	require.Contains(t, output, "9592 primes below 100000, with 4 of 4 ranks at work")
}
