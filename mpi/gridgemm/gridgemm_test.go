package gridgemm_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/cast"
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

func TestPanelsShrinkAsTheRanksGrow(t *testing.T) {
	const n = 1 << 18
	for _, ranks := range []int{2, 12, 1021, 1024, 131071, 131072} {
		block := float64(n) * n / float64(ranks)
		if got := gridgemm.PanelElements(&blas.Spec{M: n, N: n, K: n}, ranks); got > 4*block {
			t.Errorf("on %d ranks the panels have %g elements, and a block only %g", ranks, got, block)
		}
	}
}

// Six ranks are the fewest with a grid that is neither square nor one column.
func TestOnRanks(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, []int{1, 3, 6}, func(t *testing.T, world *mpi.Comm) {
		grid, err := gridgemm.NewGrid(world)
		must(t, err)
		j := job{world: world, grid: grid, random: rand.New(rand.NewPCG(1, 2))}
		// The last two take several steps for each owner, and several strips in a step.
		sizes := [][3]int{{0, 3, 2}, {5, 3, 0}, {1, 1, 1}, {2, 1, 9}, {12, 12, 12}, {7, 5, 3}, {5, 7, 1}, {101, 67, 33}, {770, 40, 1700}, {601, 403, 810}}
		for _, size := range sizes {
			j.testProducts(t, size)
		}
		j.testRefusals(t)
		j.testFarBlocks(t)
		grid.LimitCounts(100)
		j.testProducts(t, [3]int{31, 29, 23})
		must(t, grid.Close())
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A job is one rank's part in the tests. All ranks draw the same random numbers.
type job struct {
	world  *mpi.Comm
	grid   *gridgemm.Grid
	random *rand.Rand
}

// A product has whole matrices of small whole numbers, and the result of one rank alone.
type product struct {
	spec          blas.Spec
	alpha, beta   complex64
	a, b, c, want []complex64
}

func (j job) newProduct(t *testing.T, size [3]int) product {
	r := j.random
	s := blas.Spec{
		M: size[0], N: size[1], K: size[2], Order: blas.Order(r.IntN(2)),
		TransA: blas.Transpose(r.IntN(3)), TransB: blas.Transpose(r.IntN(3)), Batch: 1 + r.IntN(2), Threads: 1,
	}
	s.LDA = s.A().LD + r.IntN(2)
	s.LDB = s.B().LD + r.IntN(2)
	s.LDC = s.C().LD + r.IntN(2)
	matrix := func(l blas.Layout) []complex64 {
		elements := make([]complex64, l.Len(s.Batch))
		for i := range elements {
			elements[i] = complex(float32(r.IntN(9)), float32(r.IntN(9)))
		}
		return elements
	}
	p := product{spec: s, alpha: 2i, beta: complex(float32(r.IntN(3)), 0), a: matrix(s.A()), b: matrix(s.B()), c: matrix(s.C())}
	p.want = slices.Clone(p.c)
	must(t, blas.Gemm(&s, p.alpha, p.a, p.b, p.beta, p.want))
	return p
}

// cut copies a block of each matrix of a batch into lines that have pad elements between them.
func (p product) cut(whole []complex64, l blas.Layout, b gridgemm.Block, pad int) (part []complex64, ld int) {
	own := blas.Layout{Lines: b.N, Length: b.M, ByRows: l.ByRows}
	if l.ByRows {
		own.Lines, own.Length = b.M, b.N
	}
	own.LD = max(own.Length, 1) + pad
	part = make([]complex64, own.Len(p.spec.Batch))
	for t := range p.spec.Batch {
		for i := range b.M {
			for j := range b.N {
				part[t*own.Stride()+own.Index(i, j)] = whole[t*l.Stride()+l.Index(b.Top+i, b.Left+j)]
			}
		}
	}
	return part, own.LD
}

// testProducts compares every element of C, and its gaps, in each way to multiply.
func (j job) testProducts(t *testing.T, size [3]int) {
	p := j.newProduct(t, size)
	j.testSumma(t, p)
	j.testSlices(t, p)
	j.testPlan(t, p)
}

func (j job) testSumma(t *testing.T, p product) {
	whole := p.spec
	pad := j.world.Rank() % 3 // The ranks need not agree on their leading dimensions.
	s := whole
	var a, b, c []complex64
	a, s.LDA = p.cut(p.a, whole.A(), j.grid.Block(s.M, s.K), pad)
	b, s.LDB = p.cut(p.b, whole.B(), j.grid.Block(s.K, s.N), pad)
	c, s.LDC = p.cut(p.c, whole.C(), j.grid.Block(s.M, s.N), pad)
	want, _ := p.cut(p.want, whole.C(), j.grid.Block(s.M, s.N), pad)
	summa, err := gridgemm.NewSumma[complex64](j.grid, s)
	must(t, err)
	must(t, summa.Gemm(p.alpha, a, b, p.beta, c))
	if !slices.Equal(c, want) {
		t.Fatalf("%+v: the Summa's block of C is wrong", s)
	}
	held := len(slices.Concat(summa.Workspace()...))
	if most := gridgemm.PanelElements(&s, j.world.Size()); float64(held) > most {
		t.Fatalf("%+v: the panels have %d elements, want at most %g", s, held, most)
	}
}

func (j job) testSlices(t *testing.T, p product) {
	whole := p.spec
	block := j.grid.Block(whole.M, whole.N)
	s := whole
	s.M, s.N = block.M, block.N
	var a, b, c []complex64
	a, s.LDA = p.cut(p.a, whole.A(), gridgemm.Block{Top: block.Top, M: block.M, N: s.K}, 0)
	b, s.LDB = p.cut(p.b, whole.B(), gridgemm.Block{Left: block.Left, M: s.K, N: block.N}, 0)
	c, s.LDC = p.cut(p.c, whole.C(), block, 0)
	want, _ := p.cut(p.want, whole.C(), block, 0)
	if !j.grid.HasA() {
		clear(a)
	}
	if !j.grid.HasB() {
		clear(b)
	}
	must(t, gridgemm.Multiply(j.grid, &s, p.alpha, a, b, p.beta, c))
	if !slices.Equal(c, want) {
		t.Fatalf("%+v: Multiply's block of C is wrong", s)
	}
}

func (j job) testPlan(t *testing.T, p product) {
	if j.world.Rank() > 0 {
		p.a, p.b, p.c, p.want = nil, nil, nil, nil
	}
	plan, err := gridgemm.NewPlan[complex64](j.grid, p.spec)
	must(t, err)
	must(t, plan.Gemm(p.alpha, p.a, p.b, p.beta, p.c))
	if !slices.Equal(p.c, p.want) {
		t.Fatalf("%+v: the plan's C is wrong", p.spec)
	}
	if p.spec.M > 0 {
		expectError(t, plan.Gemm(1, p.a, p.b, 0, nil), "C has 0 elements")
	}
	must(t, plan.Close())
}

func expectError(t *testing.T, err error, reason string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		t.Fatalf("got the error %v, want one that says %q", err, reason)
	}
}

func (j job) testRefusals(t *testing.T) {
	_, err := gridgemm.NewPlan[float32](j.grid, blas.Spec{M: -1})
	expectError(t, err, "negative size")
	_, err = gridgemm.NewPlan[float32](j.grid, blas.Spec{M: 1 << 31, N: 1, K: 1})
	expectError(t, err, "the limit is 2^31-1")
	_, err = gridgemm.NewSumma[float32](j.grid, blas.Spec{M: 12, N: 12, K: 12, LDB: 1})
	expectError(t, err, "LDB is 1")
	summa, err := gridgemm.NewSumma[float32](j.grid, blas.Spec{M: 12, N: 12, K: 12})
	must(t, err)
	expectError(t, summa.Gemm(1, nil, nil, 0, nil), "A has 0 elements")
}

// testFarBlocks has a C whose last blocks start past element 2^31. Its gaps are never
// touched, and so take no memory.
func (j job) testFarBlocks(t *testing.T) {
	s := blas.Spec{M: 3, N: 4, K: 1, LDC: math.MaxInt32}
	var c []float32
	if j.world.Rank() == 0 {
		memory, err := unix.Mmap(-1, 0, 4*s.C().Len(1), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
		must(t, err)
		defer func() { must(t, unix.Munmap(memory)) }()
		c = cast.Slice[float32](memory)
	}
	a := []float32{1, 2, 3}
	b := []float32{1, 10, 100, 1000}
	plan, err := gridgemm.NewPlan[float32](j.grid, s)
	must(t, err)
	must(t, errors.Join(plan.Gemm(1, a, b, 0, c), plan.Gemm(1, a, b, 1, c), plan.Close()))
	if j.world.Rank() > 0 {
		return
	}
	for row := range s.M {
		for column := range s.N {
			if got, want := c[s.C().Index(row, column)], 2*a[row]*b[column]; got != want {
				t.Fatalf("C[%d,%d] = %g, want %g", row, column, got, want)
			}
		}
	}
}
