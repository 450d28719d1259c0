package cblas

import (
	"debug/elf"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/native/mkl"
	"github.com/hpcbench/hpcbench/native"
)

// ThreadVariables are the environment variables from which libraries take their
// number of threads when they load, beside OMP_NUM_THREADS.
var ThreadVariables = []string{"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "BLIS_NUM_THREADS", "MKL_NUM_THREADS"}

var threadSetters = []string{"openblas_set_num_threads", "bli_thread_set_num_threads", "MKL_Set_Num_Threads", "flexiblas_set_num_threads"}

// SetThreads sets the threads of OpenBLAS, BLIS, MKL or FlexiBLAS for the whole
// process. Other libraries follow only the environment.
func (l *Library) SetThreads(n int) {
	for _, name := range threadSetters {
		if set := function(l.native, name); set != 0 {
			set.Call(native.Int(n))
		}
	}
}

// Serial reports whether the library is known to run on one thread whatever it
// is told. It is false for a library that gives no evidence either way.
func (l *Library) Serial() bool {
	for _, name := range []string{"openblas_get_parallel", "bli_info_get_enable_threading"} {
		if threaded := function(l.vendor, name); threaded != 0 {
			return int32(threaded.Call()) == 0
		}
	}
	if _, backEnd := l.FlexiBLAS(); backEnd != "" && l.vendor == l.native {
		// The back end names no vendor, so FlexiBLAS's name for it is all there is.
		return isNetlib(backEnd)
	}
	file := realPath(l.vendor)
	if name := filepath.Base(file); isLibSci(name) {
		return !strings.Contains(name, "_mp.")
	}
	// Debian's libblas.so.3 of BLIS exports none of BLIS's own functions.
	if filepath.Base(filepath.Dir(file)) == "blis-serial" {
		return true
	}
	return mkl.Sequential(l.vendor) || cannotStartThreads(file)
}

var (
	// runtimeLibrary matches the libraries of the C and Fortran languages.
	runtimeLibrary = regexp.MustCompile(`^(ld-linux|lib(c|m|mvec|gcc_s|gfortran|quadmath|pthread)\.so)`)
	// threadStarter matches the functions by which code might start a thread, or load code that does.
	threadStarter = regexp.MustCompile(`^(pthread_create|thrd_create|clone|syscall|fork|dl|_?GOMP_|__kmpc_)`)
)

// cannotStartThreads reports whether a file, like netlib's BLAS, links nothing
// but its language's run time, and takes from that no means to start a thread.
func cannotStartThreads(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it was only read
	libraries, err := file.ImportedLibraries()
	if err != nil || slices.ContainsFunc(libraries, func(name string) bool { return !runtimeLibrary.MatchString(name) }) {
		return false
	}
	symbols, err := file.DynamicSymbols()
	return err == nil && !slices.ContainsFunc(symbols, func(s elf.Symbol) bool {
		return s.Section == elf.SHN_UNDEF && threadStarter.MatchString(s.Name)
	})
}
