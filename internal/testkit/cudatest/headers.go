// Package cudatest tests the bindings of CUDA on a machine with no GPU.
//
// [Conforms] holds a binding's declarations to NVIDIA's real headers and
// libraries. [StandIn] builds a driver, an NVML, a cuBLAS, a cuFFT and an NCCL
// that run on the CPU and inject faults, so that the whole path of a case can run.
package cudatest

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// Toolkit returns the folder that has the include and lib of a release of CUDA.
func Toolkit(t testing.TB, major int) string {
	t.Helper()
	return Target(t, fmt.Sprint("cuda", major))
}

// Target is [Toolkit] for any conda-forge environment that has a part of CUDA.
func Target(t testing.TB, conda string) string {
	t.Helper()
	benchtest.NeedsNative(t)
	return benchtest.File(t, filepath.Join(benchtest.Conda(t, conda), "targets", "*-linux"))
}

// A Binding is an API, and where NVIDIA defines it.
type Binding struct {
	API    *cuda.API
	Header string // cuda.h
	Status string // the C type: CUresult
	// Files are the libraries of CUDA 12 and 13, by that number, in a toolkit's lib.
	Files map[int]string
	// Superseded lists the functions that are bound on purpose under a name that
	// the header redirects to a newer one.
	Superseded []string
}

// Conforms fails the test unless, in both CUDA 12 and 13, a C compiler agrees
// with every signature, constant and status of the binding, and the real library
// defines every function.
func Conforms(t *testing.T, b Binding) {
	t.Helper()
	for _, major := range []int{12, 13} {
		t.Run(fmt.Sprint("cuda", major), func(t *testing.T) {
			if err := b.Disagreement(t, major); err != nil {
				t.Error(err)
			}
		})
	}
}

// Disagreement returns how the binding differs from one release of CUDA.
func (b Binding) Disagreement(t testing.TB, major int) error {
	t.Helper()
	toolkit := Toolkit(t, major)
	return b.DisagreementWith(t, filepath.Join(toolkit, "lib", b.Files[major]), filepath.Join(toolkit, "include"))
}

// DisagreementWith returns how the binding differs from a library, and from its header
// in one of some folders.
func (b Binding) DisagreementWith(t testing.TB, library string, includes ...string) error {
	t.Helper()
	source := filepath.Join(t.TempDir(), "binding.c")
	compile := func(text string, flags ...string) benchtest.Result {
		if err := os.WriteFile(source, fmt.Appendf(nil, "#include <%s>\n%s", b.Header, text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, folder := range includes {
			flags = append(flags, "-I", folder)
		}
		return benchtest.Command(t, nil, benchtest.Program(t, "cc"), append(flags, source)...)
	}
	preprocessed := compile("", "-E").Stdout
	result := compile(b.assertions(preprocessed), "-fsyntax-only", "-Werror=switch")
	if result.Status != 0 {
		return fmt.Errorf("%s disagrees:\n%s", b.Header, result.Stderr)
	}
	return b.undefined(library)
}

// undefined names the functions that a library lacks. It reads the file, since
// loading it would keep the stand-in of the same soname out of this process.
func (b Binding) undefined(path string) error {
	library, err := elf.Open(path)
	if err != nil {
		return err
	}
	symbols, err := library.DynamicSymbols()
	for _, f := range b.API.Functions {
		if !slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == f.Name && s.Section != elf.SHN_UNDEF }) {
			err = errors.Join(err, fmt.Errorf("%s does not define %s", path, f.Name))
		}
	}
	return errors.Join(err, library.Close())
}

// assertions returns C that compiles only if the binding agrees with the header,
// whose preprocessed text is given.
func (b Binding) assertions(header string) string {
	var c strings.Builder
	// A macro renames a function by adding a suffix. It may also define a name as itself.
	c.WriteString("#define SPELLED(name) #name\n#define EXPANDED(name) SPELLED(name)\n")
	for _, f := range b.API.Functions {
		fmt.Fprintf(&c, "_Static_assert(__builtin_types_compatible_p(__typeof__(%s), %s(%s)), %[1]q);\n", f.Name, cmp.Or(f.Result, b.Status), f.Parameters)
		if !slices.Contains(b.Superseded, f.Name) {
			fmt.Fprintf(&c, "_Static_assert(sizeof EXPANDED(%s) == sizeof %[1]q, \"%[1]s is an older interface, which the header renames\");\n", f.Name)
		}
	}
	for name, value := range b.API.Constants {
		fmt.Fprintf(&c, "_Static_assert(%s == %d, %[1]q);\n", name, value)
	}
	if b.API.OutOfMemory != "" {
		fmt.Fprintf(&c, "_Static_assert(%s != 0, %[1]q);\n", b.API.OutOfMemory)
	}
	if b.API.Statuses == nil {
		return c.String()
	}
	// Releases add and drop statuses. The switch must have each one of this release.
	cases := []string{"0"}
	for value, name := range b.API.Statuses {
		if regexp.MustCompile(`\b` + name + `\b`).MatchString(header) {
			fmt.Fprintf(&c, "_Static_assert(%s == %d, %[1]q);\n", name, value)
			cases = append(cases, name)
		}
	}
	fmt.Fprintf(&c, "void named(%s status) { switch (status) { case %s:; } }\n", b.Status, strings.Join(cases, ": case "))
	return c.String()
}
