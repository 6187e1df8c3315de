package capi

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/xmpi-go/xmpi"
)

// file is an open file.
type file struct {
	*xmpi.File
	object
	amode int

	// The view, as the program named it. The file holds the types.
	etype, filetype *dtype
	datarep         *datarep

	split *xmpi.Request // of the split collective access that has begun
}

var files = newTable[file](filePrefix, "file", &mpi.ERR_FILE, &mpi.FILE_NULL)

func (c *call) file(i int) *file { return c.fileOf(c.args[i]) }

func (c *call) fileOf(handle int) *file {
	c.owner = &noFile
	f := files.get(c, handle)
	if f != nil {
		c.owner = &f.object
	}
	return f
}

func (c *call) fileOrNull(i int) *object {
	if c.owner = &noFile; c.args[i] != mpi.FILE_NULL {
		c.file(i)
	}
	return c.owner
}

// filename is a string whose call has no file yet.
func (c *call) filename(i int) string {
	c.owner = &noFile
	return c.string(i)
}

func (i *info) fileHints() xmpi.Hints {
	hints := xmpi.Hints{}
	for _, p := range i.all() {
		hints[p.key] = p.value
	}
	return hints
}

func toFileMode(amode int) (mode xmpi.FileMode) {
	for flag, ours := range map[int]xmpi.FileMode{
		mpi.MODE_RDONLY: xmpi.ModeReadOnly, mpi.MODE_WRONLY: xmpi.ModeWriteOnly, mpi.MODE_RDWR: xmpi.ModeReadWrite,
		mpi.MODE_CREATE: xmpi.ModeCreate, mpi.MODE_EXCL: xmpi.ModeExclusive, mpi.MODE_DELETE_ON_CLOSE: xmpi.ModeDeleteOnClose,
		mpi.MODE_UNIQUE_OPEN: xmpi.ModeUniqueOpen, mpi.MODE_SEQUENTIAL: xmpi.ModeSequential, mpi.MODE_APPEND: xmpi.ModeAppend,
	} {
		if amode&flag != 0 {
			mode, amode = mode|ours, amode&^flag
		}
	}
	return mode | xmpi.FileMode(uint32(amode))<<32 // flags that are unknown stay so
}

func (c *call) FileOpen(comm *comm, name string, amode int, hints *info) (int, error) {
	inner, err := comm.OpenFile(background, name, toFileMode(amode), hints.fileHints())
	if err != nil {
		return 0, err
	}
	bytes := types.find(mpi.BYTE)
	f := &file{File: inner, amode: amode, etype: bytes, filetype: bytes, datarep: nativeRep}
	f.setHandler(noFile.handler())
	f.prefix, f.instance, f.handle = filePrefix, comm.Session(), files.add(f)
	return f.handle, nil
}

func (c *call) FileClose(cell cells) error {
	f := c.fileOf(cell.get(0))
	if f == nil {
		return nil
	}
	err := f.Close(background)
	if f.split != nil { // which nobody else will report
		_, failed := f.split.Wait(background)
		err = cmp.Or(failed, err)
	}
	cell.set(0, mpi.FILE_NULL)
	files.remove(f.handle)
	return c.retire(&f.object, cmp.Or(err, f.etype.release(), f.filetype.release()))
}

func (*call) FileDelete(name string, _ *info) error   { return xmpi.DeleteFile(name) }
func (*call) FileSync(f *file) error                  { return f.Sync(background) }
func (*call) FileGetAmode(f *file) (int, error)       { return f.amode, nil }
func (c *call) FileGetGroup(f *file) (int, error)     { return c.newGroup(f.Group(), nil) }
func (*call) FileGetSize(f *file) (int, error)        { return f.Size() }
func (*call) FileSetSize(f *file, size int) error     { return f.SetSize(background, size) }
func (*call) FilePreallocate(f *file, size int) error { return f.Preallocate(background, size) }
func (*call) FileGetAtomicity(f *file) (bool, error)  { return f.Atomic(), nil }
func (*call) FileSetAtomicity(f *file, on bool) error { return f.SetAtomic(background, on) }

func (*call) FileSetInfo(f *file, hints *info) error {
	f.SetHints(hints.fileHints())
	return nil
}

func (*call) FileGetInfo(f *file) (int, error) {
	used, hints := &info{pairs: []pair{memoryKinds}}, f.Hints()
	if len(f.Path()) < mpi.MAX_INFO_VAL {
		hints["filename"] = f.Path()
	}
	for _, key := range slices.Sorted(maps.Keys(hints)) {
		used.set(key, hints[key])
	}
	return infos.add(used), nil
}

func (c *call) FileSetView(f *file, displacement, etypeHandle, filetypeHandle int, name string, hints *info) error {
	etype, filetype, r := c.committed(etypeHandle), c.committed(filetypeHandle), c.datarep(name)
	view := xmpi.View{Displacement: displacement}
	if c.err == nil {
		view.Etype, view.Filetype = c.stored(r, etype), c.stored(r, filetype)
	}
	if displacement == mpi.DISPLACEMENT_CURRENT {
		view.Displacement = xmpi.DisplacementCurrent
	} else if displacement < 0 {
		view.Displacement = min(displacement, xmpi.DisplacementCurrent-1)
	}
	if !c.ok(f.Refusing(c.err).SetView(background, view)) {
		return c.err
	}
	f.SetHints(hints.fileHints())
	etype.hold()
	filetype.hold()
	etype, filetype, f.etype, f.filetype, f.datarep = f.etype, f.filetype, etype, filetype, r
	return cmp.Or(etype.release(), filetype.release())
}

func (c *call) FileGetView(f *file, name address) (displacement, etype, filetype int, err error) {
	if c.putString(name, mpi.MAX_DATAREP_STRING, f.datarep.name); c.err == nil {
		f.etype.hold()
		f.filetype.hold()
	}
	return f.View().Displacement, f.etype.handle, f.filetype.handle, nil
}

func (c *call) FileGetTypeExtent(f *file, t *dtype) (int, error) {
	if stored := c.stored(f.datarep, t); c.err == nil {
		return stored.Extent(), nil
	}
	return 0, nil
}

func (*call) FileGetByteOffset(f *file, offset int) (int, error) { return f.View().ByteOffset(offset) }
func (*call) FileGetPosition(f *file) (int, error)               { return f.Seek(0, io.SeekCurrent) }
func (*call) FileGetPositionShared(f *file) (int, error)         { return f.SharedPosition(background) }

// toWhence leaves a value that is none invalid.
func toWhence(whence int) int {
	return slices.Index([]int{io.SeekStart: mpi.SEEK_SET, io.SeekCurrent: mpi.SEEK_CUR, io.SeekEnd: mpi.SEEK_END}, whence)
}

func (*call) FileSeek(f *file, offset, whence int) error {
	_, err := f.Seek(offset, toWhence(whence))
	return err
}

func (*call) FileSeekShared(f *file, offset, whence int) error {
	return f.SeekShared(background, offset, toWhence(whence))
}
