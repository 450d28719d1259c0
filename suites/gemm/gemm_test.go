package gemm

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
)

func TestOraclePasses(t *testing.T) {
	s := benchtest.Of(Suite, "ref")
	s.Passes(t, s.Checked(bench.Standard)...)
}

func TestGoPassesOnEveryInstructionSet(t *testing.T) {
	for _, preset := range []bench.Preset{bench.Quick, bench.Standard} {
		t.Run(string(preset), func(t *testing.T) {
			if preset == bench.Standard {
				benchtest.Long(t)
			}
			isatest.Each(t, func(t *testing.T) {
				s := benchtest.Of(Suite, "go")
				s.Passes(t, s.Checked(preset)...)
			})
		})
	}
}

func TestGoPassesTheDefaultPreset(t *testing.T) {
	benchtest.Slow(t)
	s := benchtest.Of(Suite, "go")
	s.Passes(t, s.Checked(bench.Standard)...)
}
