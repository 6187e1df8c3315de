package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"

	"github.com/xmpi-go/xmpi"
)

const (
	arena     = 64 << 20
	cacheLine = 64
)

var ctx = context.Background()

// bench is what all cases share.
type bench struct {
	world        *xmpi.Comm
	rank, last   int
	out          []byte // holds the pattern, and is never written
	in           []byte
	data, result []float64 // see numbers
	cleanUps     []func()  // run before Finalize
}

func newBench(world *xmpi.Comm) *bench {
	b := &bench{world: world, rank: world.Rank(), last: world.Size() - 1, out: make([]byte, arena), in: make([]byte, arena)}
	for i := range b.out {
		b.out[i] = byte(i * 2654435761 >> 13)
	}
	return b
}

// numbers returns a collective's memory. Element k of data is k plus the rank. It is the same memory
// each time, as in a program's loop, and is all written, so no page is new to the timed part.
func (b *bench) numbers(n int) (data, result []float64) {
	if len(b.data) < n {
		b.data, b.result = make([]float64, n), make([]float64, n)
	}
	for k := range n {
		b.data[k], b.result[k] = float64(k+b.rank), -1
	}
	return b.data[:n], b.result[:n]
}

// party reports whether this rank takes part in two-party cases.
func (b *bench) party() bool { return b.rank == 0 || b.rank == b.last }

func (b *bench) barrier() { check(b.world.Barrier(ctx)) }

func (b *bench) signal(to, tag int) { check(xmpi.Send[byte](ctx, b.world, nil, to, tag)) }

func (b *bench) await(from, tag int) { must(xmpi.Recv[byte](ctx, b.world, nil, from, tag)) }

func (b *bench) require(ok bool, what string) {
	if !ok {
		xmpi.Abort(statusWrongData, fmt.Sprintf("xmpi-bench: rank %d: wrong data in %s", b.rank, what))
	}
}

func (b *bench) requirePattern(data []byte, what string) {
	b.require(bytes.Equal(data, b.out[:len(data)]), what)
}

// fill is C's memset. It copies from a short run, which stays in the nearest cache.
func fill(data []byte, value byte) {
	const byWords, run = 512, 4 << 10
	at := 0
	for word := uint64(value) * 0x0101010101010101; at+8 <= min(len(data), byWords); at += 8 {
		binary.NativeEndian.PutUint64(data[at:], word)
	}
	for ; at < min(len(data), byWords); at++ {
		data[at] = value
	}
	for at < len(data) {
		at += copy(data[at:], data[:min(at, run)])
	}
}

// requireFilled reads every cache line of data, as a program that uses it would.
func (b *bench) requireFilled(data []byte, value byte, what string) {
	for at := 0; at < len(data); at += cacheLine {
		if data[at] != value {
			b.require(false, what)
		}
	}
}

// limit refuses a size that a case cannot run.
func limit(name string, bytes, most int) {
	if bytes > most {
		xmpi.Abort(statusUsage, fmt.Sprintf("xmpi-bench: %s takes at most %d bytes here", name, most))
	}
}

func check(err error) {
	if err != nil {
		xmpi.Abort(statusFailed, "xmpi-bench: "+err.Error())
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
