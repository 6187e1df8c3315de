package file

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// fileSystem is what matters of one: when its users must lock.
type fileSystem int

const (
	// local is served by this kernel alone, so its locks are cheap and bind every writer. All writes take one,
	// which lets some of them read, modify and write.
	local fileSystem = iota
	// nfs needs a lock around every access. Without one, Linux's client serves stale pages, and
	// widens a write to the whole page that it has cached (nfs_can_extend_write).
	nfs
	// other is trusted to keep POSIX's promises, as Lustre and GPFS do. Its locks may be slow, absent or
	// private to a host, so only atomic mode uses them.
	other
)

// disk is the type of a block device.
const disk = fs.ModeDevice

const zfsMagic = 0x2fc12fc1

var localMagics = []int64{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
	unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic,
}

// prefixes are those by which ROMIO's users name a file system, as in "nfs:/home/data".
var prefixes = []string{"ufs", "nfs", "xfs", "lustre", "gpfs", "panfs", "pvfs2", "daos", "ime", "quobyte", "testfs"}

func splitName(name string) (prefix, path string) {
	if prefix, path, ok := strings.Cut(name, ":"); ok && slices.Contains(prefixes, strings.ToLower(prefix)) {
		return strings.ToLower(prefix), path
	}
	return "", name
}

// Delete removes a file.
func Delete(name string) error {
	_, path := splitName(name)
	return unlink(path)
}

func unlink(path string) error { return pathError("unlink", path, unix.Unlink(path)) }

func pathError(operation, path string, err error) error {
	if err == nil {
		return nil
	}
	return asIO(&fs.PathError{Op: operation, Path: path, Err: err})
}

// descriptor is this rank's open file. Its errors are all ErrIO.
type descriptor struct {
	file     *os.File
	system   fileSystem
	readable bool
	kind     fs.FileMode // its type: none for a regular file
	dirty    atomic.Bool // changed since the last sync

	// locking is held with a byte-range lock. Those belong to the descriptor, and so exclude none of its own users.
	locking sync.Mutex
}

// openDescriptor opens a file, with flags for creating it.
func openDescriptor(name string, mode Mode, flags int, perm fs.FileMode) (*descriptor, error) {
	prefix, path := splitName(name)
	access := os.O_RDWR // also of a write-only file, for sieving
	if mode.has(ReadOnly) {
		access = os.O_RDONLY
	}
	file, err := os.OpenFile(path, access|flags, perm)
	if errors.Is(err, unix.EACCES) && mode.has(WriteOnly) {
		access = os.O_WRONLY
		file, err = os.OpenFile(path, access|flags, perm)
	}
	if err != nil {
		return nil, asIO(err)
	}
	d := &descriptor{file: file, system: other, readable: access != os.O_WRONLY}
	if err := d.identify(prefix); err != nil {
		file.Close()
		return nil, err
	}
	return d, nil
}

// ownerAccess is what the other ranks need to open a file that the first has created.
const ownerAccess = 0o600

// createDescriptor opens a file that the mode may create. A new one has ownerAccess whatever perm says, and
// lent is what perm did not give.
func createDescriptor(name string, mode Mode, perm fs.FileMode) (d *descriptor, lent fs.FileMode, err error) {
	if lent = ownerAccess &^ perm; lent != 0 && mode.has(Create) {
		d, err = openDescriptor(name, mode, os.O_CREATE|os.O_EXCL, perm|lent)
		if !errors.Is(err, fs.ErrExist) {
			return d, lent, err
		}
	}
	d, err = openDescriptor(name, mode, mode.creationFlags(), perm)
	return d, 0, err
}

// deny takes some permissions from the file.
func (d *descriptor) deny(perm fs.FileMode) error {
	if perm == 0 {
		return nil
	}
	info, err := d.file.Stat()
	if err != nil {
		return asIO(err)
	}
	return asIO(d.file.Chmod(info.Mode() &^ perm))
}

func (d *descriptor) identify(prefix string) error {
	info, err := d.file.Stat()
	if err != nil {
		return asIO(err)
	}
	if info.IsDir() {
		return pathError("open", d.file.Name(), unix.EISDIR)
	}
	d.kind = info.Mode().Type()
	var system unix.Statfs_t
	if err := d.call("statfs", func(fd int) error { return unix.Fstatfs(fd, &system) }); err != nil {
		return err
	}
	switch {
	case prefix == "nfs" || system.Type == unix.NFS_SUPER_MAGIC:
		d.system = nfs
	case info.Mode().IsRegular() && slices.Contains(localMagics, system.Type):
		d.system = local
	}
	return nil
}

// call makes a system call that package os lacks.
func (d *descriptor) call(operation string, call func(fd int) error) error {
	raw, err := d.file.SyscallConn()
	if err == nil {
		closed := raw.Control(func(fd uintptr) {
			for err = unix.EINTR; errors.Is(err, unix.EINTR); {
				err = call(int(fd))
			}
		})
		err = cmp.Or(closed, err)
	}
	return pathError(operation, d.file.Name(), err)
}

// size asks a network file system's server, and not its cache.
func (d *descriptor) size() (int, error) {
	if d.kind == disk { // whose inode has no size
		end, err := d.file.Seek(0, io.SeekEnd)
		return int(end), asIO(err)
	}
	var status unix.Statx_t
	err := d.call("stat", func(fd int) error {
		return unix.Statx(fd, "", unix.AT_EMPTY_PATH|unix.AT_STATX_FORCE_SYNC, unix.STATX_SIZE, &status)
	})
	return int(status.Size), err
}

func (d *descriptor) truncate(size int) error {
	d.dirty.Store(true)
	return asIO(d.file.Truncate(int64(size)))
}

// allocate reserves room for the first size bytes.
func (d *descriptor) allocate(size int) error {
	if size == 0 {
		return nil
	}
	d.dirty.Store(true)
	err := d.call("fallocate", func(fd int) error { return unix.Fallocate(fd, 0, 0, int64(size)) })
	if !errors.Is(err, unix.EOPNOTSUPP) {
		return err
	}
	// NFS before 4.2 has no such call.
	zeros := make([]byte, min(size, remoteSieveSize))
	at, err := d.size()
	for ; err == nil && at < size; at += len(zeros) {
		_, err = d.writeAt(zeros[:min(len(zeros), size-at)], at)
	}
	return err
}

func (d *descriptor) sync() error {
	if !d.dirty.Swap(false) || d.kind != 0 && d.kind != disk {
		return nil
	}
	err := d.file.Sync()
	if err != nil {
		d.dirty.Store(true)
	}
	return asIO(err)
}
