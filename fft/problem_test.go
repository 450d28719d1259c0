package fft_test

import (
	"bytes"
	"iter"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"slices"
	"syscall"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/reference"
)

// A problem is a spec, and how its plan is called.
type problem struct {
	fft.Spec
	single, inPlace bool
}

// A mode is one of the 16 choices of precision, place, kind and direction.
type mode int

const (
	singleMode mode = 1 << iota
	inPlaceMode
	realMode
	inverseMode

	modes = 16
)

// inMode returns the dense problem of a spec in a mode.
func inMode(spec fft.Spec, m mode) problem {
	p := problem{Spec: spec, single: m&singleMode != 0, inPlace: m&inPlaceMode != 0}
	p.Real = m&realMode != 0
	p.Inverse = m&inverseMode != 0
	if p.Real && p.inPlace {
		realSide := &p.In
		if p.Inverse {
			realSide = &p.Out
		}
		realSide.Pitch = 2 * (p.lastLength()/2 + 1)
	}
	return p
}

func (p problem) lastLength() int { return p.Shape[len(p.Shape)-1] }

func (p problem) points() int { return p.Rows() * p.lastLength() }

// A tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// check compares two calls on each instruction set with the reference.
func (p problem) check(t tester, r *rand.Rand) {
	t.Helper()
	switch {
	case !p.Real && p.single:
		checkPlans(t, p, r, fft.NewPlan[complex64])
	case !p.Real:
		checkPlans(t, p, r, fft.NewPlan[complex128])
	case p.Inverse && p.single:
		checkPlans(t, p, r, fft.NewRealPlan[complex64, float32])
	case p.Inverse:
		checkPlans(t, p, r, fft.NewRealPlan[complex128, float64])
	case p.single:
		checkPlans(t, p, r, fft.NewRealPlan[float32, complex64])
	default:
		checkPlans(t, p, r, fft.NewRealPlan[float64, complex128])
	}
}

func checkPlans[In, Out fft.Element](t tester, p problem, r *rand.Rand, newPlan func(fft.Spec) (*fft.Plan[In, Out], error)) {
	t.Helper()
	// The reference takes most of the time, so all instruction sets share one fixture.
	f := newFixture[In, Out](t, p, r)
	defer func(level isa.Level) { isa.Active = level }(isa.Active)
	for _, level := range isa.Available() {
		isa.Active = level
		plan, err := newPlan(f.Spec)
		if err != nil {
			t.Fatalf("%+v: %v", p, err)
		}
		f.checkCall(t, plan, 1)
		f.checkCall(t, plan, -2)
	}
}

// A fixture is a problem with its arrays, an input and the right output.
type fixture[In, Out fft.Element] struct {
	problem
	src []In
	dst []Out
	// These two are dense, and hold the whole spectrum of a real signal.
	input, want []complex128
}

func newFixture[In, Out fft.Element](t tester, p problem, r *rand.Rand) *fixture[In, Out] {
	t.Helper()
	spec, err := p.Complete()
	if err != nil {
		t.Fatalf("%+v: %v", p, err)
	}
	p.Spec = spec
	inLen, outLen := p.Lengths()
	in := guarded(t, r, inLen*cast.Size[In]())
	out := guarded(t, r, outLen*cast.Size[Out]())
	if p.inPlace {
		in = guarded(t, r, max(len(in), len(out)))
		out = in
	}
	f := &fixture[In, Out]{problem: p, src: cast.Slice[In](in), dst: cast.Slice[Out](out), input: p.signal(r)}
	f.want = slices.Clone(f.input)
	reference.FFT(f.want, p.Shape, p.Inverse)
	return f
}

// checkCall transforms the input times a power of two, which scales the output exactly.
func (f *fixture[In, Out]) checkCall(t tester, plan *fft.Plan[In, Out], scale complex128) {
	t.Helper()
	inRow, outRow := f.RowLengths()
	for dense, at := range f.elements(f.In, inRow) {
		set(&f.src[at], scale*f.input[dense])
	}
	oldSrc := slices.Clone(f.src)
	oldDst := slices.Clone(f.dst)
	plan.Execute(f.dst, f.src)

	var errorSquared, normSquared float64
	for dense, at := range f.elements(f.Out, outRow) {
		want := scale * f.want[dense]
		errorSquared += squared(get(&f.dst[at]) - want)
		normSquared += squared(want)
		oldDst[at] = f.dst[at] // Only the gaps are to be as they were.
	}
	relative := math.Sqrt(errorSquared / normSquared)
	if errorSquared != 0 && !(relative <= f.bound()) {
		t.Fatalf("%v, %+v: the relative error is %.3g, and the bound %.3g", isa.Active, f.problem, relative, f.bound())
	}
	intact := bytes.Equal(cast.Bytes(f.src), cast.Bytes(oldSrc)) && slices.Equal(f.dst, oldDst)
	if !f.inPlace && !intact {
		t.Fatalf("%v, %+v: the input or a gap of the output changed", isa.Active, f.problem)
	}
}

func squared(v complex128) float64 { return real(v * cmplx.Conj(v)) }

// bound is half of what the suite allows for lengths with only small factors.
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
		x[i] = complex(2*r.Float64()-1, 2*r.Float64()-1)
		if p.Real {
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

// elements yields two indices for each element of one side: in a dense array, and in the layout.
func (p problem) elements(l fft.Layout, rowLength int) iter.Seq2[int, int] {
	return func(yield func(dense, at int) bool) {
		rows := p.Rows()
		for row := range p.Batch * rows {
			start := row/rows*l.Distance + row%rows*l.Pitch*l.Stride
			for j := range rowLength {
				if !yield(row*p.lastLength()+j, start+j*l.Stride) {
					return
				}
			}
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
		data[i] = 0x3c // This makes a small, ordinary number in every type.
	}
	return data
}
