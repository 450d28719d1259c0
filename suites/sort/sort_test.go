package sort

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

func TestCheckPasses(t *testing.T) {
	for _, impl := range []string{"ref", "go"} {
		t.Run(impl, func(t *testing.T) {
			s := benchtest.Of(Suite, impl)
			s.Passes(t, s.Checked(bench.Standard)...)
		})
	}
}
