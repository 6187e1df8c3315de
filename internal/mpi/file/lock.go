package file

import (
	"cmp"
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// The pauses between tries for a lock on NFS double from one to the other.
const minLockPause, maxLockPause = 200 * time.Microsecond, 50 * time.Millisecond

// needsLock reports whether an access must lock its bytes even outside atomic mode.
func (d *descriptor) needsLock(way direction) bool {
	return d.system == nfs || d.system == local && way == writing
}

// locked runs access with the bytes from lo up to hi locked, if wanted.
func (d *descriptor) locked(wanted bool, way direction, lo, hi int, access func() error) error {
	if !wanted {
		return access()
	}
	lock := unix.Flock_t{Type: unix.F_RDLCK, Start: int64(lo), Len: int64(hi - lo)}
	if way == writing {
		lock.Type = unix.F_WRLCK
	}
	d.locking.Lock()
	defer d.locking.Unlock()
	if err := d.call("lock", func(fd int) error { return d.acquire(fd, &lock) }); err != nil {
		return err
	}
	err := access()
	lock.Type = unix.F_UNLCK
	return cmp.Or(err, d.call("unlock", func(fd int) error { return unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &lock) }))
}

// acquire waits for a lock. Linux's NFS client would sleep for up to 30 s between its own tries, unless the
// server calls it back.
func (d *descriptor) acquire(fd int, lock *unix.Flock_t) error {
	if d.system != nfs {
		return unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLKW, lock)
	}
	for pause := minLockPause; ; pause = min(2*pause, maxLockPause) {
		if err := unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, lock); !errors.Is(err, unix.EAGAIN) {
			return err
		}
		time.Sleep(pause)
	}
}
