package algos_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/inputs"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
	"github.com/hpcbench/hpcbench/reference"
)

type key interface {
	algos.Key
	reference.Ordered
}

// drawKeys returns keys in some pattern, at times with both zeros and the ends of
// the type's range among them.
func drawKeys[K key](t trial) []K {
	keys := guarded[K](t, t.n)
	pattern := inputs.Patterns[t.random.IntN(len(inputs.Patterns))]
	t.Log(pattern)
	inputs.Arrange(t.random, keys, pattern)
	var zero K
	least, greatest := reference.Limits[K]()
	special := []K{least, greatest, zero, -zero}
	for range t.n * t.random.IntN(3) / 4 {
		keys[t.random.IntN(t.n)] = special[t.random.IntN(len(special))]
	}
	return keys
}

func checkSort[K key](t trial) {
	keys := drawKeys[K](t)
	want := slices.Clone(keys)
	reference.Sort(want)
	algos.Sort(t.threads, keys)
	wantEqual(t, "keys", keys, want)
}

func TestSort(t *testing.T) {
	property(t, "int32", 18, checkSort[int32])
	property(t, "uint32", 18, checkSort[uint32])
	property(t, "float32", 18, checkSort[float32])
	property(t, "int64", 18, checkSort[int64])
	property(t, "uint64", 18, checkSort[uint64])
	property(t, "float64", 18, checkSort[float64])
}

// Every length takes its own way through the networks and their masks.
func TestSortEveryShortLength(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for n := range 800 {
			narrow, wide := make([]int32, n), make([]int64, n)
			for i := range n {
				narrow[i] = int32(i * 809 % n)
				wide[i] = int64(i * 811 % n)
			}
			algos.Sort(1, narrow)
			algos.Sort(1, wide)
			for i := range n {
				if int(narrow[i]) != i || int(wide[i]) != i {
					t.Fatalf("element %d of %d is %d in 32 bits and %d in 64", i, n, narrow[i], wide[i])
				}
			}
		}
	})
}

// totalOrder is IEEE 754's, on sign and magnitude.
func totalOrder[B uint32 | uint64](bits []B) {
	sign := ^(^B(0) >> 1)
	reference.Sort(bits)
	positive, _ := slices.BinarySearch(bits, sign)
	slices.Reverse(bits[:positive])
	slices.Reverse(bits)
}

func checkSortOfAnyBits[F float32 | float64, B uint32 | uint64](t trial) {
	bits := drawKeys[B](t)
	want := slices.Clone(bits)
	totalOrder(want)
	algos.Sort(t.threads, cast.Slice[F](bits))
	wantEqual(t, "bits", bits, want)
}

func TestSortKeepsNaNsAndZerosInTotalOrder(t *testing.T) {
	property(t, "float32", 17, checkSortOfAnyBits[float32, uint32])
	property(t, "float64", 17, checkSortOfAnyBits[float64, uint64])
}

func checkSortPairs[K, V key](t trial) {
	keys, values := drawKeys[K](t), guarded[V](t, t.n)
	inputs.Uniform(t.random, values)
	wantKeys, wantValues := slices.Clone(keys), slices.Clone(values)
	reference.SortPairs(wantKeys, wantValues)
	algos.SortPairs(t.threads, keys, values)
	wantEqual(t, "key bits", cast.Slice[uint32](keys), cast.Slice[uint32](wantKeys))
	wantEqual(t, "values", values, wantValues)
}

func TestSortPairs(t *testing.T) {
	property(t, "int32,int32", 17, checkSortPairs[int32, int32])
	property(t, "uint32,float64", 17, checkSortPairs[uint32, float64])
	property(t, "float32,int32", 17, checkSortPairs[float32, int32])
	property(t, "int64,int32", 17, checkSortPairs[int64, int32])
	property(t, "uint64,float64", 17, checkSortPairs[uint64, float64])
	property(t, "float64,float64", 17, checkSortPairs[float64, float64])
}

// Clusters within clusters share codes at every level, so their runs are sorted again.
func TestSortPairsOfNestedClusters(t *testing.T) {
	property(t, "int64", 17, func(t trial) {
		keys, values := guardedRandom(t, func(r *rand.Rand) int64 { return r.Int64() & (7<<60 | 1<<30 | 7) }), t.random.Perm(t.n)
		wantKeys, wantValues := slices.Clone(keys), slices.Clone(values)
		reference.SortPairs(wantKeys, wantValues)
		algos.SortPairs(t.threads, keys, values)
		wantEqual(t, "keys", keys, wantKeys)
		wantEqual(t, "values", values, wantValues)
	})
}

func TestSortPairsPutsNaNsAtTheEnds(t *testing.T) {
	keys, values := []float64{math.NaN(), math.Inf(1), math.Copysign(math.NaN(), -1), math.Inf(-1)}, []int32{3, 2, 0, 1}
	algos.SortPairs(1, keys, values)
	wantEqual(t, "values", values, []int32{0, 1, 2, 3})
}
