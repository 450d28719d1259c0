package fft_test

import (
	"bytes"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
	"github.com/hpcbench/hpcbench/reference"
)

// A problem is a spec, and how it is called.
type problem struct {
	fft.Spec
	single, inPlace bool
}

type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// check holds two calls on each instruction set to the reference, between pages
// that fault.
func (p problem) check(t tester, r *rand.Rand) {
	t.Helper()
	switch {
	case !p.Real && p.single:
		checkPlan(t, p, r, fft.NewPlan[complex64])
	case !p.Real:
		checkPlan(t, p, r, fft.NewPlan[complex128])
	case p.Inverse && p.single:
		checkPlan(t, p, r, fft.NewRealPlan[complex64, float32])
	case p.Inverse:
		checkPlan(t, p, r, fft.NewRealPlan[complex128, float64])
	case p.single:
		checkPlan(t, p, r, fft.NewRealPlan[float32, complex64])
	default:
		checkPlan(t, p, r, fft.NewRealPlan[float64, complex128])
	}
}

func checkPlan[In, Out fft.Element](t tester, p problem, r *rand.Rand, newPlan func(fft.Spec) (*fft.Plan[In, Out], error)) {
	t.Helper()
	p.Spec, _ = p.Complete()
	inLen, outLen := p.Lengths()
	inRow, outRow := p.RowLengths()
	in, out := guarded(t, r, inLen*sizeOf[In]()), guarded(t, r, outLen*sizeOf[Out]())
	if p.inPlace {
		in = guarded(t, r, max(len(in), len(out)))
		out = in
	}
	src, dst := view[In](in), view[Out](out)
	x := p.signal(r)
	want := slices.Clone(x)
	reference.FFT(want, p.Shape, p.Inverse)
	call := func(plan *fft.Plan[In, Out], scale complex128) {
		p.each(p.In, inRow, func(dense, at int) { set(&src[at], scale*x[dense]) })
		before, input := slices.Clone(view[Out](out)), slices.Clone(in)
		plan.Execute(dst, src)
		var distance, norm float64
		p.each(p.Out, outRow, func(dense, at int) {
			e, w := cmplx.Abs(get(&dst[at])-scale*want[dense]), cmplx.Abs(scale*want[dense])
			distance, norm = distance+e*e, norm+w*w
			before[at] = dst[at]
		})
		if relative := math.Sqrt(distance / norm); distance != 0 && !(relative <= p.bound()) {
			t.Fatalf("%v, %+v: the relative error is %.3g, and the bound %.3g", isa.Active, p, relative, p.bound())
		}
		if !p.inPlace && (!bytes.Equal(in, input) || !slices.Equal(dst, before)) {
			t.Fatalf("%v, %+v: the input or a gap of the output changed", isa.Active, p)
		}
	}
	// The reference takes most of the time, so all instruction sets share its result.
	defer func(level isa.Level) { isa.Active = level }(isa.Active)
	for isa.Active = isa.Portable; isa.Active <= isa.Best(); isa.Active++ {
		plan, err := newPlan(p.Spec)
		if err != nil {
			t.Fatalf("%+v: %v", p, err)
		}
		call(plan, 1)
		call(plan, -2)
	}
}

func (p problem) points() int { return p.Rows() * p.Shape[len(p.Shape)-1] }

// bound is half of what the suite allows the smoothest lengths.
func (p problem) bound() float64 {
	roundoff := 0x1p-53
	if p.single {
		roundoff = 0x1p-24
	}
	return 2 * roundoff * math.Sqrt(1+math.Log2(float64(p.points())))
}

// signal returns a dense input that the precision holds exactly.
func (p problem) signal(r *rand.Rand) []complex128 {
	x := make([]complex128, p.Batch*p.points())
	for i := range x {
		if x[i] = complex(2*r.Float64()-1, 2*r.Float64()-1); p.Real {
			x[i] = complex(real(x[i]), 0)
		}
	}
	if p.Real && p.Inverse {
		reference.FFT(x, p.Shape, false)
	}
	if p.single {
		for i, v := range x {
			x[i] = complex128(complex64(v))
		}
	}
	return x
}

// each visits the elements of a side, with their indices when dense and when laid out.
func (p problem) each(l fft.Layout, row int, visit func(dense, at int)) {
	for r := range p.Batch * p.Rows() {
		for j := range row {
			visit(r*p.Shape[len(p.Shape)-1]+j, r/p.Rows()*l.Distance+(r%p.Rows()*l.Pitch+j)*l.Stride)
		}
	}
}

func set[T fft.Element](to *T, v complex128) {
	switch to := any(to).(type) {
	case *float32:
		*to = float32(real(v))
	case *float64:
		*to = real(v)
	case *complex64:
		*to = complex64(v)
	case *complex128:
		*to = v
	}
}

func get[T fft.Element](from *T) complex128 {
	switch from := any(from).(type) {
	case *float32:
		return complex(float64(*from), 0)
	case *float64:
		return complex(*from, 0)
	case *complex64:
		return complex128(*from)
	}
	return *any(from).(*complex128)
}

func sizeOf[T fft.Element]() int { return int(unsafe.Sizeof(*new(T))) }

func view[T fft.Element](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/sizeOf[T]())
}

// guarded returns memory that ends, or less often starts, at a page that faults.
func guarded(t tester, r *rand.Rand, size int) []byte {
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, (size/page+3)*page, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	open := memory[page : len(memory)-page]
	if err := syscall.Mprotect(open, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatalf("%v", err)
	}
	data := open[len(open)-size:]
	if r.IntN(3) == 0 {
		data = open[:size]
	}
	for i := range data {
		data[i] = 0x3c
	}
	return data
}

// inMode gives a dense problem one of the 16 choices of precision, kind,
// direction and place.
func inMode(spec fft.Spec, mode int) problem {
	p := problem{spec, mode&1 != 0, mode&2 != 0}
	p.Real, p.Inverse = mode&4 != 0, mode&8 != 0
	if padded := 2 * (p.Shape[len(p.Shape)-1]/2 + 1); p.Real && p.inPlace && p.Inverse {
		p.Out.Pitch = padded
	} else if p.Real && p.inPlace {
		p.In.Pitch = padded
	}
	return p
}

func TestEverySmallLength(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := 1; n <= 270; n++ {
		for _, mode := range r.Perm(16)[:max(3, 16-n/4)] {
			inMode(fft.Spec{Shape: []int{n}}, mode).check(t, r)
		}
	}
}

// Each shape takes a path that the small ones do not: two sweeps, a team on one
// transform, on a convolution, or on a batch that it does not divide.
func TestLargeShapes(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, spec := range []fft.Spec{
		{Shape: []int{1 << 17}, Threads: 3}, {Shape: []int{3 * 3 * 5 * 7 * 11 * 19}, Threads: 2},
		{Shape: []int{65537}, Threads: 2}, {Shape: []int{4 * 16411}, Threads: 2}, {Shape: []int{66000}, Batch: 2, Threads: 3},
		{Shape: []int{6, 22000}, Threads: 2}, {Shape: []int{263, 500}, Threads: 3}, {Shape: []int{40, 66, 50}, Threads: 2},
		{Shape: []int{100}, Batch: 1501, Threads: 3}, {Shape: []int{40, 3400}, In: fft.Layout{Stride: 2}, Threads: 2},
		{Shape: []int{7}, Batch: 20003, Threads: 2},
	} {
		// A complex mode, and a real one in each direction.
		for _, mode := range []int{r.IntN(16) &^ 4, r.IntN(4) | 4, r.IntN(4) | 12} {
			inMode(spec, mode).check(t, r)
		}
	}
}

func randomLength(r *rand.Rand, most int) int {
	limit := int(math.Pow(float64(most), r.Float64()))
	if r.IntN(3) == 0 {
		return limit
	}
	n := 1
	for range 12 {
		if factor := []int{2, 2, 2, 3, 4, 5, 7, 11, 13, 17}[r.IntN(10)]; n*factor <= limit {
			n *= factor
		}
	}
	return n
}

func randomLayout(r *rand.Rand, row, batch int) fft.Layout {
	switch l := (fft.Layout{Pitch: row + r.IntN(4)}); r.IntN(6) {
	case 0:
		l.Stride = 2 + r.IntN(2)
		return l
	case 1, 2:
		l.Stride, l.Distance = batch+r.IntN(2), 1
		return l
	default:
		return l
	}
}

func TestAnyShapeAndLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 3))
		for range 4 {
			spec, most := fft.Spec{Batch: randomLength(r, 20), Threads: r.IntN(4)}, 1<<12
			for range 1 + r.IntN(3) {
				n := randomLength(r, most)
				spec.Shape, most = slices.Insert(spec.Shape, r.IntN(len(spec.Shape)+1), n), most/n
			}
			p := inMode(spec, r.IntN(16))
			if in, out := p.RowLengths(); r.IntN(2) == 0 {
				p.In, p.Out = randomLayout(r, in, p.Batch), randomLayout(r, out, p.Batch)
			}
			p.check(t, r)
		}
	})
}

func TestARepeatedCallAllocatesNothing(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for _, shape := range [][]int{{8}, {256}, {34}, {1009}, {1019}, {1 << 16}, {30, 131}, {131, 4}, {32, 32, 32}} {
			spec := fft.Spec{Shape: shape, Batch: 2, Threads: 2}
			allocatesNothing(t, spec, fft.NewPlan[complex128])
			allocatesNothing(t, spec, fft.NewRealPlan[float32, complex64])
			allocatesNothing(t, spec, fft.NewRealPlan[complex64, float32])
		}
	})
}

func allocatesNothing[In, Out fft.Element](t *testing.T, spec fft.Spec, newPlan func(fft.Spec) (*fft.Plan[In, Out], error)) {
	t.Helper()
	plan, err := newPlan(spec)
	if err != nil {
		t.Fatal(err)
	}
	size := 16 * spec.Batch * problem{Spec: spec}.points()
	a, b := make([]byte, size), make([]byte, size)
	if n := testing.AllocsPerRun(2, func() {
		plan.Execute(view[Out](b), view[In](a))
		plan.Execute(view[Out](a), view[In](a))
	}); n != 0 {
		t.Errorf("%T of shape %v: %v allocations", plan, spec.Shape, n)
	}
}

func TestBadInput(t *testing.T) {
	for want, spec := range map[string]fft.Spec{
		"1 to 3 dimensions":    {Shape: []int{2, 2, 2, 2}},
		"shape [] must":        {},
		"at least 1":           {Shape: []int{4, 0}},
		"batch -1 is negative": {Shape: []int{4}, Batch: -1},
		"pitch of at least 4":  {Shape: []int{2, 4}, In: fft.Layout{Pitch: 3}},
		"no negative value":    {Shape: []int{4}, Out: fft.Layout{Stride: -1}},
		"overlap":              {Shape: []int{4}, Batch: 2, Out: fft.Layout{Distance: 3}},
		"over 2^56":            {Shape: []int{1 << 30, 1 << 30, 1 << 30}},
	} {
		if _, err := fft.NewPlan[complex64](spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v, want an error with %q", spec, err, want)
		}
	}
	four := fft.Spec{Shape: []int{4}}
	if _, err := fft.NewRealPlan[float32, complex128](four); err == nil || !strings.Contains(err.Error(), "from float32 to complex128") {
		t.Errorf("mixed precisions: %v", err)
	}
	plan, err := fft.NewRealPlan[float64, complex128](four)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "an output of 3, and got 4 and 2") {
			t.Errorf("a short output: %s", got)
		}
	}()
	plan.Execute(make([]complex128, 2), make([]float64, 4))
}
