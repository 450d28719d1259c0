package vector

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

func TestTransfersOnTheStandIn(t *testing.T) {
	benchtest.Slow(t)
	cudatest.Load(t)
	subject := benchtest.Of(Suite, "cuda")
	subject.Passes(t, subject.Checked(bench.Quick)...)
	// Mirrors this large go through the staging memory: in one, two and three pieces.
	subject.Passes(t, "op=upload,download/type=f64/n=2M,2097153,5000000/memory=pageable")
}
