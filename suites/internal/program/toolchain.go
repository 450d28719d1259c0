package program

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
)

// C returns the toolchain of a program on some files of libraries, of which the first
// comes first for each symbol. Its compiler is the one that CC names, or else cc.
func (f *Frame) C(libraries ...string) bench.Toolchain {
	var options []string
	if f.Callers > 1 {
		options = append(options, "-pthread")
	}
	if f.GrantsOne() {
		options = append(options, "-fopenmp")
	}
	compiler := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc"))
	t := bench.Toolchain{
		Extension: ".c",
		Here:      bench.Build{Compiler: slices.Concat(compiler, []string{"-O1"}, options)},
		Anywhere:  bench.Build{Compiler: slices.Concat([]string{"cc", "-O1"}, options)},
	}
	// A wrapper stays although the program calls little of it, and the folders go before LD_LIBRARY_PATH.
	t.Here.Libraries = []string{"-Wl,--no-as-needed,--disable-new-dtags"}
	for _, path := range slices.Compact(libraries) {
		t.Here.Libraries = append(t.Here.Libraries, path, "-Xlinker", "-rpath="+filepath.Dir(path))
		t.Anywhere.Libraries = append(t.Anywhere.Libraries, linkOption(path))
	}
	t.Here.Libraries = append(t.Here.Libraries, "-lm")
	t.Anywhere.Libraries = append(t.Anywhere.Libraries, "-lm")
	return t
}

// linkOption returns -lname for the file libname.so.1.
func linkOption(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".so")
	return "-l" + strings.TrimPrefix(name, "lib")
}

// CUDA returns the toolchain of a program in C on some files of CUDA's libraries.
func (*Frame) CUDA(libraries ...string) bench.Toolchain {
	t := bench.Toolchain{Extension: ".c", Anywhere: bench.Build{Compiler: []string{"nvcc", "-O1"}}}
	nvcc, err := cuda.Nvcc()
	if err != nil {
		t.Lacks = err.Error()
	}
	t.Here.Compiler = []string{nvcc, "-O1"}
	for _, path := range libraries {
		t.Here.Libraries = append(t.Here.Libraries, "-Xlinker", path, "-Xlinker", "-rpath="+filepath.Dir(path))
		t.Anywhere.Libraries = append(t.Anywhere.Libraries, linkOption(path))
	}
	return t
}

// FindHeader returns the folder of a header whose text suits a library, or "". It looks in
// some folders of the library's installation, then in the compiler's variables, and then
// in some folders of the system, which are patterns.
func FindHeader(name, library string, own, system []string, suits func(text string) bool) string {
	var folders []string
	if file, err := filepath.EvalSymlinks(library); err == nil {
		// The library lies in PREFIX/lib, or a folder further down: lib/x86_64-linux-gnu, lib/release.
		for _, prefix := range []string{".", "..", "../.."} {
			for _, folder := range own {
				folders = append(folders, filepath.Join(filepath.Dir(file), prefix, folder))
			}
		}
	}
	folders = slices.Concat(folders, filepath.SplitList(os.Getenv("CPATH")), filepath.SplitList(os.Getenv("C_INCLUDE_PATH")))
	for _, pattern := range system {
		matches, _ := filepath.Glob(pattern) // The patterns are our own, and well formed.
		folders = append(folders, matches...)
	}
	for _, folder := range folders {
		if text, err := os.ReadFile(filepath.Join(folder, name)); err == nil && suits(string(text)) {
			return folder
		}
	}
	return ""
}
