package fft

import (
	"cmp"
	"errors"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/native"
)

var fftwImpl = &bench.Implementation{
	Name:            "fftw",
	Doc:             "FFTW 3, or a library with its interface such as MKL",
	Threaded:        true,
	ThreadVariables: []string{"MKL_NUM_THREADS"},
	PathFlag:        true,
	Open: func(config bench.Config) (bench.Library, error) {
		library, err := fftw.Open(config.Path)
		if config.Path == "" && errors.Is(err, native.ErrNotFound) {
			return nil, &bench.Missing{Reason: "no FFTW (libfftw3.so.3)", Fix: "apt install libfftw3-dev, or give --fftw PATH"}
		}
		return fftwLibrary{library}, err
	},
}

type fftwLibrary struct{ *fftw.Library }

func (l fftwLibrary) Info() bench.Info {
	p := cmp.Or(l.Double, l.Single)
	info := bench.Info{Version: p.Version, Path: p.Path}
	// FFTW's own version lists the instruction sets of its build: fftw-3.3.10-sse2-avx.
	if rest, ok := strings.CutPrefix(p.Version, "fftw-"); ok {
		number, sets, _ := strings.Cut(rest, "-")
		info.Version = "FFTW " + number
		info.Kernel = cmp.Or(sets, "scalar")
	}
	if l.Double == nil || l.Single == nil {
		info.Warnings = append(info.Warnings, "it has only one precision; put libfftw3 and libfftw3f in one folder")
	}
	if l.serial() {
		info.MarkSerial()
		info.Warnings = append(info.Warnings, "it runs on one thread; FFTW needs libfftw3_threads and libfftw3f_threads beside it, and MKL a threaded layer")
	}
	return info
}

// serial reports whether a precision lacks threads. Both then run on one, so
// that one description holds for all of the library's cases.
func (l fftwLibrary) serial() bool {
	return l.Double != nil && !l.Double.Threaded() || l.Single != nil && !l.Single.Threaded()
}

func (fftwLibrary) Close() error { return nil }
