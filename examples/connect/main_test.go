package main

import (
	"crypto/rand"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
)

func TestTheClientFindsTheServer(t *testing.T) {
	program, service := jobtest.Build(t, "examples/connect"), rand.Text()
	jobtest.Build(t, "cmd/xmpi-run") // Only the test's own goroutine may fail to.
	var server sync.WaitGroup
	defer server.Wait()
	server.Go(func() {
		output, err := jobtest.Launch(t, "-n 2", program, "serve", service)
		assert.NoError(t, err, output)
	})
	output, err := jobtest.Launch(t, "-n 3", program, "ask", service)
	assert.NoError(t, err, output)
	assert.Contains(t, output, "1 to 3 add up to 6, says a server of 2 ranks")
}
