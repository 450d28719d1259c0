package figures

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A problem is a transform out of place, and the arrays that all contenders share.
type problem struct {
	fft.Spec
	single  bool
	in, out []byte
}

// parse reads a type and a size such as 4096, 64x64 or 256*100, which is a batch
// of 100. A real type followed by a quote is the inverse transform.
func parse(element, size string) *problem {
	shape, batch, _ := strings.Cut(size, "*")
	element, inverse := strings.CutSuffix(element, "'")
	spec := fft.Spec{Shape: must(bench.ParseShape(shape)), Real: element[0] == 'f', Inverse: inverse}
	spec.Batch, _ = strconv.Atoi(batch)
	p := &problem{Spec: must(spec.Complete()), single: element == "c64" || element == "f32"}
	bytes := (p.Batch*p.points()*16/4096 + 1) * 4096
	memory := must(syscall.Mmap(-1, 0, 2*bytes+4096, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON))
	p.in, p.out = memory[:bytes], memory[bytes+1024:]
	return p
}

func (p *problem) free() { must(0, syscall.Munmap(p.in[:cap(p.in)])) }

func (p *problem) points() int { return p.Rows() * p.Shape[len(p.Shape)-1] }

// dataBytes returns the size of the input and the output together.
func (p *problem) dataBytes() int {
	bytes := 2 * 16 * p.Batch * p.points()
	if p.single {
		bytes /= 2
	}
	if p.Real {
		bytes /= 2
	}
	return bytes
}

// fill makes the input uniform noise.
func (p *problem) fill(seed int) {
	r := rand.New(rand.NewPCG(uint64(seed), uint64(p.points())))
	for i := range len(p.in) / 8 {
		v := 2*r.Float64() - 1
		if p.single {
			cast.Slice[float32](p.in)[i] = float32(v)
		} else {
			cast.Slice[float64](p.in)[i] = v
		}
	}
}

// ours plans the Go transform.
func (p *problem) ours() sidebyside.Contender {
	switch {
	case !p.Real && p.single:
		return execute(p, fft.NewPlan[complex64])
	case !p.Real:
		return execute(p, fft.NewPlan[complex128])
	case p.Inverse && p.single:
		return execute(p, fft.NewRealPlan[complex64, float32])
	case p.Inverse:
		return execute(p, fft.NewRealPlan[complex128, float64])
	case p.single:
		return execute(p, fft.NewRealPlan[float32, complex64])
	}
	return execute(p, fft.NewRealPlan[float64, complex128])
}

func execute[In, Out fft.Element](p *problem, newPlan func(fft.Spec) (*fft.Plan[In, Out], error)) sidebyside.Contender {
	plan := must(newPlan(p.Spec))
	dst, src := cast.Slice[Out](p.out), cast.Slice[In](p.in)
	return sidebyside.Contender{Run: func(n int) time.Duration {
		start := time.Now()
		for range n {
			plan.Execute(dst, src)
		}
		return time.Since(start)
	}}
}

var (
	loadPeers       sync.Once
	theFFTW, theMKL *fftw.Library
)

// needPeers loads conda-forge's builds.
func needPeers(t testing.TB) {
	benchtest.NeedsNative(t)
	t.Setenv("KMP_BLOCKTIME", "1") // Otherwise MKL's threads spin through the turns of the others.
	library := func(name, file string) string {
		return benchtest.File(t, filepath.Join(benchtest.Conda(t, name), "lib", file))
	}
	first, second := library("fftw", "libfftw3.so.3"), library("mkl", "libmkl_rt.so*")
	loadPeers.Do(func() { theFFTW, theMKL = must(fftw.Open(first)), must(fftw.Open(second)) })
}

func (p *problem) precision(library *fftw.Library) *fftw.Precision {
	if p.single {
		return library.Single
	}
	return library.Double
}

func (p *problem) plan(library *fftw.Library, flags fftw.Flags) (*fftw.Plan, error) {
	return p.precision(library).Plan(p.Spec, unsafe.Pointer(&p.out[0]), unsafe.Pointer(&p.in[0]), flags)
}

// measured returns a library's plan by FFTW_MEASURE, from the cache of wisdom.
func (p *problem) measured(library *fftw.Library) (plan *fftw.Plan) {
	must(0, p.precision(library).WithWisdom(fmt.Sprint("side by side", p.Spec, p.single), func(bool) (err error) {
		plan, err = p.plan(library, fftw.Measure)
		return err
	}))
	return plan
}

// replayed times a plan in the native loop.
func (p *problem) replayed(plan *fftw.Plan) sidebyside.Contender {
	loop := native.Repeat(plan.Record())
	c := sidebyside.Contender{Run: func(n int) time.Duration { return must(loop.Run(n)) }}
	if p.Threads > 1 {
		c.Rest = 1200 * time.Microsecond
	}
	return c
}

// gonum returns the forward transform in double precision, a line at a time,
// since that is all that gonum has.
func (p *problem) gonum() sidebyside.Contender {
	last := len(p.Shape) - 1
	n, row := p.Shape[last], p.Shape[last]
	out := cast.Slice[complex128](p.out)
	var ofRow func(r int)
	if p.Real {
		plan := fourier.NewFFT(n)
		row = n/2 + 1
		ofRow = func(r int) { plan.Coefficients(out[r*row:][:row], cast.Slice[float64](p.in)[r*n:][:n]) }
	} else {
		plan := fourier.NewCmplxFFT(n)
		ofRow = func(r int) { plan.Coefficients(out[r*n:][:n], cast.Slice[complex128](p.in)[r*n:][:n]) }
	}
	var plans []*fourier.CmplxFFT
	for _, m := range p.Shape[:last] {
		plans = append(plans, fourier.NewCmplxFFT(m))
	}
	room := make([]complex128, p.Rows())
	return sidebyside.Func(func() {
		for r := range p.Batch * p.Rows() {
			ofRow(r)
		}
		step := p.Rows() * row
		for _, plan := range plans {
			line := room[:plan.Len()]
			step /= len(line)
			for i := range p.Batch * p.Rows() * row / len(line) {
				column := out[i/step*step*len(line)+i%step:]
				for j := range line {
					line[j] = column[j*step]
				}
				for j, v := range plan.Coefficients(line, line) {
					column[j*step] = v
				}
			}
		}
	})
}
