package gemm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/blas/cblas"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/openmp"
)

var blasAdapter = bench.Adapter{
	Impl: &bench.Implementation{
		Name: "blas", Doc: "any BLAS: OpenBLAS, BLIS, MKL, netlib",
		Threaded: true, ThreadVariables: cblas.ThreadVariables, PathFlag: true, Open: openBLAS,
	},
	Axes:  []bench.Axis{apiAxis, pagesAxis, openmp.Axis},
	Cases: bench.Cases{Checked: checkedOnBLAS},
	Supports: func(c bench.Case) error {
		if openmp.GrantsOne(c) && parse(c).callers > 1 {
			return errors.New("granted=one acts on the calling thread, and so needs callers=1")
		}
		return onHost(c)
	},
	Prepare:   prepareBLAS,
	Reproduce: reproduceOnBLAS,
}

func prepareBLAS(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	system := env.Library.(systemBLAS)
	if system.serial {
		if err := env.FitsSerial(); err != nil {
			return nil, err
		}
	}
	p := newProblem(env, parse(c))
	library := system.through(p.api)
	library.SetThreads(env.Threads)
	if err := openmp.Grant(env, c, library.Symbol); err != nil {
		return nil, err
	}
	record := byType(p.typ, recordCaller[float32], recordCaller[float64], recordCaller[complex64], recordCaller[complex128])
	kernels := make([]bench.Kernel, p.callers)
	for caller := range kernels {
		loop, err := record(library, p, caller)
		if errors.Is(err, errors.ErrUnsupported) {
			return nil, &bench.Unfit{Reason: err.Error()}
		}
		if err != nil {
			return nil, err
		}
		kernels[caller].Run = loop.Run
	}
	return p.concurrentTrial(kernels), nil
}

// recordCaller returns the loop that replays one caller's calls from C.
func recordCaller[T blas.Scalar](library *cblas.Library, p *problem, caller int) (*native.Loop, error) {
	iterations := make([][]native.Call, len(p.results))
	for i := range iterations {
		a, b, c := typedOperands[T](p, caller, i)
		calls, err := cblas.Record(library, &p.spec, convert[T](p.alpha), a, b, convert[T](p.beta), c)
		if err != nil {
			return nil, err
		}
		iterations[i] = calls
	}
	return native.NewLoop(iterations...), nil
}

// A systemBLAS is a loaded BLAS, as the harness sees it.
type systemBLAS struct {
	*cblas.Library
	serial bool
}

// through returns the library as seen through one interface.
func (s systemBLAS) through(api api) *cblas.Library {
	switch api {
	case fortranAPI:
		return s.Fortran()
	case lowercaseAPI:
		return s.Lowercase()
	default:
		return s.Library
	}
}

func openBLAS(config bench.Config) (bench.Library, error) {
	library, err := cblas.Open(config.Path)
	if errors.Is(err, native.ErrNotFound) {
		reason := err.Error()
		if config.Path == "" {
			reason = "no BLAS found"
		}
		return nil, &bench.Missing{Reason: reason, Fix: "apt install libopenblas-dev, or name one with --blas PATH"}
	}
	if err != nil {
		return nil, err
	}
	return systemBLAS{library, library.Serial()}, nil
}

func (s systemBLAS) Info() bench.Info {
	info := bench.Info{Path: s.Path()}
	info.Version, info.Kernel = s.Version()
	if slices.Contains(isa.Available(), isa.AVX2) && cblas.IsGenericKernel(info.Kernel) {
		info.Warnings = append(info.Warnings, fmt.Sprintf(
			"%s runs its %s kernel, which leaves this CPU's %s unused; install a newer build, or set OPENBLAS_CORETYPE or BLIS_ARCH_TYPE",
			info.Version, info.Kernel, isa.Best()))
	}
	if cblas.MayBeNetlib(info.Version) {
		info.Warnings = append(info.Warnings, info.Version+" names no vendor, and may be netlib's untuned BLAS; for speed, apt install libopenblas-dev")
	}
	if version, backEnd := s.FlexiBLAS(); version != "" {
		info.Facts = map[string]string{"flexiblas": version + ", back end " + backEnd}
	}
	if s.serial {
		info.MarkSerial()
		info.Warnings = append(info.Warnings, info.Version+" is a serial build, which runs on one thread; install a threaded one, or name one with --blas PATH")
	}
	return info
}

func (systemBLAS) Close() error { return nil }
