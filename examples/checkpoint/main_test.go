package main

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
)

func TestWritesThePlainMatrix(t *testing.T) {
	path := filepath.Join(t.TempDir(), "matrix")
	output, err := jobtest.Launch(t, "-n 3", jobtest.Build(t, "examples/checkpoint"), path)
	require.NoError(t, err, output)
	require.Contains(t, output, "saved and loaded 360000 numbers on 3 ranks")

	var want []byte
	for i := range side * side {
		want = binary.NativeEndian.AppendUint64(want, math.Float64bits(float64(i)))
	}
	want = append(want, "rank 0 had columns 0 to 199\nrank 1 had columns 200 to 399\nrank 2 had columns 400 to 599\n"...)
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, want, got)
}
