package fft

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

func TestCuFFTOnTheStandIn(t *testing.T) {
	benchtest.Slow(t)
	cudatest.Load(t)
	subject := benchtest.Of(Suite, "cufft")
	subject.Passes(t, append(subject.Checked(bench.Quick), "type=c128,f32/n=4/plans=30/place=out,in")...)
}
