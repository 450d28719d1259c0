package figures

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/internal/stats"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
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
	defer first.Destroy()
	defer second.Destroy()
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

// speedTable prints a row for each size, and the summary of the speed-ups. Each
// group of sizes has two types: single, then double precision.
func speedTable(b *testing.B, groups ...string) {
	needPeers(b)
	titles, teams := []string{"types", "n", "Go", "FFTW", "MKL", "gonum", "speed-up"}, []int{1}
	if *threads > 1 {
		titles, teams = append(titles, fmt.Sprintf("on %d threads", *threads)), append(teams, *threads)
	}
	sidebyside.Header(os.Stdout, titles...)
	speedUps := make([][]float64, len(teams))
	for _, group := range groups {
		fields := strings.Fields(group)
		for _, size := range fields[2:] {
			row := make([]string, len(titles))
			add := func(column int, text string) { row[column] = strings.TrimPrefix(row[column]+", "+text, ", ") }
			add(1, strings.Replace(size, "*", ", batch ", 1))
			for _, element := range fields[:2] {
				p := parse(element, size)
				add(0, element)
				for i, team := range teams {
					times := p.times(team)
					speedUps[i] = append(speedUps[i], speedUp(times))
					add(6+i, sidebyside.Ratio(speedUp(times)))
					for j := 0; j < len(times) && team == 1; j++ {
						add(2+j, sidebyside.Time(times[j]))
					}
				}
				if !p.single {
					add(5, p.gonumTime())
				}
				p.free()
			}
			sidebyside.Row(os.Stdout, row...)
		}
	}
	summary := func(name string, of func([]float64) float64) {
		row := []string{name, "", "", "", "", ""}
		for _, ratios := range speedUps {
			row = append(row, sidebyside.Ratio(of(ratios)))
		}
		sidebyside.Row(os.Stdout, row...)
	}
	summary("**geometric mean**", stats.GeoMean)
	summary("**least**", slices.Min)
}

// Each benchmark prints one table. Run it once: -benchtime 1x.

func BenchmarkPowersOfTwo(b *testing.B) {
	speedTable(b, "c64 c128 64 128 256 512 1K 2K 4K 8K 16K 32K 64K 128K 256K 512K 1M 2M 4M")
}

func BenchmarkPrimesAndLarge(b *testing.B) {
	speedTable(b, "c64 c128 17 31 61 127 257 1009 4099 10007 65537 100003 1M 2M 4M")
}

func BenchmarkMixed(b *testing.B) {
	speedTable(b, "c64 c128 1000 2187 44100 16*1024 256*256 4096*16 64x64 256x256 1Kx1K 32x32x32 64x64x64 128x128x128",
		"f32 f64 256 1000 4096 64K 1M 256x256 64x64x64", "f32' f64' 4096 64K")
}

// No parameter of the planner was set by the sizes of these two.

func BenchmarkUntunedPrimesAndLarge(b *testing.B) {
	speedTable(b, "c64 c128 43 97 211 769 1931 7919 30011 262147 1594323 1953125")
}

func BenchmarkUntunedMixed(b *testing.B) {
	speedTable(b, "c64 c128 360 1536 3125 5040 48000 196608 100*500 48*3000 100x300 480x640 50x60x70",
		"f32 f64 600 1125 22050 512*100 360x500", "f32' f64' 1920 96x96x96")
}

// BenchmarkChosen times the cases that its flags name.
func BenchmarkChosen(b *testing.B) {
	needPeers(b)
	sidebyside.Header(os.Stdout, "type", "n", "Go", "FFTW", "MKL", "speed-up")
	for element := range strings.SplitSeq(*types, ",") {
		for size := range strings.SplitSeq(*sizes, ",") {
			p := parse(element, size)
			t := p.times(*threads)
			sidebyside.Row(os.Stdout, element, size, sidebyside.Time(t[0]), sidebyside.Time(t[1]), sidebyside.Time(t[2]), sidebyside.Ratio(speedUp(t)))
			p.free()
		}
	}
}

func BenchmarkPlanning(b *testing.B) {
	needPeers(b)
	sidebyside.Header(os.Stdout, "n", "Go", "FFTW_ESTIMATE", "FFTW_MEASURE")
	for _, size := range []string{"256", "1009", "4096", "44100", "64K", "256x256"} {
		p := parse("c128", size)
		p.Threads = 1
		planning := func(flags fftw.Flags) func() {
			return func() {
				theFFTW.Double.ForgetWisdom()
				must(p.plan(theFFTW, flags)).Destroy()
			}
		}
		t := sidebyside.Measure(budget, sidebyside.Func(func() { p.ours() }), sidebyside.Func(planning(fftw.Estimate)))
		measure := sidebyside.Func(planning(fftw.Measure)).Run(1)
		sidebyside.Row(os.Stdout, size, sidebyside.Time(t[0]), sidebyside.Time(t[1]), sidebyside.Time(measure.Seconds()))
		p.free()
	}
}
