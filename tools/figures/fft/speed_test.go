package figures

import (
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/blas/cblas"
	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/stats"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

var (
	types   = flag.String("types", "c64,c128", "the types of BenchmarkChosen")
	sizes   = flag.String("sizes", "1024", "the sizes of BenchmarkChosen, such as 4096,64x64,256*100")
	threads = flag.Int("threads", runtime.GOMAXPROCS(0), "the threads of BenchmarkChosen, and of the last column of the other tables")
)

// budget is the time for one contender in one cell.
const budget = 24 * time.Millisecond

// times returns the seconds that Go, FFTW and MKL take.
func (p *problem) times(threads int) []float64 {
	p.Threads = threads
	first, second := p.measured(theFFTW), p.measured(theMKL)
	defer func() { must(0, first.Close()) }()
	defer func() { must(0, second.Close()) }()
	p.fill(0)
	return sidebyside.Measure(budget, p.ours(), p.replayed(first), p.replayed(second))
}

func speedUp(times []float64) float64 { return min(times[1], times[2]) / times[0] }

// gonumTime spells gonum's time, unless its quadratic algorithm for primes would
// take seconds.
func (p *problem) gonumTime() string {
	n := slices.Max(p.Shape)
	for f := 2; f < 10000; f++ {
		for n%f == 0 {
			n /= f
		}
	}
	if n > 1 {
		return "not timed"
	}
	c := p.gonum()
	once := c.Run(1)
	if once > budget {
		return sidebyside.Time(once.Seconds())
	}
	return sidebyside.Time(sidebyside.Measure(budget/4, c)[0])
}

func BenchmarkFigures(b *testing.B) {
	table.Run(b, "powers", speedTable("c64 c128 64 128 256 512 1K 2K 4K 8K 16K 32K 64K 128K 256K 512K 1M 2M 4M"))
	table.Run(b, "primes", speedTable("c64 c128 17 31 61 127 257 1009 4099 10007 65537 100003 1M 2M 4M"))
	table.Run(b, "mixed", speedTable(
		"c64 c128 1000 2187 44100 16*1024 256*256 4096*16 64x64 256x256 1Kx1K 32x32x32 64x64x64 128x128x128",
		"f32 f64 256 1000 4096 64K 1M 256x256 64x64x64",
		"f32' f64' 4096 64K"))
	// No parameter of the planner was set by the sizes of the next two tables.
	table.Run(b, "primes-untuned", speedTable("c64 c128 43 97 211 769 1931 7919 30011 262147 1594323 1953125"))
	table.Run(b, "mixed-untuned", speedTable(
		"c64 c128 360 1536 3125 5040 48000 196608 100*500 48*3000 100x300 480x640 50x60x70",
		"f32 f64 600 1125 22050 512*100 360x500",
		"f32' f64' 1920 96x96x96"))
	table.Run(b, "avx2", avx2Table)
	table.Run(b, "portable", portableTable)
	table.Run(b, "memory", memoryTable)
	table.Run(b, "error", errorTable)
	table.Run(b, "planning", planningTable)
}

// speedTable has a row for each size, and a summary of the speed-ups. A group is a
// type in single precision, the same in double precision, and then sizes.
func speedTable(groups ...string) func(*table.Table) {
	return func(t *table.Table) {
		usePeers(t)
		t.Header("types", "n", "Go", "FFTW", "MKL", "gonum", "speed-up", fmt.Sprintf("on %d threads", *threads))
		var all speedUps
		for _, group := range groups {
			fields := strings.Fields(group)
			for _, size := range fields[2:] {
				t.Row(all.measure(fields[:2], size)...)
			}
		}
		t.Row(all.summary("**geometric mean**", stats.GeoMean)...)
		t.Row(all.summary("**least**", slices.Min)...)
	}
}

// speedUps are those of a table's rows so far, on one thread and on several.
type speedUps struct{ serial, threaded []float64 }

// measure returns the row of a size, whose cells have a figure for each type.
func (s *speedUps) measure(elements []string, size string) []string {
	var ours, ofFFTW, ofMKL, ofGonum, serial, threaded []string
	for _, element := range elements {
		p := parse(element, size)
		times := p.times(1)
		ours = append(ours, sidebyside.Time(times[0]))
		ofFFTW = append(ofFFTW, sidebyside.Time(times[1]))
		ofMKL = append(ofMKL, sidebyside.Time(times[2]))
		s.serial = append(s.serial, speedUp(times))
		serial = append(serial, sidebyside.Ratio(speedUp(times)))

		times = p.times(*threads)
		s.threaded = append(s.threaded, speedUp(times))
		threaded = append(threaded, sidebyside.Ratio(speedUp(times)))
		if !p.single {
			ofGonum = append(ofGonum, p.gonumTime())
		}
		p.free()
	}
	var row []string
	label := []string{strings.Replace(size, "*", ", batch ", 1)}
	for _, figures := range [][]string{elements, label, ours, ofFFTW, ofMKL, ofGonum, serial, threaded} {
		row = append(row, strings.Join(figures, ", "))
	}
	return row
}

func (s *speedUps) summary(name string, of func([]float64) float64) []string {
	return []string{name, "", "", "", "", "", sidebyside.Ratio(of(s.serial)), sidebyside.Ratio(of(s.threaded))}
}

// BenchmarkChosen times the cases that its flags name.
func BenchmarkChosen(b *testing.B) {
	table.Run(b, "chosen", func(t *table.Table) { listTable(t, *types, *sizes, *threads) })
}

// avx2Table holds only the Go kernels to AVX2. On a CPU with AVX-512, MKL may use that.
func avx2Table(t *table.Table) {
	t.Hold(isa.AVX2)
	listTable(t, "c64,c128", "64,256,1K,4K,16K,64K,256K", 1)
}

// listTable has a row for each type and size.
func listTable(t *table.Table, types, sizes string, threads int) {
	usePeers(t)
	t.Header("type", "n", "Go", "FFTW", "MKL", "speed-up")
	var all []float64
	for element := range strings.SplitSeq(types, ",") {
		for size := range strings.SplitSeq(sizes, ",") {
			p := parse(element, size)
			times := p.times(threads)
			all = append(all, speedUp(times))
			t.Row(element, size, sidebyside.Time(times[0]), sidebyside.Time(times[1]), sidebyside.Time(times[2]), sidebyside.Ratio(speedUp(times)))
			p.free()
		}
	}
	t.Note("Geometric mean %s, least %s.", sidebyside.Ratio(stats.GeoMean(all)), sidebyside.Ratio(slices.Min(all)))
}

// portableTable times the kernels in plain Go on one thread, beside gonum.
func portableTable(t *table.Table) {
	t.Hold(isa.Portable)
	t.Header("type", "n", "Go", "gonum", "speed-up")
	for _, element := range []string{"c128", "f64"} {
		for _, size := range []string{"64", "1000", "4K", "64x64"} {
			p := parse(element, size)
			p.Threads = 1
			p.fill(0)
			times := sidebyside.Measure(budget, p.ours(), p.gonum())
			t.Row(element, size, sidebyside.Time(times[0]), sidebyside.Time(times[1]), sidebyside.Ratio(times[1]/times[0]))
			p.free()
		}
	}
}

// memoryTable counts all that a plan and its first call allocate, which bounds their peak.
func memoryTable(t *table.Table) {
	elements := []string{"c64", "c128", "f32", "f64"}
	t.Header(append([]string{"n"}, elements...)...)
	for _, size := range []string{"100003", "524309", "786433", "1000003", "1200014"} {
		cells := []string{size}
		for _, element := range elements {
			p := parse(element, size)
			p.Threads = 1
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			p.ours().Run(1)
			runtime.ReadMemStats(&after)
			data := float64(p.dataBytes())
			cells = append(cells, fmt.Sprintf("%.2f", (data+float64(after.TotalAlloc-before.TotalAlloc))/data))
			p.free()
		}
		t.Row(cells...)
	}
}

func usePeers(t *table.Table) {
	needPeers(t)
	// MKL tells its own version only through its BLAS.
	mkl, err := cblas.Open(filepath.Join(benchtest.Conda(t, "mkl"), "lib", "libmkl_rt.so"))
	t.Check(err)
	version, _ := mkl.Version()
	t.Uses(theFFTW.Double.Version, version)
}

func planningTable(t *table.Table) {
	usePeers(t)
	t.Header("n", "Go", "FFTW_ESTIMATE", "FFTW_MEASURE")
	for _, size := range []string{"256", "1009", "4096", "44100", "64K", "256x256"} {
		p := parse("c128", size)
		p.Threads = 1
		planning := func(flags fftw.Flags) func() {
			return func() {
				theFFTW.Double.ForgetWisdom()
				must(0, must(p.plan(theFFTW, flags)).Close())
			}
		}
		times := sidebyside.Measure(budget, sidebyside.Func(func() { p.ours() }), sidebyside.Func(planning(fftw.Estimate)))
		measure := sidebyside.Func(planning(fftw.Measure)).Run(1)
		t.Row(size, sidebyside.Time(times[0]), sidebyside.Time(times[1]), sidebyside.Time(measure.Seconds()))
		p.free()
	}
}
