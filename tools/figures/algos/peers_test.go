package figures

import (
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// BenchmarkFigures prints one table for each of its parts. Run it once: -benchtime 1x.
func BenchmarkFigures(b *testing.B) {
	peers = loadPeers(b)
	b.Run("sort", sortTable)
	b.Run("threads", threadsTable)
	b.Run("pairs", pairsTable)
	b.Run("patterns", patternsTable)
	b.Run("scan", scanTable)
	b.Run("memory", memoryTable)
	b.Run("operators", operatorsTable)
	b.Run("paths", pathsTable)
}

// budget is the time for one contender in one cell.
const budget = 30 * time.Millisecond

var (
	peers *native.Library
	out   = os.Stdout
)

func loadPeers(b *testing.B) *native.Library {
	benchtest.NeedsNative(b)
	const source, header = "testdata/peers.cpp", "../../../internal/native/operators/operators.h"
	highway := benchtest.Conda(b, "highway")
	host, _ := os.Hostname() // -march=native holds for one machine
	key := []string{highway, host}
	for _, name := range []string{source, header} {
		text, err := os.ReadFile(name)
		check(b, err)
		key = append(key, string(text))
	}
	entry := cache.Name("algos-peers-*.so", key...)
	path := cache.Find(entry)
	if path == "" {
		built, err := os.ReadFile(benchtest.Compile(b, "c++", "peers.so", "-O3", "-march=native", "-std=c++17", "-fopenmp",
			"-shared", "-fPIC", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP", "-I"+filepath.Dir(header), "-I"+highway+"/include",
			source, "-L"+highway+"/lib", "-Wl,-rpath,"+highway+"/lib", "-lhwy_contrib", "-lhwy", "-ltbb"))
		check(b, err)
		path, err = cache.Store(entry, func(to string) error { return os.WriteFile(to, built, 0o700) })
		check(b, err)
	}
	library, err := native.Open(path, native.Local)
	check(b, err)
	return library
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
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
// The last time that it returns is the lesser of those two.
func againstThrust(name string, backEnd func(function string) sidebyside.Contender, contenders ...sidebyside.Contender) []float64 {
	n := len(contenders)
	for _, prefix := range []string{"omp_", "tbb_"} {
		c := backEnd(prefix + name)
		c.Rest = rest
		contenders = append(contenders, c)
	}
	t := sidebyside.Measure(budget, contenders...)
	return append(t[:n], min(t[n], t[n+1]))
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
func header(corner string, sizes []int) {
	titles := []string{corner}
	for _, n := range sizes {
		titles = append(titles, sizeName(n))
	}
	sidebyside.Header(out, titles...)
}

// row prints a cell for each size.
func row(label string, sizes []int, cell func(n int) string) {
	cells := []string{label}
	for _, n := range sizes {
		cells = append(cells, cell(n))
	}
	sidebyside.Row(out, cells...)
}

// speedUp spells a speed-up over a peer, with our own time.
func speedUp(ours, peer float64) string {
	return fmt.Sprintf("%s (%s)", sidebyside.Ratio(peer/ours), sidebyside.Time(ours))
}
