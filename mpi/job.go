package mpi

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/hpcbench/hpcbench/internal/native/destructors"
	"github.com/hpcbench/hpcbench/native"
)

// Init joins the job that started the process, by MPI_Init, and returns
// MPI_COMM_WORLD. It locks the calling goroutine to its thread, and only that
// goroutine may call MPI, up to [Library.Finalize].
func (l *Library) Init() (*Comm, error) {
	return l.join(l.begin("MPI_Init").ints(0, 0))
}

// Threads says which goroutines may call MPI.
type Threads string

// The levels of thread support.
const (
	Funneled   Threads = "MPI_THREAD_FUNNELED"   // the goroutine that called InitThread
	Serialized Threads = "MPI_THREAD_SERIALIZED" // any, one at a time
	Multiple   Threads = "MPI_THREAD_MULTIPLE"   // any, at once
)

// InitThread is [Library.Init] at a level of thread support. If the library
// grants less, it finalizes and fails.
func (l *Library) InitThread(level Threads) (*Comm, error) {
	var provided int32
	world, err := l.join(l.begin("MPI_Init_thread").ints(0, 0).constant(string(level)).pass(native.Ptr(&provided)))
	if err == nil && int64(provided) < l.constants[string(level)] {
		return nil, errors.Join(fmt.Errorf("%s does not support %s", l.Path(), level), l.Finalize())
	}
	if err == nil {
		l.threaded = true
	}
	return world, err
}

// join makes a call that initializes MPI, and sets up the predefined communicators.
func (l *Library) join(initialize *call) (*Comm, error) {
	if l.World() != nil {
		return nil, errors.New("MPI can be initialized only once")
	}
	runtime.LockOSThread()
	if err := initialize.invoke(); err != nil {
		runtime.UnlockOSThread()
		return nil, err
	}
	l.world = l.predefinedComm("MPI_COMM_WORLD")
	l.self = l.predefinedComm("MPI_COMM_SELF")
	for _, c := range []*Comm{l.world, l.self} {
		// New communicators inherit the error handler. A call that takes no
		// communicator uses the handler of one of these two.
		if err := l.begin("MPI_Comm_set_errhandler").comm(c).constant("MPI_ERRORS_RETURN").do(); err != nil {
			return nil, err
		}
		if err := c.queryRankAndSize(); err != nil {
			return nil, err
		}
	}
	return l.world, nil
}

// World returns MPI_COMM_WORLD, or nil before [Library.Init].
func (l *Library) World() *Comm { return l.orZero().world }

// Self returns MPI_COMM_SELF, or nil before [Library.Init].
func (l *Library) Self() *Comm { return l.orZero().self }

// Finalize leaves the job. Every rank calls it, from the goroutine that joined.
func (l *Library) Finalize() error {
	if err := l.begin("MPI_Finalize").do(); err != nil {
		return err
	}
	l.finalized = true
	if s := l.lookup("PMPI_Finalize"); s != 0 && abis[l.abi].leavesAtExit {
		destructors.Run(s)
	}
	runtime.UnlockOSThread()
	return nil
}

// ProcessorName returns the name of this rank's host.
func (l *Library) ProcessorName() (string, error) {
	name := new(text)
	err := l.begin("MPI_Get_processor_name").pass(name.args()...).do()
	return name.String(), err
}
