package mpi

import (
	"cmp"
	"fmt"
	"os"
	"sync"

	"github.com/hpcbench/hpcbench/native"
)

// ErrNotFound is wrapped by the error of [Open] when no library is installed.
var ErrNotFound = native.ErrNotFound

// A Library is a loaded MPI. A process can hold only one.
type Library struct {
	file      *native.Library
	path      string
	core      string // the file that implements MPI, which differs from path for a wrapper
	abi       ABI
	version   string
	constants map[string]int64
	functions sync.Map // of native.Symbol, by name
	pending   sync.Map // the set of the requests, batches and windows whose memory MPI still uses

	world, self *Comm
	threaded    bool // InitThread has initialized it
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
	if err := keepSignalHandlers(); err != nil {
		return nil, err
	}
	l, err := load(path)
	if err != nil {
		return nil, err
	}
	l.abi, err = l.identify()
	if err != nil {
		return nil, err
	}
	l.constants = l.resolve(l.abi)
	version := new(text)
	if err := l.begin("MPI_Get_library_version").pass(version.args()...).invoke(); err != nil {
		return nil, err
	}
	l.version = version.String()
	if err := l.leaveUnbound(); err != nil {
		return nil, err
	}
	return l, nil
}

// keepSignalHandlers applies those of the signalSettings that the user has not set.
func keepSignalHandlers() error {
	for name, value := range signalSettings {
		if _, set := os.LookupEnv(name); set {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// load opens the file, and checks that it is an MPI and the only one in the process.
func load(path string) (*Library, error) {
	var preloaded string
	if s := native.Interposed("PMPI_Init"); s != 0 {
		preloaded = s.File()
	}
	loadCrayTransport()
	// Open MPI's plug-ins find the library's symbols in the global scope.
	file, err := native.Open(cmp.Or(path, preloaded), native.Global, candidates()...)
	if err != nil {
		return nil, err
	}
	l := &Library{file: file, path: file.Path(), core: file.Path()}
	if s := file.Symbol("PMPI_Init"); s != 0 {
		l.core = s.File()
		if preloaded != "" && preloaded != l.core {
			return nil, fmt.Errorf("cannot use %s: this process already holds another MPI, %s; see LD_PRELOAD", l.core, preloaded)
		}
	}
	if l.function("MPI_Init") == 0 {
		return nil, fmt.Errorf("%s is no MPI: it does not define MPI_Init", l.Path())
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
// call, which is a preloaded tool's if there is one. A wrapper's entry point wins
// over a tool's, because the tool would call PMPI and bypass the wrapper.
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

// missing reports whether l is nil or the zero value.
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
