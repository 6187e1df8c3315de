package xmpi_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

// smallDisk returns the root of a file system of 256 KiB. It is mounted nowhere, and so ends with the test.
func smallDisk(t *testing.T) string {
	labtest.Require(t)
	config := must(unix.Fsopen("tmpfs", unix.FSOPEN_CLOEXEC))
	defer unix.Close(config)
	require.NoError(t, errors.Join(unix.FsconfigSetString(config, "size", "256k"), unix.FsconfigCreate(config)))
	root := must(unix.Fsmount(config, unix.FSMOUNT_CLOEXEC, 0))
	t.Cleanup(func() { unix.Close(root) })
	return fmt.Sprintf("/proc/self/fd/%d", root)
}

func requireErrno(t *testing.T, err error, errno unix.Errno, path string) {
	t.Helper()
	require.ErrorIs(t, err, xmpi.ErrIO)
	require.ErrorIs(t, err, errno)
	require.ErrorContains(t, err, path)
}

func TestAFullDiskFailsEveryRank(t *testing.T) {
	path := filepath.Join(smallDisk(t), "file")
	simworld.Run(t, sim.Faulty(1, 3), func(c *xmpi.Comm, _ *sim.Node) {
		f, tooMuch := create(t, c, path), make([]byte, 1<<20)
		for _, aggregate := range []string{"enable", "disable"} {
			f.SetHints(xmpi.Hints{"romio_cb_write": aggregate, "cb_buffer_size": "65536"})
			require.NoError(t, f.SetView(background, interleavedView(c, 8)))
			_, err := f.WriteAll(background, xmpi.Offset(0), xmpi.Slice(tooMuch))
			requireErrno(t, err, unix.ENOSPC, path)

			// Only the last rank has anything to write.
			require.NoError(t, f.SetView(background, xmpi.View{}))
			_, err = f.WriteAll(background, xmpi.Shared, xmpi.Slice(tooMuch[:c.Rank()/2*len(tooMuch)]))
			requireErrno(t, err, unix.ENOSPC, path)
		}
		_, err := f.Append(background, []byte("more"))
		require.NoError(t, f.SetSize(background, 0))
		requireErrno(t, err, unix.ENOSPC, path)
		requireErrno(t, f.Preallocate(background, len(tooMuch)), unix.ENOSPC, path)

		n, err := f.WriteAt(tooMuch, 0)
		requireErrno(t, err, unix.ENOSPC, path)
		require.Less(t, n, len(tooMuch))

		require.NoError(t, f.SetSize(background, 0))
		must(f.Append(background, []byte{byte('a' + c.Rank())}))
		require.NoError(t, f.Close(background))
	})
	require.Equal(t, "abc", string(must(os.ReadFile(path))))
}

func TestOpenFailsOnEveryRankIfOnAny(t *testing.T) {
	dir := t.TempDir()
	good, missing := filepath.Join(dir, "good"), filepath.Join(dir, "missing", "file")
	require.NoError(t, os.WriteFile(good, []byte("kept"), 0o600))
	simworld.Run(t, sim.Faulty(1, 3), func(c *xmpi.Comm, _ *sim.Node) {
		open := func(path string, mode xmpi.FileMode) error { return second(c.OpenFile(background, path, mode, nil)) }
		requireErrno(t, open(missing, creating), unix.ENOENT, missing)
		requireErrno(t, open(good, creating|xmpi.ModeExclusive), unix.EEXIST, good)
		requireErrno(t, open(dir, xmpi.ModeReadOnly), unix.EISDIR, dir)
		requireErrno(t, xmpi.DeleteFile(missing), unix.ENOENT, missing)

		// As when one host has not mounted the file system.
		err := open([]string{good, good, missing}[c.Rank()], creating)
		requireErrno(t, err, unix.ENOENT, missing)
		require.ErrorIs(t, err, fs.ErrNotExist)

		never := filepath.Join(dir, "never")
		require.ErrorIs(t, open(never, xmpi.ModeReadOnly|xmpi.ModeCreate), xmpi.ErrMode)
		require.ErrorIs(t, open(never, []xmpi.FileMode{creating, 0, creating}[c.Rank()]), xmpi.ErrMode)
		require.ErrorIs(t, open(never, []xmpi.FileMode{creating, xmpi.ModeReadOnly, creating}[c.Rank()]), xmpi.ErrNotSame)
		require.NoFileExists(t, never)
	})
	require.Equal(t, "kept", string(must(os.ReadFile(good))))
}

func TestADeniedPermissionFailsEveryRank(t *testing.T) {
	jobtest.Run(t, "-n 3", func(world *xmpi.Comm) {
		dir := commonDir(t, world)
		locked := filepath.Join(dir, "locked")
		if world.Rank() == 0 {
			require.NoError(t, os.WriteFile(locked, nil, 0))
		}
		for denied := range world.Size() {
			path, user := filepath.Join(dir, "open"), (*proc.User)(nil)
			if world.Rank() == denied {
				path = locked
				if os.Geteuid() == 0 { // whom no mode stops
					user = &proc.User{UID: 65534, GID: 65534}
				}
			}
			require.NoError(t, os.WriteFile(filepath.Join(dir, "open"), nil, 0o600))
			err := user.Do(func() error { return second(world.OpenFile(background, path, creating, nil)) })
			requireErrno(t, err, unix.EACCES, locked)
		}
	})
}

func TestEveryRankOpensANewFileThatItsOwnerMayNotWrite(t *testing.T) {
	jobtest.Run(t, "-n 2", func(world *xmpi.Comm) {
		dir, user := commonDir(t, world), (*proc.User)(nil)
		if os.Geteuid() == 0 { // whom no mode stops
			user = &proc.User{UID: 65534, GID: 65534}
			require.NoError(t, errors.Join(os.Chmod(filepath.Dir(dir), 0o755), os.Chmod(dir, 0o777)))
		}
		path := filepath.Join(dir, "new")
		open := func() error {
			f, err := world.OpenFile(background, path, creating, xmpi.Hints{"file_perm": "0400"})
			if err != nil {
				return err
			}
			return errors.Join(second(f.Append(background, []byte{1})), f.Close(background))
		}
		require.NoError(t, user.Do(open))
		require.Equal(t, []byte{1, 1}, must(os.ReadFile(path)))
		requireErrno(t, user.Do(open), unix.EACCES, path)
		require.EqualValues(t, 0o400, must(os.Stat(path)).Mode())
		require.NoError(t, world.Barrier(background))
	})
}

func TestOneRanksMistakeIsNoErrorOfReadsThatMeetTheEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, make([]byte, 50), 0o600))
	simworld.Run(t, sim.Faulty(1, 3), func(c *xmpi.Comm, _ *sim.Node) {
		f := must(c.OpenFile(background, path, xmpi.ModeReadOnly, twoPhase))
		require.ErrorIs(t, second(f.ReadAll(background, xmpi.Offset(-c.Rank()/2), xmpi.Slice(make([]byte, 100)))), xmpi.ErrArgument)
		require.NoError(t, f.Close(background))
	})
}

func TestBadArgumentsOfOneRankFailAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	simworld.Run(t, sim.Faulty(1, 3), func(c *xmpi.Comm, _ *sim.Node) {
		f, word, odd := create(t, c, path), xmpi.Slice([]int64{1}), c.Rank()%2
		backwards := must(xmpi.Indexed([]int{1, 1}, []int{1, 0}, must(xmpi.TypeOf[int64]())))
		require.ErrorIs(t, f.SetView(background, []xmpi.View{{}, {Filetype: backwards}}[odd]), xmpi.ErrView)
		require.ErrorIs(t, f.SetSize(background, odd), xmpi.ErrNotSame)
		require.ErrorIs(t, f.SetAtomic(background, odd == 1), xmpi.ErrNotSame)
		require.ErrorIs(t, f.SeekShared(background, odd, io.SeekStart), xmpi.ErrNotSame)
		require.ErrorIs(t, f.SeekShared(background, -1, io.SeekCurrent), xmpi.ErrArgument)

		require.NoError(t, f.SetView(background, interleavedView(c, 8)))
		require.ErrorIs(t, second(f.WriteAll(background, xmpi.Offset(-odd), word)), xmpi.ErrArgument)
		for _, at := range []xmpi.Position{xmpi.Individual, xmpi.Shared} {
			require.ErrorIs(t, second(f.ReadAll(background, at, xmpi.Slice(make([]byte, 8+odd)))), xmpi.ErrType)
		}
		outside := xmpi.Typed([]int64{0}, 1+odd, must(xmpi.TypeOf[int64]()))
		require.ErrorIs(t, second(f.WriteAll(background, xmpi.Offset(0), outside)), xmpi.ErrBounds)
		require.ErrorIs(t, second(f.Refusing([]error{nil, xmpi.ErrCount}[odd]).Append(background, []byte{1})), xmpi.ErrCount)
		must(f.WriteAll(background, xmpi.Offset(0), word))
		require.NoError(t, f.Close(background))
		require.ErrorIs(t, second(f.Write(background, xmpi.Offset(0), word)), fs.ErrClosed)
		require.ErrorIs(t, f.Close(background), xmpi.ErrClosed)

		for mode, want := range []error{xmpi.ModeReadOnly: xmpi.ErrReadOnly, xmpi.ModeWriteOnly | xmpi.ModeSequential: xmpi.ErrSequential} {
			if want != nil {
				f = must(c.OpenFile(background, path, xmpi.FileMode(mode), nil))
				require.ErrorIs(t, second(f.WriteAll(background, xmpi.Offset(0), word)), want)
				require.ErrorIs(t, f.SetSize(background, 0), want)
				require.NoError(t, f.Close(background))
			}
		}
	})
}

func TestAFileNamesTheFailedRank(t *testing.T) {
	for seed := range uint64(40) {
		path, victim := filepath.Join(t.TempDir(), "file"), int(seed%4)
		config := sim.Faulty(seed, 4)
		config.RanksPerHost = 2
		leaks, err := simjob.RunAndAudit(sim.New(config), core.Overrides{}, func(rank simjob.Rank) {
			c := simworld.New(rank, nil)
			f := must(c.OpenFile(background, path, creating|xmpi.ModeDeleteOnClose, twoPhase))
			require.NoError(t, f.SetView(background, interleavedView(c, 8)))
			must(c.Agree(background, 0))
			if c.Rank() == victim {
				rank.DieAfter(time.Duration(1+seed) * 150 * time.Microsecond)
			}
			var err error
			for data := xmpi.Slice(make([]byte, 100_000)); err == nil; {
				if _, err = f.WriteAll(background, xmpi.Offset(0), data); err == nil {
					_, err = f.ReadAll(background, xmpi.Offset(0), data)
				}
			}
			if !errors.Is(err, xmpi.ErrAbandoned) { // another rank's word may come before the launcher's
				requireFailureOf(t, victim, err)
			}
			require.Error(t, f.Close(background))
		})
		require.NoError(t, err, "seed %d", seed)
		require.Empty(t, leaks, "seed %d", seed)
	}
}

func TestAContextThatEndsLeavesNoRankWaitingOnAFile(t *testing.T) {
	jobtest.Run(t, "-n 4", func(world *xmpi.Comm) {
		f := create(t, world, filepath.Join(commonDir(t, world), "file"))
		require.NoError(t, world.Barrier(background))
		if data := xmpi.Slice([]int64{1}); world.Rank() == 0 {
			ended, cancel := context.WithCancel(background)
			cancel()
			require.ErrorIs(t, second(f.WriteAll(ended, xmpi.Offset(0), data)), context.Canceled)
			require.Error(t, f.Close(ended))
			require.NoError(t, world.Barrier(background))
		} else {
			require.NoError(t, world.Barrier(background))
			require.ErrorIs(t, second(f.WriteAll(background, xmpi.Offset(0), data)), xmpi.ErrAbandoned)
			require.ErrorIs(t, f.Close(background), xmpi.ErrAbandoned)
		}
		require.NoError(t, world.Barrier(background))
	})
}
