package fft

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/reprotest"
)

func TestReproducersOfMutants(t *testing.T) {
	reprotest.Only(t)
	for _, fault := range faultsOfFFTW {
		t.Run(fault, func(t *testing.T) {
			s := faultyFFTW(t, fault)
			name, _, _ := strings.Cut(s.Fault(t, s.Checked(bench.Standard)...).Error(), ": ")
			check := reprotest.Run(t, nil, "--fftw", s.Config.Path, "--case", name)
			check.RecordMutant(t, reprotest.OnHost("cc", "-lfftw3_threads", "-lfftw3f_threads", "-lfftw3", "-lfftw3f"))
		})
	}
}
