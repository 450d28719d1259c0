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
	preset := bench.Standard
	if testing.Short() {
		preset = bench.Quick
	}
	isatest.Each(t, func(t *testing.T) {
		s := benchtest.Of(Suite, "go")
		s.Passes(t, s.Checked(preset)...)
	})
}
