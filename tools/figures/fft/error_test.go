package figures

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/stats"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// element returns one of an array's real or complex elements.
func (p *problem) element(data []byte, isReal bool, i int) complex128 {
	switch {
	case isReal && p.single:
		return complex(float64(cast.Slice[float32](data)[i]), 0)
	case isReal:
		return complex(cast.Slice[float64](data)[i], 0)
	case p.single:
		return complex128(cast.Slice[complex64](data)[i])
	}
	return cast.Slice[complex128](data)[i]
}

// errorsOf returns ‖error‖₂/‖result‖₂ of Go's forward transform and of FFTW's, in
// units of roundoff. A short transform is repeated, to steady the figure.
func errorsOf(element, size string) (ours, theirs float64) {
	p := parse(element, size)
	defer p.free()
	p.Threads = 1
	transform := p.ours()
	plan := must(p.plan(theFFTW, fftw.Estimate))
	defer func() { must(0, plan.Close()) }()
	n := p.Shape[len(p.Shape)-1]
	_, row := p.RowLengths()
	var norm float64
	want := make([]complex128, p.points())
	for seed := range 1 + 2000/len(want) {
		p.fill(seed)
		for i := range want {
			want[i] = p.element(p.in, p.Real, i)
		}
		reference.FFT(want, p.Shape, false)
		// squares(1) sums the squares of the error, and squares(0) those of the right result.
		squares := func(minus complex128) (sum float64) {
			for i := range p.Rows() * row {
				v := want[i/row*n+i%row] - minus*p.element(p.out, false, i)
				sum += real(v)*real(v) + imag(v)*imag(v)
			}
			return sum
		}
		transform.Run(1)
		ours += squares(1)
		plan.Execute()
		theirs += squares(1)
		norm += squares(0)
	}
	roundoff := 0x1p-53
	if p.single {
		roundoff = 0x1p-24
	}
	return math.Sqrt(ours/norm) / roundoff, math.Sqrt(theirs/norm) / roundoff
}

var allTypes = []string{"c64", "c128", "f32", "f64"}

// errorRatios returns Go's error over FFTW's for each type of each size, where
// either has any.
func errorRatios(sizes []string) (names []string, ratios []float64) {
	for _, size := range sizes {
		for _, element := range allTypes {
			if ours, theirs := errorsOf(element, size); ours > 0 {
				names = append(names, fmt.Sprintf("%s, %s: %.2f against %.2f", element, size, ours, theirs))
				ratios = append(ratios, ours/theirs)
			}
		}
	}
	return names, ratios
}

func lengths(from, to, step int) []string {
	var sizes []string
	for n := from; n <= to; n += step {
		sizes = append(sizes, strconv.Itoa(n))
	}
	return sizes
}

func errorsStayNearFFTWs(t *testing.T, sizes []string) {
	needPeers(t)
	names, ratios := errorRatios(sizes)
	for i, ratio := range ratios {
		if ratio > 1.5 {
			t.Errorf("%s roundoffs: %.2f times FFTW's error", names[i], ratio)
		}
	}
}

func TestErrorOfEveryShortLength(t *testing.T) {
	benchtest.Long(t)
	errorsStayNearFFTWs(t, lengths(1, 600, 1))
}

func TestErrorOfEachAlgorithm(t *testing.T) {
	benchtest.Slow(t)
	errorsStayNearFFTWs(t, strings.Fields("16 61 256 1000 1009 1019 2187 1517 64K 24x50"))
}

func errorTable(t *table.Table) {
	usePeers(t)
	t.Header("n", "Go's error over FFTW's: geometric mean", "greatest", "which is, in roundoffs")
	row := func(name string, sizes []string) {
		names, ratios := errorRatios(sizes)
		worst := slices.Index(ratios, slices.Max(ratios))
		t.Row(name, sidebyside.Ratio(stats.GeoMean(ratios)), sidebyside.Ratio(ratios[worst]), names[worst])
	}
	row("1 to 600", lengths(1, 600, 1))
	row("601 to 10000, every 97th", lengths(601, 10000, 97))
	for _, sizes := range []string{"1K, 4K, 16K, 64K, 256K, 1M, 4M", "1009, 4099, 10007, 65537, 100003", "1000, 2187, 44100, 256x256, 64x64x64"} {
		row(sizes, strings.Split(sizes, ", "))
	}
}
