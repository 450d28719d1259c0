package algos_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/reference"
)

// The threads outnumber the cores here, so they also get far ahead of each other.
func TestTheThreadsOfALargeHost(t *testing.T) {
	const threads, n = 128, 100_003
	defer algos.LowerThresholds(256, math.MaxInt)()
	r := rand.New(rand.NewPCG(1, 1))
	maps := make([]algos.AffineMap[uint32], n/8)
	numbers := make([]int32, n)
	for i := range numbers {
		maps[i/8%len(maps)] = algos.AffineMap[uint32]{A: r.Uint32() | 1, B: r.Uint32()}
		numbers[i] = r.Int32N(3)
	}
	numbers[n/2], numbers[n-9] = 7, 7
	for _, keep := range []bool{false, true} {
		t.Run(fmt.Sprint("keeping to shares: ", keep), func(t *testing.T) {
			defer algos.KeepToShares(keep)()
			got, want := slices.Clone(maps), slices.Clone(maps)
			algos.InclusiveScan(threads, got, got, algos.Affine[uint32]{})
			for i := 1; i < len(want); i++ {
				want[i] = algos.Affine[uint32]{}.Combine(want[i-1], want[i])
			}
			wantEqual(t, "scan", got, want)
			wantEqual(t, "find", []int{algos.Find(threads, numbers, 7)}, []int{n / 2})
			kept := make([]int32, n)
			wantEqual(t, "unique", kept[:algos.Unique(threads, kept, numbers)], slices.Compact(slices.Clone(numbers)))
		})
	}
}

func TestSortOnTheThreadsOfALargeHost(t *testing.T) {
	const threads, n = 128, 128 << 15
	// The keys are a permutation, by a prime.
	keys := make([]uint32, n)
	for i := range keys {
		keys[i] = uint32(uint64(i) * 2654435761 % n)
	}
	algos.Sort(threads, keys)
	for i, key := range keys {
		if key != uint32(i) {
			t.Fatalf("key %d is %d", i, key)
		}
	}
}

// The keys of a cluster share a code, and a cluster is longer than a thread's share.
func TestSortPairsSharesLongRunsAmongThreads(t *testing.T) {
	const n = 9 << 14
	r := rand.New(rand.NewPCG(1, 1))
	for name, key := range map[string]func() int64{
		"two clusters":        func() int64 { return r.Int64() & (1<<62 | 255) },
		"a cluster at an end": func() int64 { return []int64{r.Int64N(1 << 60), 0, math.MaxInt64 - r.Int64N(9)}[r.IntN(3)] },
		"equal keys, and few": func() int64 { return []int64{-1 << 62, 0, 1<<62 + r.Int64N(2)}[r.IntN(3)] },
	} {
		for _, threads := range []algos.Threads{2, 9} {
			keys, values := make([]int64, n), r.Perm(n)
			for i := range keys {
				keys[i] = key()
			}
			wantKeys, wantValues := slices.Clone(keys), slices.Clone(values)
			reference.SortPairs(wantKeys, wantValues)
			algos.SortPairs(threads, keys, values)
			wantEqual(t, name, keys, wantKeys)
			wantEqual(t, name, values, wantValues)
		}
	}
}
