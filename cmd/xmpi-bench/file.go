package main

import (
	"bytes"
	"os"
	"time"

	"github.com/xmpi-go/xmpi"
)

// The cases for files time a collective write or read of so many bytes from each rank. The file is in
// TMPDIR, which all hosts must share. It has been written once before and is never synced, so these
// time the library and the page cache, and no disk.
func init() {
	for name, view := range map[string]filetype{"array": arrayBlock, "records": interleavedRecords} {
		for way, write := range map[string]bool{"_read": false, "_write": true} {
			register(name+way, func(b *bench, bytes, iterations int) time.Duration {
				return b.accessFile(view, write, bytes, iterations)
			})
		}
	}
}

// A filetype returns a rank's, of at most n numbers.
type filetype func(rank, ranks, n int, number *xmpi.Type) *xmpi.Type

// arrayBlock is a block of a 3-D array. The order is Fortran's, in which even two ranks interleave.
func arrayBlock(rank, ranks, n int, number *xmpi.Type) *xmpi.Type {
	grid, block := must(xmpi.Dims(ranks, make([]int, 3))), []int{1, 1, 1}
	for i := 0; 2<<i <= n; i++ {
		block[i%3] *= 2
	}
	sizes, starts := make([]int, 3), make([]int, 3)
	for i, across := range grid {
		sizes[i], starts[i], rank = across*block[i], rank%across*block[i], rank/across
	}
	return must(xmpi.Subarray(sizes, block, starts, xmpi.OrderFortran, number))
}

// interleavedRecords deals out single numbers to the ranks in turn.
func interleavedRecords(rank, ranks, n int, number *xmpi.Type) *xmpi.Type {
	return must(xmpi.Subarray([]int{n, ranks}, []int{n, 1}, []int{0, rank}, xmpi.OrderC, number))
}

func (b *bench) createFile() *xmpi.File {
	path := make([]byte, 4096)
	if b.rank == 0 {
		file := must(os.CreateTemp("", "xmpi-bench-"))
		copy(path, file.Name())
		check(file.Close())
	}
	check(xmpi.Bcast(ctx, b.world, path, 0))
	return must(b.world.OpenFile(ctx, string(bytes.TrimRight(path, "\x00")), xmpi.ModeReadWrite|xmpi.ModeDeleteOnClose, nil))
}

func (b *bench) accessFile(view filetype, write bool, size, iterations int) time.Duration {
	number, start := must(xmpi.TypeOf[float64]()), xmpi.Offset(0)
	typ, file := view(b.rank, b.world.Size(), max(size/8, 1), number), b.createFile()
	check(file.SetView(ctx, xmpi.View{Etype: number, Filetype: typ}))
	own, back := b.out[b.rank*cacheLine:][:typ.Size()], b.in[:typ.Size()]
	access, data, first := file.ReadAll, back, own
	if write {
		access, data, first = file.WriteAll, own, b.out[b.rank*cacheLine+8:][:typ.Size()]
	}
	must(file.WriteAll(ctx, start, xmpi.Slice(first)))
	clear(back)
	b.barrier()
	began := time.Now()
	for range iterations {
		must(access(ctx, start, xmpi.Slice(data)))
	}
	b.barrier()
	elapsed := time.Since(began)
	if write {
		must(file.ReadAll(ctx, start, xmpi.Slice(back)))
	}
	b.require(bytes.Equal(back, own), "a file")
	check(file.Close(ctx))
	return elapsed
}
