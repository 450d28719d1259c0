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

// oneOf checks a random one of the properties, and that src is unchanged afterwards.
func oneOf[T comparable](t trial, src []T, properties ...func()) {
	before := slices.Clone(src)
	properties[t.random.IntN(len(properties))]()
	wantEqual(t, "source", src, before)
}

func checkMoves[T algos.Number](element func(*rand.Rand) T) func(trial) {
	return func(t trial) {
		dst := poisoned[T](t)
		src := guardedRandom(t, element)
		value := element(t.random)
		wantEach := func(what string, want func(i int) T) { wantEqual(t, what, dst, tabulate(t.n, want)) }
		oneOf(t, src, func() {
			algos.Copy(t.threads, dst, src)
			wantEqual(t, "copy", dst, src)
		}, func() {
			algos.ReverseCopy(t.threads, dst, src)
			wantEach("reverse", func(i int) T { return src[t.n-1-i] })
		}, func() {
			algos.Fill(t.threads, dst, value)
			wantEach("fill", func(int) T { return value })
		}, func() {
			algos.Generate(t.threads, dst, func(block []T, at int) { copy(block, src[at:]) })
			wantEqual(t, "generate", dst, src)
			algos.ForEach(t.threads, dst, func(block []T) {
				for i := range block {
					block[i] += value
				}
			})
			wantEach("for each", func(i int) T { return src[i] + value })
		}, func() {
			add := func(dst, src []T) {
				for i, x := range src {
					dst[i] = x + value
				}
			}
			algos.Transform(t.threads, dst, src, add)
			algos.Transform(t.threads, dst, dst, add)
			wantEach("transform, and again in place", func(i int) T { return src[i] + value + value })
		}, func() {
			index := t.random.Perm(t.n)
			algos.Gather(t.threads, dst, src, index)
			wantEach("gather", func(i int) T { return src[index[i]] })
			back := poisoned[T](t)
			algos.Scatter(t.threads, back, dst, index)
			wantEqual(t, "scatter", back, src)
		})
	}
}

func checkArithmetic[T algos.Real](t trial) {
	dst, src := poisoned[T](t), guardedRandom(t, exactValue[T])
	oneOf(t, src, func() {
		first, step := exactValue[T](t.random), exactValue[T](t.random)/3 // a third rounds
		algos.Sequence(t.threads, dst, first, step)
		wantEqual(t, "sequence", dst, tabulate(t.n, func(i int) T { return first + T(T(i)*step) })) //nolint:unconvert // the conversion forbids fusing
		if t.n > 0 {
			wantEqual(t, "greatest term", []T{algos.FoldSequence(t.threads, t.n, first, step, algos.Max[T]{})}, []T{slices.Max(dst)})
		}
		var sum T
		for i := range min(t.n, 4000) {
			sum += first + T(i)
		}
		wantEqual(t, "sum of terms", []T{algos.FoldSequence(t.threads, min(t.n, 4000), first, 1, algos.Sum[T]{})}, []T{sum})
	}, func() {
		algos.AdjacentDifference(t.threads, dst, src)
		padded := append([]T{0}, src...)
		wantEqual(t, "difference", dst, tabulate(t.n, func(i int) T { return padded[i+1] - padded[i] }))
	}, func() {
		other := guardedRandom(t, exactValue[T])
		sum := T(0)
		for i, x := range src {
			sum += x * other[i]
		}
		wantEqual(t, "inner product", []T{algos.InnerProduct(t.threads, src, other)}, []T{sum})
	})
}

func checkSearches[T algos.Real](t trial) {
	next := drifting[T](t)
	dst, src := poisoned[T](t), guardedRandom(t, next)
	oneOf(t, src, func() {
		want := slices.Clone(dst)
		firsts := slices.Compact(slices.Clone(src))
		copy(want, firsts)
		wantEqual(t, "number kept", []int{algos.Unique(t.threads, dst, src)}, []int{len(firsts)})
		wantEqual(t, "unique", dst, want)
	}, func() {
		value := next(t.random) + T(t.random.IntN(3))
		want := []int{slices.Index(src, value), -1, -1}
		if t.n > 0 {
			want[1] = slices.Index(src, slices.Min(src))
			want[2] = slices.Index(src, slices.Max(src))
		}
		wantEqual(t, "place of the value, the least and the greatest",
			[]int{algos.Find(t.threads, src, value), algos.MinElement(t.threads, src), algos.MaxElement(t.threads, src)}, want)
	})
}

func checkVectorOperations[T algos.Real](t *testing.T) {
	maxLog := 19 - cast.Size[T]()/4
	property(t, "moves", maxLog, checkMoves(exactValue[T]))
	property(t, "computes", maxLog, checkArithmetic[T])
	property(t, "searches", maxLog, checkSearches[T])
}

func TestVectorOperations(t *testing.T) {
	t.Run("int8", checkVectorOperations[int8])
	t.Run("uint16", checkVectorOperations[uint16])
	t.Run("int32", checkVectorOperations[int32])
	t.Run("uint64", checkVectorOperations[uint64])
	t.Run("float32", checkVectorOperations[float32])
	t.Run("float64", checkVectorOperations[float64])
	property(t, "complex128", 15, checkMoves(func(r *rand.Rand) complex128 { return complex(r.Float64(), r.Float64()) }))
}

// Go aligns a complex128 to 8 bytes, so no element need start a cache line.
func TestElementsThatStraddleCacheLines(t *testing.T) {
	defer algos.LowerThresholds(256, 0)()
	isatest.Each(t, func(t *testing.T) {
		for skip := range 2 {
			dst := cast.Slice[complex128](make([]float64, 2002)[skip:])[:1000]
			algos.Fill(2, dst, 1+2i)
			algos.InclusiveScan(2, dst, slices.Clone(dst), algos.Sum[complex128]{})
			wantEqual(t, "sums", dst, tabulate(len(dst), func(i int) complex128 { return complex(float64(i+1), float64(2*i+2)) }))
		}
	})
}

func TestSearchesCompareAsFloats(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		s := slices.Repeat([]float64{math.NaN(), math.NaN(), math.Copysign(0, -1), 0}, 50)
		got := []int{algos.Find(1, s, 0), algos.Find(1, s, math.NaN()), algos.Unique(1, make([]float64, len(s)), s)}
		wantEqual(t, "place of 0, place of NaN, number of runs", got, []int{2, -1, 150})
		for _, s := range [][]float64{s, s[:2]} {
			if i, j := algos.MinElement(1, s), algos.MaxElement(1, s); min(i, j) < 0 || max(i, j) >= len(s) {
				t.Errorf("the least of %d elements is at %d, and the greatest at %d", len(s), i, j)
			}
		}
	})
}

func TestBadOperandsPanicOnTheCallersGoroutine(t *testing.T) {
	defer algos.LowerThresholds(256, math.MaxInt)()
	a := make([]int32, 1000)
	b := make([]int32, 1000)
	index := tabulate(1000, func(i int) int { return i })
	sum := algos.Sum[int32]{}
	for name, c := range map[string]struct {
		call func()
		want string
	}{
		"copy":      {func() { algos.Copy(4, a[1:], b) }, "algos: dst has 999 elements, need 1000"},
		"scan":      {func() { algos.InclusiveScan(4, a, b[1:], sum) }, "dst has 1000 elements, need 999"},
		"segmented": {func() { algos.SegmentedScan(4, a, b, nil, sum) }, "heads has 0 elements, need 1000"},
		"pairs":     {func() { algos.SortPairs(4, a, b[1:]) }, "values has 999 elements, need 1000"},
		"product":   {func() { algos.InnerProduct(4, a, b[1:]) }, "b has 999 elements, need 1000"},
		"unique":    {func() { algos.Unique(4, a[1:], b) }, "dst has 999 elements, need 1000"},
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
