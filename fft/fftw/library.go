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

// craySuffix ends the names of Cray's FFTW, which is tuned for its machine and so goes before the system's.
const craySuffix = ".so.mpi31.3"

// A Library is the interface in its two precisions. One of them may be nil.
type Library struct {
	Double, Single *Precision
}

// A Precision is the functions that share the prefix fftw_ or fftwf_.
type Precision struct {
	// Path is the file that was loaded.
	Path string
	// Origin is the file that FFTW itself is in. It differs from Path for a wrapper,
	// which defines some of the functions and links FFTW for the rest.
	Origin string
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
//
// The error for a library that is not installed wraps [native.ErrNotFound].
func Open(path string) (*Library, error) {
	// MKL calls the C maths library without linking it. If this fails, so will MKL, and say why.
	_, _ = native.Open("", native.Global, "libm.so.6")
	first, err := native.Open(path, native.Local, "libfftw3"+craySuffix, "libfftw3.so.3", "libfftw3f"+craySuffix, "libfftw3f.so.3")
	if err != nil {
		return nil, err
	}
	var l Library
	l.Double, err = load(first, "fftw", "libfftw3")
	if err != nil {
		return nil, err
	}
	l.Single, err = load(first, "fftwf", "libfftw3f")
	if err != nil {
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

// load binds the precision whose functions have the prefix, and whose file, in FFTW,
// has the stem. It returns nil if the library lacks that precision.
func load(file *native.Library, prefix, stem string) (*Precision, error) {
	if file.Symbol(prefix+"_execute") == 0 {
		// Only FFTW's own files look beside themselves. A wrapper's missing precision
		// must not come from FFTW, whose results would pass under the wrapper's name.
		if !strings.HasPrefix(filepath.Base(file.Path()), "libfftw3") {
			return nil, nil
		}
		var err error
		file, err = beside(file.Path(), stem)
		if file == nil {
			return nil, err
		}
	}
	p := &Precision{Path: file.Path(), Origin: file.Path(), Version: filepath.Base(file.Path())}
	err := file.Bind(map[string]*native.Symbol{
		prefix + "_plan_many_dft":     &p.planComplex,
		prefix + "_plan_many_dft_r2c": &p.planFromReal,
		prefix + "_plan_many_dft_c2r": &p.planToReal,
		prefix + "_execute":           &p.execute,
		prefix + "_destroy_plan":      &p.destroy,
		prefix + "_execute_dft":       &p.executeComplex,
		prefix + "_execute_dft_r2c":   &p.executeFromReal,
		prefix + "_execute_dft_c2r":   &p.executeToReal,
	})
	if err != nil {
		return nil, err
	}
	if version := file.Symbol(prefix + "_version"); version != 0 {
		p.Version = native.GoString(uintptr(version))
		p.Origin = version.File()
	}
	p.forgetWisdom = file.Symbol(prefix + "_forget_wisdom")
	p.importWisdom = file.Symbol(prefix + "_import_wisdom_from_filename")
	p.exportWisdom = file.Symbol(prefix + "_export_wisdom_to_filename")
	return p, p.loadThreads(file, prefix, stem)
}

// findThreads returns the file that has the functions for threads: the library
// itself, or one of FFTW's two beside it. It returns nil if there is none.
func (p *Precision) findThreads(library *native.Library, prefix, stem string) (*native.Library, error) {
	if library.Symbol(prefix+"_init_threads") != 0 {
		return library, nil
	}
	file, err := beside(p.Origin, stem+"_threads")
	if err != nil || file != nil && file.Symbol(prefix+"_init_threads") != 0 {
		return file, err
	}
	return beside(p.Origin, stem+"_omp")
}

// loadThreads binds and starts the library's threads, if it has any.
func (p *Precision) loadThreads(library *native.Library, prefix, stem string) error {
	file, err := p.findThreads(library, prefix, stem)
	if file == nil || mkl.Sequential(file) {
		return err
	}
	var initialize native.Symbol
	err = file.Bind(map[string]*native.Symbol{
		prefix + "_init_threads":       &initialize,
		prefix + "_plan_with_nthreads": &p.planWithThreads,
	})
	if err != nil {
		return err
	}
	status := int32(initialize.Call())
	if status == 0 {
		return fmt.Errorf("%s_init_threads of %s failed", prefix, file.Path())
	}
	return nil
}

// Threaded reports whether plans can use several threads.
func (p *Precision) Threaded() bool { return p.planWithThreads != 0 }
