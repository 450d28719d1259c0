package slabfft_test

import (
	"errors"
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/mpi/slabfft"
	"github.com/hpcbench/hpcbench/reference"
)

// Some of these shapes leave ranks without rows, without columns, or outside the grid.
var shapes = [][]int{{1, 1}, {1, 9}, {9, 1}, {3, 4}, {17, 60}, {2, 2, 2}, {7, 5, 3}, {11, 1, 16}, {1, 8, 5}, {2, 9, 70}, {4, 3, 41}}

// TestEveryElement compares each rank's part with the reference, where the suite FFT
// has only probes.
func TestEveryElement(t *testing.T) {
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, []int{2, 5}, func(t *testing.T, world *mpi.Comm) {
		testRefusals(t, world)
		testOffsetsPastACInt(t, world)
		for _, shared := range []bool{false, true} {
			slabfft.Tune(shared)
			for i, shape := range shapes {
				f := newFixture(world, shape, shared)
				f.testSlabs(t, i%2 == 1)
				f.testRealPencils(t)
			}
		}
	})
}

func TestMessagesServeWithoutSharedWindows(t *testing.T) {
	isRank := mpitest.RunIfRank(t, func(t *testing.T, world *mpi.Comm) {
		slabfft.Tune(true)
		newFixture(world, []int{17, 60}, false).testSlabs(t, false)
	})
	if !isRank {
		mpitest.OpenMPI4.Job(t, 2, mpitest.OpenMPI4.Path(t), "OMPI_MCA_osc=^sm")
	}
}

// A fixture is an array that every rank knows whole.
type fixture struct {
	world  *mpi.Comm
	shape  []int
	shared bool // whether plans are to use shared memory
	input  []complex128
}

func newFixture(world *mpi.Comm, shape []int, shared bool) fixture {
	spec := fft.Spec{Shape: shape}
	f := fixture{world: world, shape: shape, shared: shared}
	f.input = make([]complex128, spec.Rows()*shape[len(shape)-1])
	r := rand.New(rand.NewPCG(1, 2))
	for j := range f.input {
		f.input[j] = complex(r.Float64(), r.Float64())
	}
	return f
}

func (f fixture) expect(t *testing.T, got, want []complex128) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b complex128) bool { return cmplx.Abs(a-b) < 1e-11 }) {
		t.Fatalf("shape %v, shared %t: got %v, want %v", f.shape, f.shared, got, want)
	}
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// testSlabs calls a complex plan twice, on more threads the higher the rank.
func (f fixture) testSlabs(t *testing.T, inverse bool) {
	plan, err := slabfft.NewPlan[complex128](f.world, f.shape, inverse, 1+f.world.Rank())
	check(t, err)
	if plan.UsesSharedMemory() != f.shared {
		t.Fatalf("shape %v: the use of shared memory is %t", f.shape, !f.shared)
	}
	want := slices.Clone(f.input)
	reference.FFT(want, f.shape, inverse)
	lo, hi := slabfft.Slab(f.shape[0], f.world.Rank(), f.world.Size())
	slice := len(want) / f.shape[0]
	for range 2 {
		slab := slices.Clone(f.input[lo*slice : hi*slice])
		check(t, plan.Execute(slab, slab))
		f.expect(t, slab, want[lo*slice:hi*slice])
	}
	check(t, plan.Close(), plan.Close())
	expectError(t, plan.Execute(want, want), "the plan is closed")
}

// pencil returns the first columns of this rank's rows of a whole array.
func (f fixture) pencil(whole []complex128, columns int) []complex128 {
	lo, hi := slabfft.Pencil(f.shape, f.world.Rank(), f.world.Size())
	rowsEach := 1
	if len(f.shape) == 3 {
		rowsEach = f.shape[1]
	} else {
		lo = append(lo, 0)
		hi = append(hi, 1)
	}
	var part []complex128
	for plane := lo[0]; plane < hi[0]; plane++ {
		for row := lo[1]; row < hi[1]; row++ {
			part = append(part, whole[(plane*rowsEach+row)*f.shape[len(f.shape)-1]:][:columns]...)
		}
	}
	return part
}

// testRealPencils transforms the real parts of the input, and the result back.
func (f fixture) testRealPencils(t *testing.T) {
	spec := fft.Spec{Shape: f.shape, Threads: 1}
	forward, forwardErr := slabfft.NewPencilPlan[float64, complex128](f.world, spec)
	inverse, inverseErr := slabfft.NewPencilPlan[complex128, float64](f.world, spec)
	check(t, forwardErr, inverseErr)

	whole := make([]complex128, len(f.input))
	for j, v := range f.input {
		whole[j] = complex(real(v), 0)
	}
	n := f.shape[len(f.shape)-1]
	samples := f.pencil(whole, n)
	signal := make([]float64, len(samples))
	for j, v := range samples {
		signal[j] = real(v)
	}
	reference.FFT(whole, f.shape, false)
	want := f.pencil(whole, n/2+1)
	bins := make([]complex128, len(want))
	check(t, forward.Execute(bins, signal))
	f.expect(t, bins, want)

	clear(signal)
	check(t, inverse.Execute(signal, bins), forward.Close(), inverse.Close())
	back := make([]complex128, len(signal))
	for j, v := range signal {
		back[j] = complex(v/float64(len(whole)), 0)
	}
	f.expect(t, back, samples)
}

// testOffsetsPastACInt gives each rank a plane of 2³² elements. It runs only the last
// round, so only the last few pages of that plane come to exist.
func testOffsetsPastACInt(t *testing.T, world *mpi.Comm) {
	const side = 1 << 16
	plan, err := slabfft.NewPlan[complex64](world, []int{world.Size(), side, side}, false, 1)
	check(t, err)
	memory, err := syscall.Mmap(-1, 0, 8*side*side, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
	check(t, err)
	last := &cast.Slice[complex64](memory)[side*side-1]
	*last = 1
	check(t, plan.TransformLastRound(memory), plan.Close())
	// The last column was all ones, so its transform is an impulse.
	want := 0i
	if world.Rank() == 0 {
		want = complex(float64(world.Size()), 0)
	}
	if !(cmplx.Abs(complex128(*last)-want) < 1e-6) {
		t.Errorf("the last element is %v, want %v", *last, want)
	}
	check(t, syscall.Munmap(memory))
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

func testRefusals(t *testing.T, world *mpi.Comm) {
	square := []int{8, 8}
	for want, spec := range map[string]fft.Spec{
		"2 or 3 dimensions": {Shape: []int{8}},
		"at least 1":        {Shape: []int{4, 0}},
		"the limit":         {Shape: []int{1 << 31, 2}},
		"no Batch":          {Shape: square, Batch: 2},
		"the spec is Real":  {Shape: square, Real: true},
	} {
		_, err := slabfft.NewPencilPlan[complex64, complex64](world, spec)
		expectError(t, err, want)
	}
	plan, err := slabfft.NewPlan[complex64](world, square, false, 1)
	check(t, err)
	expectError(t, plan.Execute(nil, make([]complex64, 64)), "slabfft: dst has 0 elements, need")
	expectError(t, plan.Execute(make([]complex64, 64), nil), "slabfft: src has 0 elements, need")
	check(t, plan.Close())
}

func ExampleSlab() {
	for rank := range 3 {
		fmt.Println(slabfft.Slab(64, rank, 3))
	}
	// Output:
	// 0 22
	// 22 43
	// 43 64
}

// Seven ranks have more to divide than two planes. They form a grid of 2 by 3, and one is left over.
func ExamplePencil() {
	for rank := range 7 {
		fmt.Println(slabfft.Pencil([]int{2, 9, 100}, rank, 7))
	}
	// Output:
	// [0 0] [1 3]
	// [0 3] [1 6]
	// [0 6] [1 9]
	// [1 0] [2 3]
	// [1 3] [2 6]
	// [1 6] [2 9]
	// [0 0] [0 0]
}
