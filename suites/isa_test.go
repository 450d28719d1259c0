package suites_test

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
	"github.com/hpcbench/hpcbench/suites/reduce"
	"github.com/hpcbench/hpcbench/suites/scan"
	"github.com/hpcbench/hpcbench/suites/sort"
	"github.com/hpcbench/hpcbench/suites/vector"
)

func TestArraysPassOnEveryInstructionSet(t *testing.T) {
	for _, preset := range []bench.Preset{bench.Quick, bench.Standard} {
		t.Run(string(preset), func(t *testing.T) {
			if preset == bench.Standard {
				benchtest.Long(t)
			}
			isatest.Each(t, func(t *testing.T) {
				for _, suite := range []*bench.Suite{sort.Suite, scan.Suite, reduce.Suite, vector.Suite} {
					s := benchtest.Of(suite, "go")
					s.Passes(t, s.Checked(preset)...)
				}
			})
		})
	}
}
