package lab_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
)

func TestBadConfigNamesTheSetting(t *testing.T) {
	for want, config := range map[string]lab.Config{
		"hosts is -1":                  {Hosts: -1},
		"hosts is 251":                 {Hosts: 251},
		"rails is 9":                   {Rails: 9},
		"queues is 65":                 {Queues: 65},
		"MTU is 576":                   {MTU: 576},
		"loss percentage is 101":       {Loss: 101},
		"duplication percentage is -2": {Dup: -2},
		"corruption percentage is NaN": {Corrupt: math.NaN()},
		"bits a second is 8":           {Rate: 8},
	} {
		_, err := lab.New(config)
		require.ErrorIs(t, err, lab.ErrConfig)
		require.ErrorContains(t, err, want)
	}
}
