package capi

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi"
)

// threaded says that threads may call at once. It is set before they do, and stays.
var threaded bool

func (c *call) Init(argc, argv address) error {
	_, err := c.InitThread(argc, argv, mpi.THREAD_SINGLE)
	return err
}

func (*call) InitThread(_, _ address, required int) (int, error) {
	everyone, err := xmpi.Init()
	if err != nil {
		return 0, err
	}
	threadLevel := max(min(required, mpi.THREAD_MULTIPLE), mpi.THREAD_SINGLE)
	if threadLevel == mpi.THREAD_MULTIPLE {
		threaded = true
	}
	defineComm(mpi.COMM_WORLD, "MPI_COMM_WORLD", everyone)
	defineComm(mpi.COMM_SELF, "MPI_COMM_SELF", everyone.Session().Self())
	describeJob(everyone.Session())
	rememberComm(mpi.COMM_WORLD)
	rememberComm(mpi.COMM_SELF)
	setInfo(mpi.INFO_ENV, pair{"maxprocs", strconv.Itoa(everyone.Size())})
	setInfo(mpi.INFO_ENV, pair{"thread_level", threadLevels()[threadLevel]})
	shim.status.threadLevel, shim.status.mainThread = int32(threadLevel), int32(unix.Gettid())
	shim.status.initialized.Store(1)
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
func describeJob(s *xmpi.Session) {
	described.Do(func() {
		environment.predefine(mpi.TAG_UB, xmpi.MaxTag, asInt)
		environment.predefine(mpi.HOST, mpi.PROC_NULL, asInt)
		environment.predefine(mpi.IO, mpi.ANY_SOURCE, asInt)
		environment.predefine(mpi.WTIME_IS_GLOBAL, 0, asInt)
		if slots := s.Universe(); slots != xmpi.Undefined {
			environment.predefine(mpi.UNIVERSE_SIZE, slots, asInt)
		}
		if program := s.Program(); program != xmpi.Undefined {
			environment.predefine(mpi.APPNUM, program, asInt)
		}
		lastUsed := cells{addressOf(&shim.status.lastUsedCode), true} // the shim keeps it up to date
		lastUsed.set(0, max(lastUsed.get(0), mpi.ERR_LASTCODE))
		environment.attach(&attribute{handle: mpi.LASTUSEDCODE, width: asInt, cell: lastUsed})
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
	for _, handle := range []int{mpi.COMM_SELF, mpi.COMM_WORLD} {
		invoke(shim.forgetComm, handle)
		comms.define(handle, nil)
	}
	shim.status.finalized.Store(1)
	return err
}

// Abort leaves C's streams to the shim, which has flushed them.
func (*call) Abort(_, code int) error {
	reason := fmt.Sprintf("called MPI_Abort with code %d", code)
	xmpi.Abort(code, reason)
	return errors.New(reason)
}
