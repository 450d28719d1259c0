package algos_test

import (
	"fmt"
	"math"

	"github.com/hpcbench/hpcbench/algos"
)

func ExampleSort() {
	keys := []float32{2.5, float32(math.NaN()), -1, 0, float32(math.Inf(-1))}
	algos.Sort(algos.AllThreads, keys)
	fmt.Println(keys)
	// Output: [-Inf -1 0 2.5 NaN]
}

// With a sequence for values, SortPairs finds the permutation that sorts the keys.
func ExampleSortPairs() {
	ages := []int{41, 29, 41, 7}
	order := make([]int32, 4)
	algos.Sequence(algos.AllThreads, order, 0, 1)
	algos.SortPairs(algos.AllThreads, ages, order)
	fmt.Println(ages, order)
	// Output: [7 29 41 41] [3 1 0 2]
}

// An exclusive scan turns the lengths of rows into their offsets.
func ExampleExclusiveScan() {
	rows := []int{3, 0, 2, 5}
	algos.ExclusiveScan(algos.AllThreads, rows, rows, 0, algos.Sum[int]{})
	fmt.Println(rows)
	// Output: [0 3 3 5]
}

// A scan of affine maps solves the recurrence x[i] = a[i]·x[i−1] + b[i].
func ExampleInclusiveScan() {
	digits := []algos.AffineMap[uint64]{{A: 10, B: 1}, {A: 10, B: 9}, {A: 10, B: 8}, {A: 10, B: 4}}
	algos.InclusiveScan(algos.AllThreads, digits, digits, algos.Affine[uint64]{})
	fmt.Println(digits)
	// Output: [{10 1} {100 19} {1000 198} {10000 1984}]
}

func ExampleSegmentedScan() {
	peaks := make([]int8, 6)
	algos.SegmentedScan(algos.AllThreads, peaks, []int8{3, 1, 4, 1, 5, 2}, []uint8{1, 0, 0, 1, 0, 0}, algos.Max[int8]{})
	fmt.Println(peaks)
	// Output: [3 3 4 1 5 5]
}

func ExampleFold() {
	fmt.Println(algos.Fold(algos.AllThreads, []float64{-2, 3, 0, 1.5}, algos.MinPositive[float64]{}))
	// Output: 1.5
}

func ExampleNewOperator() {
	gcd := algos.NewOperator(0, func(a, b int) int {
		for b != 0 {
			a, b = b, a%b
		}
		return a
	})
	fmt.Println(algos.Fold(algos.AllThreads, []int{84, 36, 60}, gcd))
	// Output: 12
}

func ExampleNewBlockOperator() {
	xor := algos.NewBlockOperator(0,
		func(a, b uint32) uint32 { return a ^ b },
		func(carry uint32, src []uint32) uint32 {
			for _, x := range src {
				carry ^= x
			}
			return carry
		},
		func(carry uint32, dst, src []uint32) uint32 {
			for i, x := range src {
				carry ^= x
				dst[i] = carry
			}
			return carry
		})
	bits := []uint32{1, 2, 4, 1}
	algos.ExclusiveScan(algos.AllThreads, bits, bits, 0, xor)
	fmt.Println(bits)
	// Output: [0 1 3 7]
}

func ExampleTransform() {
	roots := make([]float64, 3)
	algos.Transform(algos.AllThreads, roots, []int{1, 4, 9}, func(dst []float64, src []int) {
		for i, x := range src {
			dst[i] = math.Sqrt(float64(x))
		}
	})
	fmt.Println(roots)
	// Output: [1 2 3]
}

func ExampleUnique() {
	src := []int{1, 1, 2, 2, 2, 1}
	dst := make([]int, 6)
	fmt.Println(dst[:algos.Unique(algos.AllThreads, dst, src)])
	// Output: [1 2 1]
}
