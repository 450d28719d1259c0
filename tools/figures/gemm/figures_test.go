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

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/blas/cblas"
	"github.com/hpcbench/hpcbench/internal/stats"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// A table is the products of one target, as TYPES:SHAPES:TRANSPOSES with commas
// between values. The kernels were tuned on the first list, and not on the second.
type table struct{ name, tuned, fresh string }

var tables = []table{
	{"large", "f32,f64:256:nn,nt,tn,tt f32,f64:1024:nn,tn f32,f64:2048:nn", "f32,f64:415,690:nt,tt f32,f64:1333:nn"},
	{"small", "f32,f64:4,8,16,32:nn f32,f64:8:nt,tn", "f32,f64:6,9,14,22,29:nn f32,f64:13:nt,tt"},
	{
		"skinny", "f32,f64:4096x8x1024,8x4096x1024,1024x1024x16,32x32x32768,625x5x625,101x103x107:nn",
		"f32,f64:2200x14x550,27x1800x1300,700x1300x6,40x9x15000,271x59x173:nn,tt",
	},
	{"complex", "c64,c128:16,256:nn c64,c128:256:cn", "c64,c128:37,610:nn c64,c128:190:nc c64,c128:1500x9x400:nn"},
}

var (
	products = flag.String("products", "", "time these instead of the tables, as in f32,f64:100,64x8x512:nn,tn")
	budget   = flag.Duration("budget", 50*time.Millisecond, "the time for one contender in one row")
)

// BenchmarkFigures prints one table for each of its parts, with GOMAXPROCS threads
// in every contender. Run it once: -benchtime 1x.
func BenchmarkFigures(b *testing.B) {
	peers := loadPeers(b)
	if *products != "" {
		tables = []table{{name: "products", fresh: *products}}
	}
	titles := []string{"type", "n", "trans", "tuned on", "go"}
	for _, peer := range peers {
		version, kernel := peer.Version()
		if name, _, _ := strings.Cut(version, " "); name != "MKL" { // whose kernel is a sentence
			version += ", " + kernel
		}
		titles = append(titles, version)
	}
	for _, t := range tables {
		b.Run(t.name, func(b *testing.B) {
			sidebyside.Header(os.Stdout, append(titles, "gonum", "go ÷ fastest peer")...)
			ratios := append(rows(b, peers, t.tuned, "yes"), rows(b, peers, t.fresh, "no")...)
			fmt.Printf("\nGFLOP/s with threads=%d. Geometric mean %s, least %s.\n\n",
				runtime.GOMAXPROCS(0), sidebyside.Ratio(stats.GeoMean(ratios)), sidebyside.Ratio(slices.Min(ratios)))
		})
	}
}

// rows prints a row for each product of a list, and returns their ratios.
func rows(b *testing.B, peers []*cblas.Library, list, tuned string) (ratios []float64) {
	for group := range strings.FieldsSeq(list) {
		axes := strings.Split(group, ":")
		if len(axes) != 3 {
			b.Fatalf("%s is not TYPES:SHAPES:TRANSPOSES", group)
		}
		for element := range strings.SplitSeq(axes[0], ",") {
			for shape := range strings.SplitSeq(axes[1], ",") {
				for trans := range strings.SplitSeq(axes[2], ",") {
					rates := measure(b, peers, element, shape, trans)
					cells := []string{element, shape, trans, tuned}
					for _, rate := range rates {
						cells = append(cells, fmt.Sprintf("%.1f", rate))
					}
					ratios = append(ratios, rates[0]/slices.Max(rates[1:1+len(peers)]))
					sidebyside.Row(os.Stdout, append(cells, sidebyside.Ratio(ratios[len(ratios)-1]))...)
				}
			}
		}
	}
	return ratios
}

// measure returns the GFLOP/s of each contender.
func measure(b *testing.B, peers []*cblas.Library, element, shape, trans string) []float64 {
	sizes, err := bench.ParseShape(shape)
	check(b, err)
	if byType[element] == nil || len(trans) != 2 {
		b.Fatalf("unknown type %s or transposes %s", element, trans)
	}
	op := func(i int) blas.Transpose { return blas.Transpose(strings.IndexByte("ntc", trans[i])) }
	s := blas.Spec{M: sizes[0], N: sizes[1%len(sizes)], K: sizes[2%len(sizes)], TransA: op(0), TransB: op(1), Threads: runtime.GOMAXPROCS(0)}
	work := 2e-9 * float64(s.M*s.N*s.K)
	if element[0] == 'c' {
		work *= 4
	}
	all := byType[element](b, peers, s)
	// A contender whose call is long, and far longer than ours, is timed by one call.
	seconds := make([]float64, len(all))
	var near []int
	var finalists []sidebyside.Contender
	for i, c := range all {
		slow := func() bool { return i > 0 && seconds[i] > max(budget.Seconds()/4, 3*seconds[0]) }
		if seconds[i] = c.Run(1).Seconds(); slow() && i <= len(peers) {
			seconds[i] = c.Run(1).Seconds() // a library's first call may load its kernels
		}
		if !slow() {
			near, finalists = append(near, i), append(finalists, warmed(c))
		}
		time.Sleep(c.Rest)
	}
	for i, median := range sidebyside.Measure(*budget, finalists...) {
		seconds[near[i]] = median
	}
	for i := range seconds {
		seconds[i] = work / seconds[i]
	}
	return seconds
}

// warmed precedes each short batch by an untimed one. After a rest, or after code
// with narrower vectors, a core takes about a millisecond to reach its full rate.
func warmed(c sidebyside.Contender) sidebyside.Contender {
	run := c.Run
	c.Run = func(n int) time.Duration {
		if took := run(n); took > 20*time.Millisecond {
			return took
		}
		return run(n)
	}
	return c
}
