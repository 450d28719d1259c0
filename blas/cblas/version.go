package cblas

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/hpcbench/hpcbench/native"
)

var (
	versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)
	// libSciRelease is the folder of a release, as in /opt/cray/pe/libsci/24.03.0/GNU.
	libSciRelease = regexp.MustCompile(`/libsci/(\d[^/]*)/`)
)

// Version returns the library's name and version, such as "OpenBLAS 0.3.21", and
// the kernel that it chose for this CPU. For FlexiBLAS they are those of its back
// end. For a library that tells neither, as netlib's does not, the version is the
// name of its file, or FlexiBLAS's name for it, and the kernel is empty.
func (l *Library) Version() (version, kernel string) {
	version, kernel = identify(l.vendor)
	if version != "" {
		return version, kernel
	}
	if _, backEnd := l.FlexiBLAS(); backEnd != "" {
		return flexiBLASPrefix + backEnd, ""
	}
	return filepath.Base(realPath(l.native)), ""
}

const flexiBLASPrefix = "FlexiBLAS on "

// identify returns the version and the kernel of a vendor's library, or "" for another.
func identify(library *native.Library) (version, kernel string) {
	// LibSci is known by its file, whatever other vendors' functions it may have.
	if file := realPath(library); isLibSci(filepath.Base(file)) {
		return libSciVersion(file), ""
	}
	if config := callForText(library, "openblas_get_config"); config != "" {
		version = strings.TrimSpace("OpenBLAS " + versionNumber.FindString(config))
		return version, callForText(library, "openblas_get_corename")
	}
	if number := callForText(library, "bli_info_get_version_str"); number != "" {
		return "BLIS " + number, blisKernel(library)
	}
	return mklVersion(library)
}

// callForText calls a function that returns a C string. It returns "" if the library
// has no such function.
func callForText(library *native.Library, name string, args ...native.Arg) string {
	f := function(library, name)
	if f == 0 {
		return ""
	}
	return native.GoString(f.Call(args...))
}

func libSciVersion(file string) string {
	release := filepath.Base(file)
	if match := libSciRelease.FindStringSubmatch(file); match != nil {
		release = match[1]
	}
	return "Cray LibSci " + release
}

func blisKernel(library *native.Library) string {
	query := function(library, "bli_arch_query_id")
	if query == 0 {
		return ""
	}
	// BLIS chooses its kernel when it initialises.
	if initialise := function(library, "bli_init"); initialise != 0 {
		initialise.Call()
	}
	return callForText(library, "bli_arch_string", native.Int(int32(query.Call())))
}

// realPath returns a library's file, past any symbolic links.
func realPath(library *native.Library) string {
	path, err := filepath.EvalSymlinks(library.Path())
	if err != nil {
		return library.Path()
	}
	return path
}

func isLibSci(file string) bool { return strings.HasPrefix(file, "libsci_") }

// isNetlib reports whether FlexiBLAS's name for a back end is that of its own copy of netlib's BLAS.
func isNetlib(backEnd string) bool { return backEnd == "NETLIB" || backEnd == "__FALLBACK__" }

// MayBeNetlib reports whether a version from [Library.Version] is one that netlib's untuned BLAS has.
func MayBeNetlib(version string) bool {
	backEnd, flexible := strings.CutPrefix(version, flexiBLASPrefix)
	return flexible && isNetlib(backEnd) || strings.HasPrefix(version, "libblas.so")
}

// IsGenericKernel reports whether a kernel is one that OpenBLAS or BLIS chooses for a CPU that it does not know.
func IsGenericKernel(kernel string) bool {
	return slices.Contains([]string{"generic", "katmai", "prescott", "core2", "nehalem", "barcelona"}, strings.ToLower(kernel))
}

// mklVersion returns the version and the kernel of MKL, or "" for another library.
func mklVersion(library *native.Library) (version, kernel string) {
	describe := function(library, "MKL_Get_Version_String")
	get := function(library, "MKL_Get_Version")
	if describe == 0 || get == 0 {
		return "", ""
	}
	description := make([]byte, 256)
	describe.Call(native.Slice(description), native.Int(len(description)-1))
	// This is MKLVersion of mkl_types.h. Version 2025 added a fourth int, in what was padding.
	var v struct {
		_                     [4]int32
		_, _, processor, _, _ uintptr
	}
	get.Call(native.Ptr((*byte)(unsafe.Pointer(&v))))
	return "MKL " + string(versionNumber.Find(description)), strings.TrimSpace(native.GoString(v.processor))
}
