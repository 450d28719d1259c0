package mpi

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/hpcbench/hpcbench/native"
)

// ErrNotFound is wrapped by the error of [Open] when no library is installed.
var ErrNotFound = native.ErrNotFound

// A Library is a loaded MPI. A process can hold only one.
type Library struct {
	file      *native.Library
	path      string
	core      string // the file that implements MPI: not file, if that is a wrapper
	abi       ABI
	version   string
	constants map[string]int64
	functions sync.Map // of native.Symbol, by name
	pending   sync.Map // the set of each *Request whose buffers MPI still uses

	world, self *Comm
	finalized   bool
}

// signalSettings keep transports from replacing the signal handlers of the Go
// runtime, which they do as they load.
var signalSettings = map[string]string{
	"UCX_ERROR_SIGNALS":  "",
	"UCX_DEBUG_SIGNO":    "0",
	"HFI_NO_BACKTRACE":   "1",
	"IPATH_NO_BACKTRACE": "1",
}

// Open loads the library at path, which may be a wrapper that links an MPI. It
// does not join a job.
//
// With an empty path it takes the MPI that a preloaded tool has brought in, or
// else the one that the dynamic loader finds. If there are several, one in
// LD_LIBRARY_PATH wins, then that of a loaded Cray module, then the family of the
// launcher that started the process.
//
// It turns off MVAPICH's binding of the calling thread to one core, unless a
// variable such as MV2_CPU_MAPPING asks for that.
func Open(path string) (*Library, error) {
	for name, value := range signalSettings {
		if _, set := os.LookupEnv(name); !set {
			if err := os.Setenv(name, value); err != nil {
				return nil, err
			}
		}
	}
	var loaded string
	if s := native.Interposed("PMPI_Init"); s != 0 {
		loaded = s.File()
	}
	if path == "" {
		path = loaded
	}
	loadCrayTransport()
	// Open MPI's plug-ins find the library's symbols in the global scope.
	file, err := native.Open(path, native.Global, candidates()...)
	if err != nil {
		return nil, err
	}
	l := &Library{file: file, path: file.Path(), core: file.Path()}
	if s := file.Symbol("PMPI_Init"); s != 0 {
		if l.core = s.File(); loaded != "" && loaded != l.core {
			return nil, fmt.Errorf("cannot use %s: this process already holds another MPI, %s; see LD_PRELOAD", l.core, loaded)
		}
	}
	if l.function("MPI_Init") == 0 {
		return nil, fmt.Errorf("%s is no MPI: it does not define MPI_Init", l.Path())
	}
	if l.abi, err = l.identify(); err != nil {
		return nil, err
	}
	l.constants = l.resolve(l.abi)
	text := new(text)
	if err := l.begin("MPI_Get_library_version").pass(text.args()...).invoke(); err != nil {
		return nil, err
	}
	l.version = text.String()
	if err := l.leaveUnbound(); err != nil {
		return nil, err
	}
	return l, nil
}

// lookup finds a symbol in the library, or in what a wrapper has loaded itself.
func (l *Library) lookup(name string) native.Symbol {
	if s := l.file.Symbol(name); s != 0 {
		return s
	}
	return native.Interposed(name)
}

// function finds the entry point that a program linked with the library would
// call: a preloaded tool's, if there is one. A wrapper's own goes first, for a
// tool would pass it by on the way to PMPI.
func (l *Library) function(name string) native.Symbol {
	if known, ok := l.functions.Load(name); ok {
		return known.(native.Symbol)
	}
	s := l.lookup(name)
	if s != 0 && s.File() == l.core {
		s = native.Interposed(name)
	}
	l.functions.Store(name, s)
	return s
}

func (l *Library) missing() bool { return l == nil || l.file == nil }

// orZero lets the methods that return no error answer for a nil library.
func (l *Library) orZero() *Library {
	if l == nil {
		return new(Library)
	}
	return l
}

// ABI returns the library's binary interface.
func (l *Library) ABI() ABI { return l.orZero().abi }

// Version returns the text of MPI_Get_library_version, which may have many lines.
func (l *Library) Version() string { return l.orZero().version }

// Path returns the file that was opened.
func (l *Library) Path() string { return l.orZero().path }

// CorePath returns the file that implements MPI: for a wrapper, the one that it links.
func (l *Library) CorePath() string { return l.orZero().core }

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
	Funneled   Threads = "MPI_THREAD_FUNNELED"   // the one that called InitThread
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
	return world, err
}

func (l *Library) join(init *call) (world *Comm, err error) {
	if l.World() != nil {
		return nil, errors.New("MPI can be initialized only once")
	}
	runtime.LockOSThread()
	if err := init.invoke(); err != nil {
		runtime.UnlockOSThread()
		return nil, err
	}
	l.world, l.self = l.predefinedComm("MPI_COMM_WORLD"), l.predefinedComm("MPI_COMM_SELF")
	for _, c := range []*Comm{l.world, l.self} {
		// Communicators inherit the handler, and calls without one use that of these two.
		err = errors.Join(err, l.begin("MPI_Comm_set_errhandler").comm(c).constant("MPI_ERRORS_RETURN").do(), c.locate())
	}
	if err != nil {
		return nil, err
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
		s.Finish()
	}
	runtime.UnlockOSThread()
	return nil
}

// ProcessorName returns the name of this rank's host.
func (l *Library) ProcessorName() (string, error) {
	text := new(text)
	err := l.begin("MPI_Get_processor_name").pass(text.args()...).do()
	return text.String(), err
}
