package gemm

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

func TestCuBLASOnTheStandIn(t *testing.T) {
	benchtest.Slow(t)
	cudatest.Load(t)
	subject := benchtest.Of(Suite, "cublas")
	subject.Passes(t, subject.Checked(bench.Quick)...)
}
