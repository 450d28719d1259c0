package suites_test

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/testdata/toy"
)

// A new suite starts with these two tests.

func TestToyPasses(t *testing.T) {
	for _, name := range []string{"ref", "go"} {
		s := benchtest.Of(toy.Suite, name)
		s.Passes(t, s.Checked(bench.Quick)...)
		s.Passes(t, s.Timed(bench.Quick)...)
	}
}

func TestMutantsOfToy(t *testing.T) {
	skipsTheMiddle := func(_ int, out, in []uint64) {
		for i := range len(in) / 2 {
			j := len(in) - 1 - i
			out[i] = in[j]
			out[j] = in[i]
		}
	}
	benchtest.Subject{Suite: toy.Suite, Adapter: toy.Adapter(impl.Go, skipsTheMiddle)}.Caught(t)
}
