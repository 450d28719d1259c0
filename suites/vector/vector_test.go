package vector

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

func TestCheckPasses(t *testing.T) {
	preset := bench.Standard
	if testing.Short() {
		preset = bench.Quick
	}
	for _, impl := range []string{"ref", "go"} {
		t.Run(impl, func(t *testing.T) {
			s := benchtest.Of(Suite, impl)
			s.Passes(t, s.Checked(preset)...)
		})
	}
}
