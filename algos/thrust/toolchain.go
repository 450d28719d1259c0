// Package thrust binds Thrust and CUB. They are template libraries, so it holds
// a C++ shim, compiles the part that is asked for on first use, keeps the result
// in the user's cache, and loads it.
//
// [OnCPU] or [OnGPU] finds a [Toolchain], whose Load gives a [LoadedUnit], in which
// each [Routine] is one algorithm on one type. TestSortOnOpenMP, in usage_test.go,
// shows every step.
package thrust

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/native"
)

// A Backend is what runs the shim's routines.
type Backend string

// The back ends. All but CUB are Thrust's device systems of those names.
const (
	OpenMP Backend = "OMP"
	TBB    Backend = "TBB"
	CUDA   Backend = "CUDA"
	CUB    Backend = "CUB"
)

// Absent is the error for a compiler or a header that is not installed. It wraps
// [native.ErrNotFound], and adds the way to install what is missing.
type Absent struct{ Reason, Fix string }

func (a *Absent) Error() string { return a.Reason + "; " + a.Fix }

func (*Absent) Unwrap() error { return native.ErrNotFound }

// A Toolchain compiles the shim for one back end.
type Toolchain struct {
	Backend  Backend
	Version  string // of Thrust, which CUB shares: 1.17.2
	Headers  string // Thrust's folder
	Compiler string // with its version: nvcc 13.0
	// CUDA is the major release of nvcc's toolkit, or 0 on a CPU.
	CUDA int

	capability int // of the GPU
	// command is nil for a toolchain from [Prebuilt].
	command, libraries []string
	// identity is all that the preprocessor says of the compiler, of the target's
	// instruction sets and of the headers' places and versions.
	identity string
}

// OnCPU returns the toolchain of [OpenMP] or [TBB]. Its compiler is the one that
// CXX names, or else c++, and finds the headers as it would for any program.
func OnCPU(backend Backend) (*Toolchain, error) {
	compiler, err := hostCompiler()
	if err != nil {
		return nil, err
	}
	t := &Toolchain{Backend: backend, command: compiler}
	t.command = append(t.command, "-x", "c++", "-std=c++17", "-O3", "-march=native", "-fPIC", "-fvisibility=hidden",
		"-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_"+string(backend))
	switch backend {
	case OpenMP:
		t.command = append(t.command, "-fopenmp")
	case TBB:
		t.libraries = []string{"-ltbb"}
	default:
		return nil, fmt.Errorf("thrust: %q is no back end for a CPU", backend)
	}
	if err := t.probe("-dD"); err != nil {
		return nil, err
	}
	t.Compiler = filepath.Base(t.command[0]) + " " + strings.Trim(t.macro("__VERSION__"), `"`)
	if backend == TBB && t.macro("TBB_VERSION_MAJOR") == "" {
		return nil, &Absent{"no headers of oneTBB", "apt install libtbb-dev"}
	}
	return t, nil
}

// hostCompiler returns the command in CXX, or else c++.
func hostCompiler() ([]string, error) {
	command := strings.Fields(os.Getenv("CXX"))
	if len(command) > 0 {
		if _, err := exec.LookPath(command[0]); err != nil {
			return nil, fmt.Errorf("the compiler in CXX: %w", err)
		}
		return command, nil
	}
	if _, err := exec.LookPath("c++"); err != nil {
		return nil, &Absent{"no C++ compiler for Thrust", "apt install g++ libthrust-dev libtbb-dev, or set CXX"}
	}
	return []string{"c++"}, nil
}

// OnGPU returns the toolchain of [CUDA] or [CUB] for a GPU whose compute
// capability is given as 90 is for 9.0. It needs no GPU until a routine runs.
func OnGPU(backend Backend, nvcc string, capability int) (*Toolchain, error) {
	t := &Toolchain{Backend: backend, capability: capability, command: []string{
		nvcc, "-std=c++17", "-O3", fmt.Sprintf("-gencode=arch=compute_%d,code=sm_%[1]d", capability),
		"-Xcompiler=-fPIC", "-Xcompiler=-fvisibility=hidden",
	}}
	switch backend {
	case CUDA:
	case CUB:
		t.command = append(t.command, "-DHB_CUB")
	default:
		return nil, fmt.Errorf("thrust: %q is no back end for a GPU", backend)
	}
	if err := t.probe("-Xcompiler=-dD"); err != nil {
		return nil, err
	}
	t.CUDA, _ = strconv.Atoi(t.macro("__CUDACC_VER_MAJOR__"))
	t.Compiler = fmt.Sprintf("nvcc %d.%s", t.CUDA, t.macro("__CUDACC_VER_MINOR__"))
	return t, nil
}

const probeSource = `#if __has_include(<thrust/version.h>)
#include <thrust/version.h>
#endif
#if !defined(_OPENMP) && !defined(__NVCC__) && __has_include(<tbb/version.h>)
#include <tbb/version.h>
#endif
`

var thrustFolder = regexp.MustCompile(`(?m)^# \d+ "(.*thrust)/version\.h"`)

// probe runs the preprocessor, with the flag that makes it print its macros.
func (t *Toolchain) probe(printMacros string) error {
	if !native.Supported {
		return &Absent{"this build loads no libraries", "build it on Linux with CGO_ENABLED=1"}
	}
	source, err := probeFile()
	if err != nil {
		return err
	}
	t.identity, err = t.run("-E", printMacros, source)
	if err != nil {
		return err
	}
	version, err := strconv.Atoi(t.macro("THRUST_VERSION"))
	folder := thrustFolder.FindStringSubmatch(t.identity)
	if err != nil || folder == nil {
		return &Absent{"no headers of Thrust", "apt install libthrust-dev, or put CCCL's include folder on CPLUS_INCLUDE_PATH"}
	}
	t.Version = fmt.Sprintf("%d.%d.%d", version/100000, version/100%1000, version%100)
	t.Headers = filepath.Clean(folder[1])
	return nil
}

// probeFile returns the path of probeSource in the cache, and puts it there if need be.
func probeFile() (string, error) {
	name := cache.Name("thrust-probe-*.cpp", probeSource)
	path := cache.Find(name)
	if text, _ := os.ReadFile(path); string(text) == probeSource {
		return path, nil
	}
	return store(name, []byte(probeSource))
}

// macro returns the definition of a macro in the probe, or "".
func (t *Toolchain) macro(name string) string {
	_, rest, _ := strings.Cut(t.identity, "\n#define "+name+" ")
	line, _, _ := strings.Cut(rest, "\n")
	line, _, _ = strings.Cut(line, "//")
	return strings.TrimSpace(line)
}

// run runs the compiler, and returns what it printed.
func (t *Toolchain) run(args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(t.command[0], slices.Concat(t.command[1:], args)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return "", fmt.Errorf("%s: %w: %s", strings.Join(cmd.Args, " "), err, firstError(stderr.String()))
	}
	return string(out), err
}

var errorLine = regexp.MustCompile(`(?m)^.*(error|fatal).*$`)

// firstError returns the first error among a compiler's messages, which for templates fill pages.
func firstError(log string) string { return cmp.Or(errorLine.FindString(log), strings.TrimSpace(log)) }
