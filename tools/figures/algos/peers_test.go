package figures

import (
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/internal/stats"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

func BenchmarkFigures(b *testing.B) {
	for _, figure := range []struct {
		name    string
		measure func(*table.Table)
	}{
		{"sort", sortTable}, {"threads", threadsTable}, {"pairs", pairsTable}, {"patterns", patternsTable},
		{"scan", scanTable}, {"memory", memoryTable}, {"operators", operatorsTable}, {"paths", pathsTable},
		{"sort-avx2", sortAVX2Table}, {"own", ownTable}, {"portable", portableTable}, {"indexed", indexedTable},
	} {
		table.Run(b, figure.name, func(t *table.Table) {
			peers = loadPeers(t)
			t.Uses(native.GoString(peers.Symbol("versions").Call()))
			figure.measure(t)
		})
	}
}

// budget is the time for one contender in one cell.
const budget = 30 * time.Millisecond

// peers is the build of testdata/peers.cpp.
var peers *native.Library

func loadPeers(t *table.Table) *native.Library {
	benchtest.NeedsNative(t)
	const source, header = "testdata/peers.cpp", "../../../internal/native/operators/operators.h"
	highway := benchtest.Conda(t, "highway")
	host, _ := os.Hostname() // A build with -march=native holds for one machine.
	key := []string{highway, host}
	for _, name := range []string{source, header} {
		text, err := os.ReadFile(name)
		t.Check(err)
		key = append(key, string(text))
	}
	entry := cache.Name("algos-peers-*.so", key...)
	path := cache.Find(entry)
	if path == "" {
		built, err := os.ReadFile(benchtest.Compile(t, "c++", "peers.so", "-O3", "-march=native", "-std=c++17", "-fopenmp",
			"-shared", "-fPIC", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP", "-I"+filepath.Dir(header), "-I"+highway+"/include",
			source, "-L"+highway+"/lib", "-Wl,-rpath,"+highway+"/lib", "-lhwy_contrib", "-lhwy", "-ltbb"))
		t.Check(err)
		path, err = cache.Store(entry, func(to string) error { return os.WriteFile(to, built, 0o700) })
		t.Check(err)
	}
	library, err := native.Open(path, native.Local)
	t.Check(err)
	return library
}

// call records a peer's function on two slices.
func call[A, B any](name string, a []A, b []B) []native.Call {
	return []native.Call{peers.Symbol(name).Record(native.Slice(a), native.Slice(b), native.Int(len(a)))}
}

// replay times n iterations of a loop whose calls cannot fail.
func replay(loop *native.Loop, n int) time.Duration {
	took, _ := loop.Run(n)
	return took
}

// rest is how long the idle threads of OpenMP and TBB spin.
const rest = 5 * time.Millisecond

// againstThrust measures some contenders beside both of Thrust's CPU back ends.
// The last time that it returns is that of the faster back end.
func againstThrust(name string, backEnd func(function string) sidebyside.Contender, contenders ...sidebyside.Contender) []float64 {
	n := len(contenders)
	for _, prefix := range []string{"omp_", "tbb_"} {
		c := backEnd(prefix + name)
		c.Rest = rest
		contenders = append(contenders, c)
	}
	times := sidebyside.Measure(budget, contenders...)
	return append(times[:n], min(times[n], times[n+1]))
}

// typeName spells a type as cases do: u32, f64.
func typeName[T algos.Number]() string {
	name := fmt.Sprintf("%T", T(0))
	return name[:1] + strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz")
}

func sizeName(n int) string {
	if n&(n-1) == 0 {
		return fmt.Sprint("2^", bits.Len(uint(n))-1)
	}
	return fmt.Sprint(n)
}

// header starts a table with a column for each size.
func header(t *table.Table, corner string, sizes []int) {
	titles := []string{corner}
	for _, n := range sizes {
		titles = append(titles, sizeName(n))
	}
	t.Header(titles...)
}

// row adds a cell for each size.
func row(t *table.Table, label string, sizes []int, cell func(n int) string) {
	cells := []string{label}
	for _, n := range sizes {
		cells = append(cells, cell(n))
	}
	t.Row(cells...)
}

// speedUp spells a speed-up over a peer, with our own time.
func speedUp(ours, peer float64) string {
	return fmt.Sprintf("%s (%s)", sidebyside.Ratio(peer/ours), sidebyside.Time(ours))
}

// speedUps are those of a table's cells so far.
type speedUps []float64

// add records a speed-up, and spells it as speedUp does.
func (s *speedUps) add(ours, peer float64) string {
	*s = append(*s, peer/ours)
	return speedUp(ours, peer)
}

func (s *speedUps) note(t *table.Table) {
	t.Note("Geometric mean %s, least %s.", sidebyside.Ratio(stats.GeoMean(*s)), sidebyside.Ratio(slices.Min(*s)))
}
