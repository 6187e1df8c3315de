package model

import (
	"math/rand/v2"

	"github.com/xmpi-go/xmpi"
)

// filetype is a type beside the naive account of it: where each of its etypes lies. Its lower bound is zero.
type filetype struct {
	*xmpi.Type
	displacements []int
	extent        int
}

// drawFiletype nests constructors around an etype. Its displacements ascend, as a view needs.
func drawFiletype(random *rand.Rand, etype *xmpi.Type, depth int) filetype {
	if depth == 0 {
		return filetype{etype, []int{0}, etype.Size()}
	}
	old := drawFiletype(random, etype, depth-1)
	// Each constructor selects some of so many slots, which are elements of the old type.
	var typ *xmpi.Type
	var selected []int
	slots := 0
	block := func(start, length int) {
		for i := range length {
			selected = append(selected, start+i)
		}
		slots = max(slots, start+length)
	}
	switch random.IntN(4) {
	case 0:
		count, length := 1+random.IntN(5), 1+random.IntN(4)
		stride := length + random.IntN(4)
		for i := range count {
			block(i*stride, length)
		}
		typ = must(xmpi.Vector(count, length, stride, old.Type))
	case 1:
		var lengths, starts []int
		for i := range 1 + random.IntN(12) {
			lengths, starts = append(lengths, max(random.IntN(3), 1-i)), append(starts, slots+random.IntN(3))
			block(starts[i], lengths[i])
		}
		typ = must(xmpi.Indexed(lengths, starts, old.Type))
	case 2:
		rows, columns := 1+random.IntN(5), 1+random.IntN(8)
		top, left := random.IntN(rows), random.IntN(columns)
		height, width := 1+random.IntN(rows-top), 1+random.IntN(columns-left)
		for row := range height {
			block((top+row)*columns+left, width)
		}
		slots = rows * columns
		typ = must(xmpi.Subarray([]int{rows, columns}, []int{height, width}, []int{top, left}, xmpi.OrderC, old.Type))
	default:
		ranks, length := 1+random.IntN(3), 1+random.IntN(3)
		rank, size := random.IntN(ranks), ranks*length+random.IntN(20)
		for i := range size {
			if i/length%ranks == rank {
				block(i, 1)
			}
		}
		slots = size
		cyclic := []xmpi.Distribution{xmpi.DistributeCyclic}
		typ = must(xmpi.Darray(ranks, rank, []int{size}, cyclic, []int{length}, []int{ranks}, xmpi.OrderC, old.Type))
	}
	f := filetype{extent: slots*old.extent + random.IntN(2)*random.IntN(40)}
	for _, slot := range selected {
		for _, displacement := range old.displacements {
			f.displacements = append(f.displacements, slot*old.extent+displacement)
		}
	}
	f.Type = must(xmpi.Resized(typ, 0, f.extent))
	return f
}

// interleaved returns the filetype of a rank that has one etype in every so many.
func interleaved(etype *xmpi.Type, rank, ranks int) filetype {
	own := must(xmpi.Indexed([]int{1}, []int{rank}, etype))
	return filetype{must(xmpi.Resized(own, 0, ranks*etype.Size())), []int{rank * etype.Size()}, ranks * etype.Size()}
}

// view is one rank's.
type view struct {
	filetype
	displacement, unit int
}

// addresses returns where in the file each byte of some etypes lies.
func (v view) addresses(offset, count int) []int {
	all := make([]int, 0, count*v.unit)
	for i, n := offset, len(v.displacements); i < offset+count; i++ {
		start := v.displacement + i/n*v.extent + v.displacements[i%n]
		for b := range v.unit {
			all = append(all, start+b)
		}
	}
	return all
}
