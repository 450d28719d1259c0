package gemm

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/reprotest"
)

func TestReproducersOfMutants(t *testing.T) {
	reprotest.Only(t)
	presetCases := benchtest.PresetCases(t, "gemm", "blas")
	netlib := debianLibraries[0].path(t)
	for _, fault := range slices.Concat(slices.Sorted(maps.Keys(mutants)), slices.Sorted(maps.Keys(mutantsOfScale))) {
		t.Run(fault, func(t *testing.T) {
			s := benchtest.Of(Suite, "blas")
			s.Config.Path = mutant(t, fault)
			var selection []string
			if want, alone := isolated[fault]; alone {
				selection = []string{"--cases", presetCases(t, want.cases)}
			} else {
				sweeps := s.Checked(bench.Standard)
				if part := mutantsOfScale[fault]; part != nil {
					sweeps = slices.DeleteFunc(sweeps, func(sweep bench.Sweep) bool { return !part.MatchString(string(sweep)) })
				}
				name, _, _ := strings.Cut(s.Fault(t, sweeps...).Error(), ": ")
				selection = []string{"--case", name}
			}
			check := reprotest.Run(t, nil, append(selection, "--blas", s.Config.Path)...)
			check.RecordMutant(t, reprotest.OnHost("cc", netlib, "-Wl,-rpath,"+filepath.Dir(netlib)))
		})
	}
}
