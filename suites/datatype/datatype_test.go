package datatype

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
)

func TestRef(t *testing.T) {
	s := benchtest.Of(Suite, "ref")
	s.Passes(t, s.Checked(bench.Standard)...)
	s.Passes(t, s.Timed(bench.Standard)...)
}

func TestGo(t *testing.T) {
	s := benchtest.Of(Suite, "go")
	isatest.Each(t, func(t *testing.T) { s.Passes(t, s.Checked(bench.Standard)...) })
	s.Passes(t, s.Timed(bench.Standard)...)
}
