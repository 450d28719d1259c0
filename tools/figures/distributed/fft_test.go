package figures

import (
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/mpi/slabfft"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// fftTable times forward transforms of a cube of complex128, out of place. Every
// contender keeps its input, and leaves its output in the order of the input.
func fftTable(j *job) {
	peer := openFFTWMPI()
	j.Libraries = append(j.Libraries, peer.version)
	j.Header = []string{"n", "2 ranks", "FFTW on 2 ranks", "2 threads", "against FFTW", "against 2 threads"}
	for _, n := range []int{64, 96, 128, 192, 256} {
		times := timeCube(j, peer, n)
		j.Rows = append(j.Rows, []string{
			fmt.Sprint(n, "³"),
			sidebyside.Time(times[0]),
			sidebyside.Time(times[1]),
			sidebyside.Time(times[2]),
			sidebyside.Ratio(times[1] / times[0]),
			sidebyside.Ratio(times[2] / times[0]),
		})
	}
}

// timeCube returns the seconds of package slabfft, of FFTW and of package fft. The side
// n is even, so FFTW's slabs are the same as those of package slabfft.
func timeCube(j *job, peer *fftwMPI, n int) []float64 {
	shape := []int{n, n, n}
	slab := n * n * n / 2
	// The threads use the whole of both arrays, and a rank uses their starts.
	src, freeSrc := allocate[complex128](2 * slab)
	defer freeSrc()
	dst, freeDst := allocate[complex128](2 * slab)
	defer freeDst()

	theirs := peer.planCube(n, dst, src) // This overwrites both arrays.
	defer peer.destroy.Call(theirs)
	ours := must(slabfft.NewPlan[complex128](j.world, shape, false, 1))
	defer func() { check(ours.Close()) }()
	threads := must(fft.NewPlan[complex128](fft.Spec{Shape: shape, Threads: 2}))
	for i := range src {
		src[i] = complex(rand.Float64()-0.5, rand.Float64()-0.5)
	}

	check(ours.Execute(dst, src))
	ourResult := slices.Clone(dst[:slab])
	clear(dst)
	peer.execute.Call(theirs)
	if !slices.EqualFunc(ourResult, dst[:slab], func(a, b complex128) bool { return cmplx.Abs(a-b) < 1e-9 }) {
		check(fmt.Errorf("package slabfft and FFTW disagree at %d³", n))
	}
	return j.measure(time.Second,
		contender{run: func() error { return ours.Execute(dst, src) }},
		contender{run: peer.execute.Record(theirs).Do},
		contender{threaded: true, run: func() error {
			threads.Execute(dst, src)
			return nil
		}})
}

// fftwMPI is FFTW's library for MPI, as Debian builds it for Open MPI.
type fftwMPI struct {
	version                string
	world                  native.Symbol // Open MPI's MPI_COMM_WORLD is this address.
	plan, execute, destroy native.Symbol
}

func openFFTWMPI() *fftwMPI {
	var f fftwMPI
	var initialize, version native.Symbol
	library := must(native.Open("", native.Local, "libfftw3_mpi.so.3"))
	check(library.Bind(map[string]*native.Symbol{
		"fftw_version":         &version,
		"fftw_mpi_init":        &initialize,
		"fftw_mpi_plan_dft_3d": &f.plan,
		"fftw_execute":         &f.execute,
		"fftw_destroy_plan":    &f.destroy,
		"ompi_mpi_comm_world":  &f.world,
	}))
	f.version = native.GoString(uintptr(version))
	initialize.Call()
	return &f
}

// planCube returns the handle of a forward plan by FFTW_MEASURE.
func (f *fftwMPI) planCube(n int, dst, src []complex128) native.Arg {
	const forward = -1
	side := native.Int(n)
	handle := f.plan.Call(side, side, side, native.Slice(src), native.Slice(dst), native.Int(f.world), native.Int(forward), native.Int(fftw.Measure))
	if handle == 0 {
		check(fmt.Errorf("FFTW has no plan for %d³", n))
	}
	return native.Int(handle)
}
