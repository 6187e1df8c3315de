package capi

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi"
)

// What MPI_Init sets.
var (
	initialized, finalized atomic.Bool
	threadLevel            int
	mainThread             int
	// threaded says that threads may call at once. It is set before they do, and stays.
	threaded bool
)

func (c *call) Init(argc, argv address) error {
	_, err := c.InitThread(argc, argv, mpi.THREAD_SINGLE)
	return err
}

func (*call) InitThread(_, _ address, required int) (int, error) {
	everyone, err := xmpi.Init()
	if err != nil {
		return 0, err
	}
	threadLevel, mainThread = max(min(required, mpi.THREAD_MULTIPLE), mpi.THREAD_SINGLE), unix.Gettid()
	if threadLevel == mpi.THREAD_MULTIPLE {
		threaded = true
	}
	defineComm(mpi.COMM_WORLD, "MPI_COMM_WORLD", everyone)
	defineComm(mpi.COMM_SELF, "MPI_COMM_SELF", everyone.Session().Self())
	describeJob(everyone.Size())
	infos.find(mpi.INFO_ENV).set("maxprocs", strconv.Itoa(everyone.Size()))
	infos.find(mpi.INFO_ENV).set("thread_level", threadLevels()[threadLevel])
	*knownWorld = World{int32(mpi.COMM_WORLD), int32(everyone.Rank()), int32(everyone.Size())}
	initialized.Store(true)
	return threadLevel, nil
}

func threadLevels() map[int]string {
	return map[int]string{
		mpi.THREAD_SINGLE: "MPI_THREAD_SINGLE", mpi.THREAD_FUNNELED: "MPI_THREAD_FUNNELED",
		mpi.THREAD_SERIALIZED: "MPI_THREAD_SERIALIZED", mpi.THREAD_MULTIPLE: "MPI_THREAD_MULTIPLE",
	}
}

var described sync.Once

// describeJob sets the predefined attributes.
func describeJob(size int) {
	described.Do(func() {
		environment.predefine(mpi.TAG_UB, xmpi.MaxTag, asInt)
		environment.predefine(mpi.HOST, mpi.PROC_NULL, asInt)
		environment.predefine(mpi.IO, mpi.ANY_SOURCE, asInt)
		environment.predefine(mpi.WTIME_IS_GLOBAL, 0, asInt)
		environment.predefine(mpi.UNIVERSE_SIZE, size, asInt)
		errorCodes.Lock()
		defer errorCodes.Unlock()
		errorCodes.lastUsed = environment.predefine(mpi.LASTUSEDCODE, 0, asInt).cell
		publishLastUsed()
	})
}

func (c *call) Finalize() error {
	self, world := comms.get(c, mpi.COMM_SELF), comms.get(c, mpi.COMM_WORLD)
	if c.err != nil {
		return c.err
	}
	// The attributes' callbacks may still use all of MPI.
	if err := cmp.Or(self.clearAttributes(), world.clearAttributes()); err != nil {
		return err
	}
	c.owner = fallback()
	err := xmpi.Finalize()
	knownWorld.Size = 0
	comms.define(mpi.COMM_SELF, nil)
	comms.define(mpi.COMM_WORLD, nil)
	finalized.Store(true)
	return err
}

func (*call) Initialized() (bool, error)  { return initialized.Load(), nil }
func (*call) Finalized() (bool, error)    { return finalized.Load(), nil }
func (*call) IsThreadMain() (bool, error) { return unix.Gettid() == mainThread, nil }

func (*call) QueryThread() (int, error) {
	if !initialized.Load() { // as sessions have
		return mpi.THREAD_MULTIPLE, nil
	}
	return threadLevel, nil
}

func (*call) Abort(_, code int) error {
	reason := fmt.Sprintf("called MPI_Abort with code %d", code)
	abort(code, reason)
	return errors.New(reason)
}

// abort ends the job, without losing what the program has printed.
func abort(status int, reason string) {
	host.Flush()
	xmpi.Abort(status, reason)
}
