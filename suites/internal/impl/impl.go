// Package impl declares the implementations that serve more than one suite.
package impl

import (
	"runtime"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// Ref is the oracle of package reference.
var Ref = &bench.Implementation{Name: "ref", Doc: "the pure-Go oracle, timed only where it is quick"}

// Go is the tuned kernels of packages algos, blas and fft.
var Go = &bench.Implementation{
	Name:     "go",
	Doc:      "tuned Go, with goroutines and SIMD: the same yardstick on every machine",
	Threaded: true,
	Open: func(bench.Config) (bench.Library, error) {
		_, err := isa.Requested()
		return kernels{}, err
	},
}

type kernels struct{}

func (kernels) Info() bench.Info {
	return bench.Info{Version: runtime.Version(), Kernel: isa.Active.String()}
}

func (kernels) Close() error { return nil }
