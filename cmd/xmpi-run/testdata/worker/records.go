package main

import (
	"bytes"
	"log"
	"os"
	"path/filepath"

	"github.com/xmpi-go/xmpi"
)

// shareRecords has the ranks write neighbouring records of one file at once, alone and together, and checks that
// none undoes another's. Each host has the file in the directory of its name.
func shareRecords(world *xmpi.Comm, dir string) {
	const size, records, rounds = 100, 50, 8
	path := filepath.Join(dir, must(os.Hostname()), "records")
	file := must(world.OpenFile(ctx, path, xmpi.ModeReadWrite|xmpi.ModeCreate, nil))
	record := must(xmpi.Contiguous(size, must(xmpi.TypeOf[byte]())))
	dealt := must(xmpi.Resized(record, 0, world.Size()*size))
	check(file.SetView(ctx, xmpi.View{Displacement: world.Rank() * size, Etype: record, Filetype: dealt}))
	for round := range rounds {
		var row []byte
		for rank := range world.Size() {
			row = append(row, bytes.Repeat([]byte{byte(round<<4 | rank)}, size)...)
		}
		own := bytes.Repeat(row[world.Rank()*size:][:size], records)
		if round%4 == 3 {
			must(file.WriteAll(ctx, xmpi.Offset(0), xmpi.Slice(own)))
		} else {
			must(file.Write(ctx, xmpi.Offset(0), xmpi.Slice(own)))
		}
		check(file.Sync(ctx))
		all := make([]byte, len(row)*records)
		must(file.ReadAt(all, 0)) // which leaves every page in this host's cache
		if !bytes.Equal(all, bytes.Repeat(row, records)) {
			log.Fatalf("round %d: the file has wrong bytes", round)
		}
		check(world.Barrier(ctx))
	}
	check(file.Close(ctx))
}
