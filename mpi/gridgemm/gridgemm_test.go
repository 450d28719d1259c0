package gridgemm_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
)

func TestShape(t *testing.T) {
	for ranks, want := range map[int][2]int{1: {1, 1}, 4: {2, 2}, 7: {7, 1}, 12: {4, 3}, 98: {14, 7}} {
		if rows, columns := gridgemm.Shape(ranks); [2]int{rows, columns} != want {
			t.Errorf("%d ranks make a grid of %d×%d, want %v", ranks, rows, columns, want)
		}
	}
}

// TestPlan compares every element of C, and its gaps, with what one rank computes.
// Six ranks are the fewest with a grid that is neither square nor one column.
func TestPlan(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, []int{1, 4, 6}, func(t *testing.T, world *mpi.Comm) {
		grid, err := gridgemm.NewGrid(world)
		if err != nil {
			t.Fatal(err)
		}
		r := rand.New(rand.NewPCG(1, 2))
		for _, size := range [][3]int{{0, 3, 2}, {5, 3, 0}, {1, 1, 1}, {2, 1, 9}, {12, 12, 12}, {7, 5, 3}, {5, 7, 1}, {101, 67, 33}} {
			s := blas.Spec{
				M: size[0], N: size[1], K: size[2], Order: blas.Order(r.IntN(2)),
				TransA: blas.Transpose(r.IntN(3)), TransB: blas.Transpose(r.IntN(3)), Batch: r.IntN(3), Threads: 1,
			}
			s.LDA, s.LDB, s.LDC = s.A().LD+r.IntN(2), s.B().LD+r.IntN(2), s.C().LD+r.IntN(2)
			random := func(l blas.Layout) []complex64 {
				matrix := make([]complex64, l.Len(max(s.Batch, 1)))
				for i := range matrix {
					matrix[i] = complex(float32(r.IntN(9)), float32(r.IntN(9)))
				}
				return matrix
			}
			a, b, c, beta := random(s.A()), random(s.B()), random(s.C()), complex(float32(r.IntN(3)), 0)
			if world.Rank() > 0 {
				a, b, c = nil, nil, nil
			}
			want := slices.Clone(c)
			plan, err := gridgemm.NewPlan[complex64](grid, s)
			if err != nil {
				t.Fatal(err)
			}
			if err = plan.Gemm(2i, a, b, beta, c); world.Rank() == 0 {
				err = errors.Join(err, blas.Gemm(&s, 2i, a, b, beta, want))
			}
			if err != nil || !slices.Equal(c, want) {
				t.Fatalf("%+v: got %v, %v, want %v", s, c, err, want)
			}
			if err := plan.Gemm(1, a, b, 0, nil); s.M > 0 && (err == nil || !strings.Contains(err.Error(), "C has 0 elements")) {
				t.Fatalf("%+v: a missing C gave the error %v", s, err)
			}
			if err := plan.Close(); err != nil {
				t.Fatal(err)
			}
		}
		for reason, s := range map[string]blas.Spec{"negative size": {M: -1}, "the limit is 2^31-1": {M: 1 << 16, N: 1 << 15, K: 1}} {
			if _, err := gridgemm.NewPlan[float32](grid, s); err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("%+v: got the error %v, want one that says %q", s, err, reason)
			}
		}
		if err := grid.Close(); err != nil {
			t.Fatal(err)
		}
	})
}

func ExampleShape() {
	fmt.Println(gridgemm.Shape(12))
	// Output: 4 3
}
