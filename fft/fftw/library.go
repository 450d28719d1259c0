// Package fftw binds FFTW 3, or another library with its interface such as MKL,
// at run time.
//
// [Open] loads a library. Its Double and Single are the fftw_ and the fftwf_
// functions, and each makes a [Plan] from an [fft.Spec]. As in FFTW itself,
// only the execution of plans may be concurrent.
package fftw

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hpcbench/hpcbench/internal/native/mkl"
	"github.com/hpcbench/hpcbench/native"
)

// ErrNotFound is wrapped by the error for a library that is not installed.
var ErrNotFound = native.ErrNotFound

// craySuffix ends the names of Cray's FFTW, which is tuned for its machine and so goes before the system's.
const craySuffix = ".so.mpi31.3"

// A Library is the interface in its two precisions. One of them may be nil.
type Library struct {
	Double, Single *Precision
}

// A Precision is the functions that share the prefix fftw_ or fftwf_.
type Precision struct {
	// Path is the file that was loaded, and Origin the one that it links for the
	// rest of the interface. They differ for a wrapper.
	Path, Origin string
	// Version is the library's own description, such as fftw-3.3.10-sse2-avx.
	Version string

	planComplex, planFromReal, planToReal, execute, destroy native.Symbol
	executeComplex, executeFromReal, executeToReal          native.Symbol
	// A library may lack these.
	planWithThreads, importWisdom, exportWisdom, forgetWisdom native.Symbol
}

// Open loads the library at path, or the dynamic loader's libfftw3 if path is
// empty. Symbols are looked up in that file, then in what it links. FFTW keeps
// each precision, and its threads, in files of their own: those are looked for
// beside the first, under their usual names.
func Open(path string) (*Library, error) {
	// MKL calls the C maths library without linking it. If this fails, so will MKL, and say why.
	_, _ = native.Open("", native.Global, "libm.so.6")
	first, err := native.Open(path, native.Local, "libfftw3"+craySuffix, "libfftw3.so.3", "libfftw3f"+craySuffix, "libfftw3f.so.3")
	if err != nil {
		return nil, err
	}
	var l Library
	if l.Double, err = load(first, "fftw", "libfftw3"); err != nil {
		return nil, err
	}
	if l.Single, err = load(first, "fftwf", "libfftw3f"); err != nil {
		return nil, err
	}
	if l.Double == nil && l.Single == nil {
		return nil, fmt.Errorf("%s has no FFTW interface: it defines neither fftw_execute nor fftwf_execute", first.Path())
	}
	return &l, nil
}

// beside loads the file with the given stem from the folder of another. It
// returns nil if there is none.
func beside(other, stem string) (*native.Library, error) {
	suffixes := []string{".so.3", ".so", craySuffix}
	if strings.Contains(filepath.Base(other), craySuffix) {
		suffixes = []string{craySuffix} // Another build in that folder would not go with this one.
	}
	for _, suffix := range suffixes {
		path := filepath.Join(filepath.Dir(other), stem+suffix)
		if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
			return native.Open(path, native.Local)
		}
	}
	return nil, nil
}

// load binds one precision, and returns nil if the library lacks it.
func load(file *native.Library, prefix, stem string) (*Precision, error) {
	if file.Symbol(prefix+"_execute") == 0 {
		// A wrapper with one precision is not completed by the library that it
		// wraps, whose results would then pass under the wrapper's name.
		if !strings.HasPrefix(filepath.Base(file.Path()), "libfftw3") {
			return nil, nil
		}
		var err error
		if file, err = beside(file.Path(), stem); file == nil {
			return nil, err
		}
	}
	p := &Precision{Path: file.Path(), Origin: file.Path(), Version: filepath.Base(file.Path())}
	err := file.Bind(map[string]*native.Symbol{
		prefix + "_plan_many_dft": &p.planComplex, prefix + "_plan_many_dft_r2c": &p.planFromReal,
		prefix + "_plan_many_dft_c2r": &p.planToReal, prefix + "_execute": &p.execute, prefix + "_destroy_plan": &p.destroy,
		prefix + "_execute_dft": &p.executeComplex, prefix + "_execute_dft_r2c": &p.executeFromReal,
		prefix + "_execute_dft_c2r": &p.executeToReal,
	})
	if err != nil {
		return nil, err
	}
	if version := file.Symbol(prefix + "_version"); version != 0 {
		p.Version, p.Origin = native.GoString(uintptr(version)), version.File()
	}
	p.forgetWisdom = file.Symbol(prefix + "_forget_wisdom")
	p.importWisdom, p.exportWisdom = file.Symbol(prefix+"_import_wisdom_from_filename"), file.Symbol(prefix+"_export_wisdom_to_filename")
	return p, p.loadThreads(file, prefix, stem)
}

func (p *Precision) loadThreads(file *native.Library, prefix, stem string) (err error) {
	for _, flavour := range []string{"_threads", "_omp"} {
		if file == nil || file.Symbol(prefix+"_init_threads") == 0 {
			if file, err = beside(p.Origin, stem+flavour); err != nil {
				return err
			}
		}
	}
	if file == nil || mkl.Sequential(file) {
		return nil
	}
	var initialize native.Symbol
	if err := file.Bind(map[string]*native.Symbol{prefix + "_init_threads": &initialize, prefix + "_plan_with_nthreads": &p.planWithThreads}); err != nil {
		return err
	}
	if int32(initialize.Call()) == 0 {
		return fmt.Errorf("%s_init_threads of %s failed", prefix, file.Path())
	}
	return nil
}

// Threaded reports whether plans can use several threads.
func (p *Precision) Threaded() bool { return p.planWithThreads != 0 }
