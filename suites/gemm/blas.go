package gemm

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/blas/cblas"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/native"
)

var blasAdapter = bench.Adapter{
	Impl: &bench.Implementation{
		Name: "blas", Doc: "any BLAS: OpenBLAS, BLIS, MKL, netlib",
		Threaded: true, ThreadVariables: cblas.ThreadVariables, PathFlag: true, Open: openBLAS,
	},
	Axes: []bench.Axis{
		bench.Option("api", "the interface: CBLAS if the library has its own, always Fortran's, or that with lowercase letters",
			"auto", "fortran", "lowercase").AsNeutral(),
		bench.Option("pages", "locked starts each matrix after an unmapped page, and makes A and B read-only", "open", "locked").AsNeutral(),
	},
	Cases:    bench.Cases{Checked: checkedOnBLAS},
	Supports: onHost,
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		system := env.Library.(systemBLAS)
		if system.serial {
			if err := env.FitsSerial(); err != nil {
				return nil, err
			}
		}
		library := system.Library
		switch c.Get("api") {
		case "fortran":
			library = library.Fortran()
		case "lowercase":
			library = library.Lowercase()
		}
		library.SetThreads(env.Threads)
		prepare := byType(c, replayed[float32], replayed[float64], replayed[complex64], replayed[complex128])
		trial, err := prepare(library, newProblem(env, c))
		if errors.Is(err, errors.ErrUnsupported) {
			err = &bench.Unfit{Reason: err.Error()}
		}
		return trial, err
	},
}

func replayed[T blas.Scalar](library *cblas.Library, p *problem) (*bench.Trial, error) {
	return p.concurrently(func(caller int) (kernel bench.Kernel, err error) {
		iterations := make([][]native.Call, len(p.results))
		for i := range iterations {
			a, b, c := p.operands(caller, i)
			iterations[i], err = cblas.Record(library, &p.spec, narrowed[T](p.alpha), cast.Slice[T](a), cast.Slice[T](b), narrowed[T](p.beta), cast.Slice[T](c))
			if err != nil {
				return kernel, err
			}
		}
		return bench.Kernel{Run: native.NewLoop(iterations...).Run}, nil
	})
}

type systemBLAS struct {
	*cblas.Library
	serial bool
}

func openBLAS(config bench.Config) (bench.Library, error) {
	library, err := cblas.Open(config.Path)
	if errors.Is(err, cblas.ErrNotFound) {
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
	if isa.Best() >= isa.AVX2 && cblas.IsGenericKernel(info.Kernel) {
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
