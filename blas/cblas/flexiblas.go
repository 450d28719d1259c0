package cblas

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hpcbench/hpcbench/native"
)

// FlexiBLAS returns the version of FlexiBLAS and the name of its back end, such
// as OPENBLAS-OPENMP. Both are empty if the library is not FlexiBLAS.
func (l *Library) FlexiBLAS() (version, backEnd string) {
	getVersion := l.native.Symbol("flexiblas_get_version")
	getName := l.native.Symbol("flexiblas_current_backend")
	if getVersion == 0 || getName == 0 {
		return "", ""
	}
	var major, minor, patch int32
	getVersion.Call(native.Ptr(&major), native.Ptr(&minor), native.Ptr(&patch))
	name := make([]byte, 4096)
	getName.Call(native.Slice(name), native.Int(len(name)))
	backEnd, _, _ = strings.Cut(string(name), "\x00")
	// The variable FLEXIBLAS may give the back end by its path.
	return fmt.Sprintf("%d.%d.%d", major, minor, patch), filepath.Base(backEnd)
}

// backEnds holds the back end of each FlexiBLAS by its path, since a back end
// can be seen to arrive only the first time that its FlexiBLAS is opened.
var backEnds = struct {
	sync.Mutex
	of map[string]*native.Library
}{of: map[string]*native.Library{}}

// load opens a BLAS, and also returns the library that can name its vendor. That is
// the BLAS itself, or the back end of a FlexiBLAS. FlexiBLAS does not tell the file of
// its back end, so load looks for it among the files that the loading has mapped.
func load(path string) (loaded, vendor *native.Library, err error) {
	backEnds.Lock()
	defer backEnds.Unlock()
	before := mappedCode()
	loaded, err = native.Open(path, native.Local, sonames...)
	if err != nil || loaded.Symbol("flexiblas_current_backend") == 0 {
		return loaded, loaded, err
	}
	vendor = backEnds.of[loaded.Path()]
	if vendor == nil {
		arrived := slices.DeleteFunc(mappedCode(), func(file string) bool { return slices.Contains(before, file) })
		vendor = vendorAmong(arrived, loaded)
		backEnds.of[loaded.Path()] = vendor
	}
	return loaded, vendor, nil
}

// vendorAmong returns the first of some loaded files that names a vendor, or else the fallback.
func vendorAmong(files []string, fallback *native.Library) *native.Library {
	// Each layer of MKL has some of its functions. FlexiBLAS's shim links all the
	// layers, so it is asked first.
	slices.SortStableFunc(files, func(a, b string) int { return shimRank(a) - shimRank(b) })
	for _, file := range files {
		library, err := native.Open(file, native.Local)
		if err != nil {
			continue
		}
		if version, _ := identify(library); version != "" {
			return library
		}
	}
	return fallback
}

// shimRank orders the files of FlexiBLAS's own before the libraries that they link.
func shimRank(file string) int {
	if strings.HasPrefix(filepath.Base(file), "libflexiblas") {
		return 0
	}
	return 1
}

// mappedCode returns the files whose code is in this process, or none if the system does not say.
func mappedCode() []string {
	maps, _ := os.ReadFile("/proc/self/maps")
	var files []string
	for line := range strings.Lines(string(maps)) {
		head, path, isFile := strings.Cut(strings.TrimSpace(line), " /")
		if isFile && strings.Contains(head, " r-xp ") {
			files = append(files, "/"+path)
		}
	}
	return files
}
