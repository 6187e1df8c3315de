package xmpi_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

const creating = xmpi.ModeReadWrite | xmpi.ModeCreate

var twoPhase = xmpi.Hints{"collective_buffering": "true", "cb_buffer_size": "65536"}

func create(t *testing.T, c *xmpi.Comm, path string) *xmpi.File {
	f, err := c.OpenFile(background, path, creating, nil)
	require.NoError(t, err)
	return f
}

// commonDir returns a directory of rank 0's, in a real job.
func commonDir(t *testing.T, c *xmpi.Comm) string {
	dir := make([]byte, 4096)
	copy(dir, t.TempDir())
	require.NoError(t, xmpi.Bcast(background, c, dir, 0))
	return string(bytes.TrimRight(dir, "\x00"))
}

// interleavedView deals out records of a size to the ranks in turn.
func interleavedView(c *xmpi.Comm, size int) xmpi.View {
	record := must(xmpi.Contiguous(size, must(xmpi.TypeOf[byte]())))
	return xmpi.View{Displacement: c.Rank() * size, Etype: record, Filetype: must(xmpi.Resized(record, 0, c.Size()*size))}
}

func TestAppendAndTheInterfacesOfPackageIO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte("head "), 0o600))
	simworld.Run(t, sim.Faulty(1, 4), func(c *xmpi.Comm, _ *sim.Node) {
		f, own := create(t, c, "ufs:"+path), bytes.Repeat([]byte{byte('0' + c.Rank())}, c.Rank())
		require.NoError(t, f.SetView(background, interleavedView(c, 8)))
		require.Equal(t, []int{5, 5, 6, 8}[c.Rank()], must(f.Append(background, own)))
		if c.Rank() == 2 {
			must(fmt.Fprint(io.NewOffsetWriter(f, 11), " mid "))
		}
		must(f.Append(background, own))
		require.Equal(t, "122333 mid 122333", string(must(io.ReadAll(io.NewSectionReader(f, 5, 100)))))
		n, err := f.ReadAt(make([]byte, 4), 20)
		require.Equal(t, []any{2, io.EOF}, []any{n, err})
		require.NoError(t, f.Close(background))

		f = must(c.OpenFile(background, path, xmpi.ModeWriteOnly|xmpi.ModeAppend|xmpi.ModeDeleteOnClose, nil))
		again := must(c.OpenFile(background, path, f.Mode(), nil))
		require.Equal(t, []int{22, 22}, []int{must(f.Seek(0, io.SeekCurrent)), must(f.SharedPosition(background))})
		require.NoError(t, f.Close(background))
		require.NoFileExists(t, path)
		require.NoError(t, again.Close(background))
	})
}

// Rank 0 is at the call long before the last rank has deleted the old file.
func TestOpenCreatesNothingBeforeAllRanksHaveCome(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	simworld.Run(t, sim.Faulty(1, 2), func(c *xmpi.Comm, _ *sim.Node) {
		if c.Rank() == 0 {
			require.NoError(t, xmpi.Send[byte](background, c, nil, 1, 0))
		} else {
			must(xmpi.Recv[byte](background, c, nil, 0, 0))
			require.ErrorIs(t, xmpi.DeleteFile(path), os.ErrNotExist)
		}
		require.NoError(t, create(t, c, path).Close(background))
	})
}

func TestExternal32InAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	simworld.Run(t, sim.Faulty(1, 2), func(c *xmpi.Comm, _ *sim.Node) {
		f, own := create(t, c, path).As(xmpi.External32), []uint32{uint32(0x01020300 + c.Rank()), 7}
		require.NoError(t, f.SetView(background, interleavedView(c, 4)))
		require.Equal(t, 2, must(f.WriteAll(background, xmpi.Individual, xmpi.Slice(own))).Count)
		back := make([]uint32, 3)
		require.Equal(t, 2, must(f.ReadAll(background, xmpi.Offset(0), xmpi.Slice(back))).Count)
		require.Equal(t, append(own, 0), back)
		require.NoError(t, f.Close(background))
	})
	require.Equal(t, []byte{1, 2, 3, 0, 1, 2, 3, 1, 0, 0, 0, 7, 0, 0, 0, 7}, must(os.ReadFile(path)))
}

func TestACollectiveReadOfAFileThatClaimsToBeEmpty(t *testing.T) {
	for path, want := range map[string]string{"/dev/zero": "\x00\x00\x00\x00\x00", "/proc/version": "Linux"} {
		simworld.Run(t, sim.Faulty(1, 2), func(c *xmpi.Comm, _ *sim.Node) {
			f, got := must(c.OpenFile(background, path, xmpi.ModeReadOnly, twoPhase)), []byte("xxxxx")
			require.Equal(t, len(got), must(f.ReadAll(background, xmpi.Offset(0), xmpi.Slice(got))).Bytes)
			require.Equal(t, want, string(got))
			require.NoError(t, f.Close(background))
		})
	}
}

func TestHintsInUse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	simworld.Run(t, sim.Faulty(1, 2), func(c *xmpi.Comm, _ *sim.Node) {
		f := must(c.OpenFile(background, "NFS:"+path, creating, xmpi.Hints{
			"file_perm": "0400", "cb_nodes": "1", "cb_buffer_size": "1", "romio_ds_read": "DISABLE", "romio_cb_read": "perhaps", "unknown": "1",
		}))
		f.SetHints(xmpi.Hints{"cb_config_list": "*:*", "ind_rd_buffer_size": "-5"})
		require.Equal(t, xmpi.Hints{
			"cb_nodes": "1", "cb_buffer_size": "8192", "cb_config_list": "*:*", "ind_rd_buffer_size": "4194304", "ind_wr_buffer_size": "4194304",
			"romio_ds_read": "disable", "romio_ds_write": "automatic", "romio_cb_read": "automatic", "romio_cb_write": "automatic",
		}, f.Hints())
		require.EqualValues(t, 0o400, must(os.Stat(f.Path())).Mode())
		require.NoError(t, f.Close(background))
	})
}

func TestRanksAtOneFileAtOnce(t *testing.T) {
	jobtest.Run(t, "--lab 2 -n 4 --link auto", func(world *xmpi.Comm) {
		dir := commonDir(t, world)
		for i, use := range []func(*testing.T, *xmpi.Comm, *xmpi.File){takeTurnsAtSharedPointer, writeBetweenOthers, overlapAtomically} {
			for _, prefix := range []string{"", "nfs:"} {
				f := must(world.OpenFile(background, prefix+filepath.Join(dir, fmt.Sprint(i)), creating|xmpi.ModeDeleteOnClose, nil))
				use(t, world, f)
				require.NoError(t, f.Close(background))
			}
		}
	})
}

func takeTurnsAtSharedPointer(t *testing.T, c *xmpi.Comm, f *xmpi.File) {
	const threads, each = 3, 1000
	var wg sync.WaitGroup
	for thread := range threads {
		wg.Go(func() {
			for i := range each {
				record := []uint32{uint32((c.Rank()*threads+thread)*each + i)}
				assert.NoError(t, second(f.Write(background, xmpi.Shared, xmpi.Slice(record))))
			}
		})
	}
	wg.Wait()
	require.NoError(t, c.Barrier(background))
	records := make([]uint32, c.Size()*threads*each)
	require.Equal(t, 4*len(records), must(f.SharedPosition(background)))
	must(binary.Decode(must(os.ReadFile(f.Path())), binary.NativeEndian, records))
	slices.Sort(records)
	for i, record := range records {
		require.EqualValues(t, i, record)
	}
	require.Len(t, must(os.ReadDir(filepath.Dir(f.Path()))), 1, "the pointer is in no file")
}

// Even ranks sieve, and so write back their neighbours' bytes. Odd ranks write each record by itself.
func writeBetweenOthers(t *testing.T, c *xmpi.Comm, f *xmpi.File) {
	const records = 2000
	f.SetHints(xmpi.Hints{"romio_ds_write": []string{"enable", "disable"}[c.Rank()%2]})
	require.NoError(t, f.SetView(background, interleavedView(c, 64)))
	for round := range byte(10) {
		own, back := bytes.Repeat([]byte{round<<4 | byte(c.Rank())}, 64*records), make([]byte, 64*records)
		for range 1 + 10*(1-c.Rank()%2) {
			must(f.Write(background, xmpi.Offset(0), xmpi.Slice(own)))
		}
		require.NoError(t, c.Barrier(background))
		must(f.Read(background, xmpi.Offset(0), xmpi.Slice(back)))
		require.True(t, bytes.Equal(own, back), "round %d", round)
		require.NoError(t, c.Barrier(background))
	}
}

// All ranks write and read the same many runs, each by a call of its own.
func overlapAtomically(t *testing.T, c *xmpi.Comm, f *xmpi.File) {
	view := interleavedView(c, 8)
	view.Displacement = 0
	f.SetHints(xmpi.Hints{"romio_ds_write": "disable", "romio_ds_read": "disable"})
	require.NoError(t, f.SetView(background, view))
	require.NoError(t, f.SetAtomic(background, true))
	own, back := bytes.Repeat([]byte{byte('a' + c.Rank())}, 8*500), make([]byte, 8*500)
	for range 30 {
		must(f.Write(background, xmpi.Offset(0), xmpi.Slice(own)))
		must(f.Read(background, xmpi.Offset(0), xmpi.Slice(back)))
		require.Equal(t, len(back), strings.Count(string(back), string(back[:1])))
	}
}
