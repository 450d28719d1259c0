package algos_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
)

func tabulate[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

// oneOf checks one of some properties of the same operands, and that src survives it.
func oneOf[T comparable](t trial, src []T, properties ...func()) {
	before := slices.Clone(src)
	properties[t.random.IntN(len(properties))]()
	same(t, "source", src, before)
}

func moves[T algos.Number](element func(*rand.Rand) T) func(trial) {
	return func(t trial) {
		dst, src, value := poisoned[T](t), drawn(t, element), element(t.random)
		holds := func(what string, want func(i int) T) { same(t, what, dst, tabulate(t.n, want)) }
		oneOf(t, src, func() {
			algos.Copy(t.threads, dst, src)
			same(t, "copy", dst, src)
		}, func() {
			algos.ReverseCopy(t.threads, dst, src)
			holds("reverse", func(i int) T { return src[t.n-1-i] })
		}, func() {
			algos.Fill(t.threads, dst, value)
			holds("fill", func(int) T { return value })
		}, func() {
			algos.Generate(t.threads, dst, func(block []T, at int) { copy(block, src[at:]) })
			same(t, "generate", dst, src)
			algos.ForEach(t.threads, dst, func(block []T) {
				for i := range block {
					block[i] += value
				}
			})
			holds("for each", func(i int) T { return src[i] + value })
		}, func() {
			add := func(dst, src []T) {
				for i, x := range src {
					dst[i] = x + value
				}
			}
			algos.Transform(t.threads, dst, src, add)
			algos.Transform(t.threads, dst, dst, add)
			holds("transform, and again in place", func(i int) T { return src[i] + value + value })
		}, func() {
			index := t.random.Perm(t.n)
			algos.Gather(t.threads, dst, src, index)
			holds("gather", func(i int) T { return src[index[i]] })
			back := poisoned[T](t)
			algos.Scatter(t.threads, back, dst, index)
			same(t, "scatter", back, src)
		})
	}
}

func computes[T algos.Real](t trial) {
	dst, src := poisoned[T](t), drawn(t, whole[T])
	oneOf(t, src, func() {
		first, step := whole[T](t.random), whole[T](t.random)/3 // a third rounds
		algos.Sequence(t.threads, dst, first, step)
		same(t, "sequence", dst, tabulate(t.n, func(i int) T { return first + T(T(i)*step) })) //nolint:unconvert // the conversion forbids fusing
		if t.n > 0 {
			same(t, "greatest term", []T{algos.FoldSequence(t.threads, t.n, first, step, algos.Max[T]{})}, []T{slices.Max(dst)})
		}
		var sum T
		for i := range min(t.n, 4000) {
			sum += first + T(i)
		}
		same(t, "sum of terms", []T{algos.FoldSequence(t.threads, min(t.n, 4000), first, 1, algos.Sum[T]{})}, []T{sum})
	}, func() {
		algos.AdjacentDifference(t.threads, dst, src)
		padded := append([]T{0}, src...)
		same(t, "difference", dst, tabulate(t.n, func(i int) T { return padded[i+1] - padded[i] }))
	}, func() {
		other, sum := drawn(t, whole[T]), T(0)
		for i, x := range src {
			sum += x * other[i]
		}
		same(t, "inner product", []T{algos.InnerProduct(t.threads, src, other)}, []T{sum})
	})
}

func searches[T algos.Real](t trial) {
	next := drifting[T](t)
	dst, src := poisoned[T](t), drawn(t, next)
	oneOf(t, src, func() {
		want, firsts := slices.Clone(dst), slices.Compact(slices.Clone(src))
		copy(want, firsts)
		same(t, "number kept", []int{algos.Unique(t.threads, dst, src)}, []int{len(firsts)})
		same(t, "unique", dst, want)
	}, func() {
		value := next(t.random) + T(t.random.IntN(3))
		want := []int{slices.Index(src, value), -1, -1}
		if t.n > 0 {
			want[1], want[2] = slices.Index(src, slices.Min(src)), slices.Index(src, slices.Max(src))
		}
		same(t, "place of the value, the least and the greatest",
			[]int{algos.Find(t.threads, src, value), algos.MinElement(t.threads, src), algos.MaxElement(t.threads, src)}, want)
	})
}

func vectorsOf[T algos.Real](t *testing.T) {
	maxLog := 19 - cast.Size[T]()/4
	property(t, "moves", maxLog, moves(whole[T]))
	property(t, "computes", maxLog, computes[T])
	property(t, "searches", maxLog, searches[T])
}

func TestVectorOperations(t *testing.T) {
	t.Run("int8", vectorsOf[int8])
	t.Run("uint16", vectorsOf[uint16])
	t.Run("int32", vectorsOf[int32])
	t.Run("uint64", vectorsOf[uint64])
	t.Run("float32", vectorsOf[float32])
	t.Run("float64", vectorsOf[float64])
	property(t, "complex128", 15, moves(func(r *rand.Rand) complex128 { return complex(r.Float64(), r.Float64()) }))
}

// Go aligns a complex128 to 8 bytes, so no element need start a cache line.
func TestElementsThatStraddleCacheLines(t *testing.T) {
	defer algos.Lower(256, 0)()
	isatest.Each(t, func(t *testing.T) {
		for skip := range 2 {
			dst := cast.Slice[complex128](make([]float64, 2002)[skip:])[:1000]
			algos.Fill(2, dst, 1+2i)
			algos.InclusiveScan(2, dst, slices.Clone(dst), algos.Sum[complex128]{})
			same(t, "sums", dst, tabulate(len(dst), func(i int) complex128 { return complex(float64(i+1), float64(2*i+2)) }))
		}
	})
}

func TestSearchesCompareAsFloats(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		s := slices.Repeat([]float64{math.NaN(), math.NaN(), math.Copysign(0, -1), 0}, 50)
		got := []int{algos.Find(1, s, 0), algos.Find(1, s, math.NaN()), algos.Unique(1, make([]float64, len(s)), s)}
		same(t, "place of 0, place of NaN, number of runs", got, []int{2, -1, 150})
		for _, s := range [][]float64{s, s[:2]} {
			if i, j := algos.MinElement(1, s), algos.MaxElement(1, s); min(i, j) < 0 || max(i, j) >= len(s) {
				t.Errorf("the least of %d elements is at %d, and the greatest at %d", len(s), i, j)
			}
		}
	})
}

func TestBadOperandsPanicOnTheCallersGoroutine(t *testing.T) {
	defer algos.Lower(256, math.MaxInt)()
	a, b, index, sum := make([]int32, 1000), make([]int32, 1000), tabulate(1000, func(i int) int { return i }), algos.Sum[int32]{}
	for name, c := range map[string]struct {
		call func()
		want string
	}{
		"copy":      {func() { algos.Copy(4, a[1:], b) }, "unequal length, 999 and 1000"},
		"scan":      {func() { algos.InclusiveScan(4, a, b[1:], sum) }, "unequal length"},
		"segmented": {func() { algos.SegmentedScan(4, a, b, nil, sum) }, "unequal length"},
		"pairs":     {func() { algos.SortPairs(4, a, b[1:]) }, "unequal length"},
		"product":   {func() { algos.InnerProduct(4, a, b[1:]) }, "unequal length"},
		"unique":    {func() { algos.Unique(4, a[1:], b) }, "unequal length"},
		"gather":    {func() { algos.Gather(4, a, b[:990], index) }, "index[990] is 990, outside a slice of 990"},
		"scatter":   {func() { algos.Scatter(4, a, b, append(index[:999:999], -1)) }, "index[999] is -1"},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, c.want) {
					t.Errorf("panic %q, want one with %q", got, c.want)
				}
			}()
			c.call()
		})
	}
}
