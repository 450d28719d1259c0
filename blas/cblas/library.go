// Package cblas calls the gemm of any BLAS, loaded at run time: OpenBLAS, BLIS,
// MKL, Cray's LibSci, netlib's, or a wrapper round one of them such as FlexiBLAS.
//
// It uses the CBLAS interface, or the Fortran one where that is all there is.
// Every integer is passed in 64 bits, of which a library with 32-bit integers
// reads the lower half, so both kinds work and neither has to be recognised.
//
// A slice that is too short for its matrix gives an error, never a panic.
package cblas

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/native"
)

// sonames has each threaded build before the serial one of its library. On RHEL
// and Fedora libblas.so.3 is netlib's, libopenblas.so.0 and libblis.so.4 are
// serial, and the suffixes o and p stand for OpenMP and pthreads. On Debian those
// three names lead to the best build that is installed.
var sonames = slices.Concat(
	libSci("_mp"),
	[]string{
		"libflexiblas.so.3", "libopenblaso.so.0", "libopenblasp.so.0", "libblas.so.3", "libopenblas.so.0",
		"libmkl_rt.so.3", "libmkl_rt.so.2", "libmkl_rt.so",
		"libblis-mt.so.5", "libblis-mt.so.4", "libbliso.so.4", "libblisp.so.4", "libblis.so.5", "libblis.so.4",
		"libopenblaso64.so.0", "libopenblasp64.so.0", "libopenblaso64_.so.0", "libopenblasp64_.so.0",
		"libopenblas64.so.0", "libopenblas64_.so.0", "libblas64.so.3", "libcblas.so.3",
	},
	libSci(""),
)

// libSci lists the names of Cray's LibSci, whose builds with OpenMP have the suffix _mp.
func libSci(suffix string) []string {
	var names []string
	for _, version := range []string{".6", ".5", ""} {
		for _, compiler := range []string{"gnu", "cray", "intel", "aocc", "amd", "nvidia"} {
			names = append(names, "libsci_"+compiler+suffix+".so"+version)
		}
	}
	return names
}

// letters start the names of the routines, in the order of [Library.routines].
const letters = "sdcz"

// A Library is a loaded BLAS.
type Library struct {
	native   *native.Library
	vendor   *native.Library // the same, or the back end of a FlexiBLAS
	routines [len(letters)]routine
	// transposeLetters spells each blas.Transpose for the Fortran interface.
	transposeLetters string
}

// An api is one of the two interfaces of a BLAS. Its value is the pattern of the
// name of a gemm, in which a letter gives the type.
type api string

const (
	cblasAPI   api = "cblas_%cgemm"
	fortranAPI api = "%cgemm_"
)

// A routine is the gemm of one type. Its symbol is 0 if the library has none.
type routine struct {
	symbol native.Symbol
	api    api
}

// Open loads the BLAS at path or, if path is empty, the one that the dynamic
// loader finds. It must have a gemm of at least one type. The error wraps
// [native.ErrNotFound] if there is no such library.
func Open(path string) (*Library, error) {
	loaded, vendor, err := load(path)
	if err != nil {
		return nil, err
	}
	l := bind(loaded, vendor, cblasAPI, fortranAPI)
	if !slices.ContainsFunc(l.routines[:], func(r routine) bool { return r.symbol != 0 }) {
		return nil, fmt.Errorf("%s is not a BLAS: it has no cblas_dgemm or dgemm_, nor a gemm of another type", loaded.Path())
	}
	return l, nil
}

// Fortran returns the library as seen through its Fortran interface alone.
func (l *Library) Fortran() *Library { return bind(l.native, l.vendor, fortranAPI) }

// Lowercase is [Library.Fortran] with the transposes spelled n, t and c, which
// the interface allows as well.
func (l *Library) Lowercase() *Library {
	lower := l.Fortran()
	lower.transposeLetters = strings.ToLower(lower.transposeLetters)
	return lower
}

// Path returns the file that the library was loaded from.
func (l *Library) Path() string { return l.native.Path() }

// Symbol returns a function of the library or of one that it links, such as its OpenMP
// runtime, or 0. For FlexiBLAS it looks in the back end.
func (l *Library) Symbol(name string) native.Symbol { return l.vendor.Symbol(name) }

// spellings lists the names that a C function has in ordinary builds, in builds
// with 64-bit integers, and in those that come with NumPy and SciPy.
func spellings(name string) []string {
	return []string{name, name + "64_", "scipy_" + name, "scipy_" + name + "64_"}
}

// bind finds the gemm of each type.
func bind(loaded, vendor *native.Library, apis ...api) *Library {
	l := &Library{native: loaded, vendor: vendor, transposeLetters: "NTC"}
	for i, letter := range letters {
		l.routines[i] = findGemm(loaded, letter, apis)
	}
	return l
}

// findGemm returns a type's gemm in the first of the interfaces that has it. A routine
// that the library defines itself goes before one of a library that it links.
// Otherwise a wrapper that defines only dgemm_ would be bypassed.
func findGemm(library *native.Library, letter rune, apis []api) routine {
	var linked routine
	for _, api := range apis {
		for _, name := range spellings(fmt.Sprintf(string(api), letter)) {
			found := routine{symbol: library.Symbol(name), api: api}
			if library.Defines(name) {
				return found
			}
			if linked.symbol == 0 {
				linked = found
			}
		}
	}
	return linked
}

// function returns the named function under any of its spellings, or 0.
func function(library *native.Library, name string) native.Symbol {
	for _, name := range spellings(name) {
		if s := library.Symbol(name); s != 0 {
			return s
		}
	}
	return 0
}
