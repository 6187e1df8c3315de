package model

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

func TestRandomViewsAgreeWithANaiveFile(t *testing.T) {
	for _, p := range []simworld.Placement{
		{Ranks: 1, PerHost: 1}, {Ranks: 2, PerHost: 1}, {Ranks: 3, PerHost: 3}, {Ranks: 5, PerHost: 2, Shuffled: true}, {Ranks: 8, PerHost: 3},
	} {
		dir := t.TempDir()
		p.Run(t, func(t *testing.T, c *xmpi.Comm, random *rand.Rand) { runFilePrograms(t, c, random, dir, false) })
	}
}

// Only here do the ranks write at the same time, and so could undo each other's bytes.
func TestRandomViewsInARealJob(t *testing.T) {
	for name, flags := range map[string]string{"one host": "-n 3", "two hosts": "--lab 2 -n 4 --link auto"} {
		t.Run(name, func(t *testing.T) {
			jobtest.Run(t, flags, func(world *xmpi.Comm) {
				dir := make([]byte, 4096)
				copy(dir, t.TempDir())
				require.NoError(t, xmpi.Bcast(background, world, dir, 0))
				runFilePrograms(t, world, rand.New(rand.NewPCG(uint64(world.Size()), 1)), string(bytes.TrimRight(dir, "\x00")), true)
			})
		})
	}
}

func runFilePrograms(t *testing.T, c *xmpi.Comm, random *rand.Rand, dir string, nonblocking bool) {
	files := 6
	if testing.Short() {
		files = 2
	}
	for i := range files {
		name := []string{"", "nfs:"}[i%2] + filepath.Join(dir, fmt.Sprint(i))
		f, err := c.OpenFile(background, name, xmpi.ModeReadWrite|xmpi.ModeCreate|xmpi.ModeExclusive|xmpi.ModeDeleteOnClose, nil)
		require.NoError(t, err)
		p := &fileProgram{t: t, comm: c, file: f, random: random, nonblocking: nonblocking}
		for p.step = range 16 {
			p.takeStep()
		}
		require.NoError(t, f.Close(background))
	}
}

// fileProgram is one rank's side of random accesses. Every rank draws those of all, and applies them to a model.
type fileProgram struct {
	t           *testing.T
	comm        *xmpi.Comm
	file        *xmpi.File
	random      *rand.Rand
	nonblocking bool // simulated ranks have no goroutines
	step        int
	model       []byte
}

func oneOf[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

// fileAccess is what all ranks do in one step.
type fileAccess struct {
	write, collective, nonblocking, ordered, individual, strided bool

	etype           *xmpi.Type
	views           []view
	offsets, counts []int
}

func (p *fileProgram) takeStep() {
	t, f, random := p.t, p.file, p.random
	if random.IntN(8) == 0 {
		size := random.IntN(2*len(p.model) + 1)
		require.NoError(t, f.SetSize(background, size))
		p.extend(size)
		p.model = p.model[:size]
	}
	choice := func() string { return oneOf(random, "automatic", "enable", "enable", "disable") }
	f.SetHints(xmpi.Hints{
		"romio_cb_read": choice(), "romio_cb_write": choice(), "romio_ds_read": choice(), "romio_ds_write": choice(),
		"cb_buffer_size": oneOf(random, "8192", "20001", "1048576"), "cb_nodes": oneOf(random, "1", "2", "99"),
		"cb_config_list": oneOf(random, "*:1", "*:*"), "striping_unit": oneOf(random, "", "1000", "65536"),
		"ind_rd_buffer_size": oneOf(random, "8192", "99999"), "ind_wr_buffer_size": oneOf(random, "8192", "99999"),
	})
	require.NoError(t, f.SetAtomic(background, random.IntN(8) == 0))
	a, rank := p.drawAccess(), p.comm.Rank()
	v := a.views[rank]
	require.NoError(t, f.SetView(background, xmpi.View{Displacement: v.displacement, Etype: a.etype, Filetype: v.Type}))
	what := fmt.Sprintf("step %d on %s, rank %d: %+v with %v", p.step, f.Path(), rank, []any{a.write, a.collective, a.offsets, a.counts}, f.Hints())

	var want []byte
	addresses := v.addresses(a.offsets[rank], a.counts[rank])
	if a.write {
		p.writeModel(a)
	}
	for _, address := range addresses {
		if address < len(p.model) {
			want = append(want, p.model[address])
		}
	}
	data := bytes.Repeat([]byte{0xee}, len(addresses))
	if a.write {
		copy(data, want)
	}
	require.Equal(t, len(want), p.access(a, data), what)
	require.True(t, bytes.Equal(append(want, bytes.Repeat([]byte{0xee}, len(data)-len(want))...), data), what)

	require.NoError(t, p.comm.Barrier(background))
	require.True(t, bytes.Equal(p.model, must(os.ReadFile(f.Path()))), what)
	end := must(f.Seek(0, io.SeekEnd))
	require.GreaterOrEqual(t, v.addresses(end, 1)[0], len(p.model), what)
	require.True(t, end == 0 || v.addresses(end-1, 1)[0] < len(p.model), what)
	require.NoError(t, p.comm.Barrier(background))
}

func (p *fileProgram) drawAccess() fileAccess {
	random, ranks := p.random, p.comm.Size()
	a := fileAccess{
		write: p.step == 0 || random.IntN(2) == 0, collective: random.IntN(3) > 0, nonblocking: random.IntN(3) == 0 && p.nonblocking,
		individual: random.IntN(2) == 0, strided: random.IntN(3) == 0,
		etype: must(xmpi.Contiguous(oneOf(random, 1, 4, 8, 8, 24, 300), must(xmpi.TypeOf[byte]()))),
	}
	a.ordered = a.collective && random.IntN(5) == 0
	unit, dense, most := a.etype.Size(), random.IntN(4) == 0, oneOf(random, 100, 10_000, 200_000)
	for rank := range ranks {
		v := view{drawFiletype(random, a.etype, random.IntN(3)), random.IntN(most), unit}
		count := random.IntN(1 + most*len(v.displacements)/v.extent)
		offset := random.IntN(1 + count/2)
		switch {
		case a.ordered && rank > 0:
			v, offset, count = a.views[0], a.offsets[rank-1]+a.counts[rank-1], random.IntN(1+a.counts[0])
		case dense:
			v, offset, count = view{interleaved(a.etype, rank, ranks), 3, unit}, 0, most/unit/ranks
		case random.IntN(8) == 0:
			count = 0
		}
		a.views, a.offsets, a.counts = append(a.views, v), append(a.offsets, offset), append(a.counts, count)
	}
	return a
}

func (p *fileProgram) extend(size int) {
	p.model = append(p.model, make([]byte, max(size-len(p.model), 0))...)
}

// writeModel gives a byte a value by its place and the step alone, so ranks that overlap agree.
func (p *fileProgram) writeModel(a fileAccess) {
	for rank, v := range a.views {
		for _, address := range v.addresses(a.offsets[rank], a.counts[rank]) {
			p.extend(address + 1)
			p.model[address] = byte((address + p.step<<20) * 2654435761 >> 16)
		}
	}
}

// access reads or writes data, checks where the pointer goes, and returns the bytes moved.
func (p *fileProgram) access(a fileAccess, data []byte) int {
	t, f, rank := p.t, p.file, p.comm.Rank()
	buffer := xmpi.Slice(data)
	if a.strided {
		buffer = xmpi.Typed(make([]byte, 3*len(data)), len(data), must(xmpi.Resized(must(xmpi.TypeOf[byte]()), 0, 3)))
		must(xmpi.Copy(buffer, xmpi.Slice(data)))
		defer func() { must(xmpi.Copy(xmpi.Slice(data), buffer)) }()
	}
	at := xmpi.Offset(a.offsets[rank])
	switch {
	case a.ordered:
		at = xmpi.Shared
		require.NoError(t, f.SeekShared(background, a.offsets[0], io.SeekStart))
		defer func() { require.Equal(t, a.offsets[0]+total(a.counts), must(f.SharedPosition(background))) }()
	case a.individual:
		at = xmpi.Individual
		must(f.Seek(a.offsets[rank], io.SeekStart))
		defer func() { require.Equal(t, a.offsets[rank]+a.counts[rank], must(f.Seek(0, io.SeekCurrent))) }()
	}
	form := slices.Index([][2]bool{{false, false}, {false, true}, {true, false}, {true, true}}, [2]bool{a.write, a.collective})
	if a.nonblocking {
		start := []func(xmpi.Position, xmpi.Buffer) (*xmpi.Request, error){f.Iread, f.IreadAll, f.Iwrite, f.IwriteAll}[form]
		return must(must(start(at, buffer)).Wait(background)).Bytes
	}
	run := []func(context.Context, xmpi.Position, xmpi.Buffer) (xmpi.Status, error){f.Read, f.ReadAll, f.Write, f.WriteAll}[form]
	return must(run(background, at, buffer)).Bytes
}
