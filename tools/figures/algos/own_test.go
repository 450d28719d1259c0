package figures

import (
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// An ownOperator is one that a user writes, with the loops that the user would write for it.
type ownOperator[T comparable] struct {
	name     string
	identity T
	combine  func(a, b T) T
	fold     func(carry T, src []T) T
	scan     func(carry T, dst, src []T) T
	element  func(r *rand.Rand) T
}

// An interval is the least and the greatest of some numbers.
type interval struct{ least, most int32 }

func hull(a, b interval) interval { return interval{min(a.least, b.least), max(a.most, b.most)} }

// A hash is a polynomial hash of a string, with the power of its base at the string's length.
type hash struct{ value, power uint64 }

func concatenate(a, b hash) hash { return hash{a.value*b.power + b.value, a.power * b.power} }

// ownTable times operators from NewBlockOperator on one thread, beside plain loops.
func ownTable(t *table.Table) {
	sizes := []int{1000, 30_000, 3_000_000}
	header(t, "operator", sizes)
	var all speedUps
	ownRows(t, &all, sizes, ownOperator[uint32]{
		name:    "xor of u32",
		combine: func(a, b uint32) uint32 { return a ^ b },
		element: (*rand.Rand).Uint32,
		fold: func(total uint32, src []uint32) uint32 {
			for _, x := range src {
				total ^= x
			}
			return total
		},
		scan: func(total uint32, dst, src []uint32) uint32 {
			dst = dst[:len(src)] // This spares the loop its bounds checks.
			for i, x := range src {
				total ^= x
				dst[i] = total
			}
			return total
		},
	})
	ownRows(t, &all, sizes, ownOperator[float64]{
		name:    "sum of f64",
		combine: func(a, b float64) float64 { return a + b },
		element: func(r *rand.Rand) float64 { return float64(r.IntN(100)) },
		fold:    plainFold[float64],
		scan:    plainScan[float64],
	})
	ownRows(t, &all, sizes, ownOperator[interval]{
		name:    "hull of intervals",
		combine: hull,
		element: func(r *rand.Rand) interval { return interval{-r.Int32(), r.Int32()} },
		fold: func(total interval, src []interval) interval {
			for _, x := range src {
				total = hull(total, x)
			}
			return total
		},
		scan: func(total interval, dst, src []interval) interval {
			dst = dst[:len(src)]
			for i, x := range src {
				total = hull(total, x)
				dst[i] = total
			}
			return total
		},
	})
	ownRows(t, &all, sizes, ownOperator[hash]{
		name:     "polynomial hash",
		identity: hash{power: 1},
		combine:  concatenate,
		element:  func(r *rand.Rand) hash { return hash{r.Uint64(), 31} },
		fold: func(total hash, src []hash) hash {
			for _, x := range src {
				total = concatenate(total, x)
			}
			return total
		},
		scan: func(total hash, dst, src []hash) hash {
			dst = dst[:len(src)]
			for i, x := range src {
				total = concatenate(total, x)
				dst[i] = total
			}
			return total
		},
	})
	all.note(t)
}

func ownRows[T comparable](t *table.Table, all *speedUps, sizes []int, o ownOperator[T]) {
	op := algos.NewBlockOperator(o.identity, o.combine, o.fold, o.scan)
	most := slices.Max(sizes)
	r := rand.New(rand.NewPCG(1, 1))
	dst, src := make([]T, most), make([]T, most)
	for i := range src {
		src[i] = o.element(r)
	}
	row(t, o.name+", fold", sizes, func(n int) string {
		var got, want T
		times := sidebyside.Measure(budget,
			sidebyside.Func(func() { got = algos.Fold(1, src[:n], op) }),
			sidebyside.Func(func() { want = o.fold(o.identity, src[:n]) }))
		if got != want {
			t.Fatalf("%s: the fold is %v, want %v", o.name, got, want)
		}
		return all.add(times[0], times[1])
	})
	row(t, o.name+", scan", sizes, func(n int) string {
		times := sidebyside.Measure(budget,
			sidebyside.Func(func() { algos.InclusiveScan(1, dst[:n], src[:n], op) }),
			sidebyside.Func(func() { o.scan(o.identity, dst[:n], src[:n]) }))
		got := make([]T, n)
		algos.InclusiveScan(1, got, src[:n], op)
		o.scan(o.identity, dst[:n], src[:n])
		if !slices.Equal(got, dst[:n]) {
			t.Fatalf("%s: the scans differ", o.name)
		}
		return all.add(times[0], times[1])
	})
}
