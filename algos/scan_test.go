package algos_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/reference"
)

type ordered interface {
	algos.Real
	reference.Ordered
}

// exactValue returns any integer, or a float so small and round that sums are exact.
func exactValue[T algos.Real](r *rand.Rand) T {
	if T(1)/2 > 0 {
		return T(r.IntN(15) - 7)
	}
	return T(r.Uint64())
}

// drifting returns values whose least and greatest keep changing, with many ties.
func drifting[T algos.Real](t trial) func(*rand.Rand) T {
	at := exactValue[T](t.random)
	step := t.random.IntN(3)
	return func(r *rand.Rand) T {
		at += T(r.IntN(2*step+1) - step)
		return at + T(r.IntN(3))
	}
}

// checkScans compares the fold and the three scans of op with those of the oracle, whose
// elements have the same layout. newSource returns a trial's source of elements.
func checkScans[T, R comparable](t *testing.T, name string, op algos.Operator[T], oracle reference.Operator[R], newSource func(trial) func(*rand.Rand) T) {
	property(t, name, 19-cast.Size[T]()/4, func(t trial) {
		next := newSource(t)
		src := guardedRandom(t, next)
		in := cast.Slice[R](slices.Clone(src))
		want := make([]R, t.n)
		total := []T{algos.Fold(t.threads, src, op)}
		wantEqual(t, "fold", cast.Slice[R](total), []R{oracle.Fold(oracle.Identity, in)})
		dst := destination(t, src)
		switch t.random.IntN(4) {
		case 0:
			oracle.InclusiveScan(oracle.Identity, want, in)
			algos.InclusiveScan(t.threads, dst, src, op)
			wantEqual(t, "inclusive scan", cast.Slice[R](dst), want)
		case 1:
			first := []T{next(t.random)}
			oracle.ExclusiveScan(cast.Slice[R](first)[0], want, in)
			algos.ExclusiveScan(t.threads, dst, src, first[0], op)
			wantEqual(t, "exclusive scan", cast.Slice[R](dst), want)
		case 2:
			carry := []T{next(t.random)}
			oracle.InclusiveScan(cast.Slice[R](carry)[0], want, in)
			algos.InclusiveScanFrom(t.threads, dst, src, carry[0], op)
			wantEqual(t, "continued scan", cast.Slice[R](dst), want)
		default:
			rarity := 1 << t.random.IntN(17)
			heads := guardedRandom(t, func(r *rand.Rand) uint8 { return uint8(kernel.Bit(r.IntN(rarity) == 0) << r.IntN(8)) })
			oracle.SegmentedScan(oracle.Identity, want, in, heads)
			algos.SegmentedScan(t.threads, dst, src, heads, op)
			wantEqual(t, "segmented scan", cast.Slice[R](dst), want)
		}
	})
}

// always returns a newSource that gives every trial the same source.
func always[T any](f func(*rand.Rand) T) func(trial) func(*rand.Rand) T {
	return func(trial) func(*rand.Rand) T { return f }
}

func checkRealScans[T ordered](t *testing.T) {
	checkScans(t, "sum", algos.Sum[T]{}, reference.Sum[T](), always(exactValue[T]))
	checkScans(t, "min", algos.Min[T]{}, reference.Min[T](), drifting[T])
	checkScans(t, "max", algos.Max[T]{}, reference.Max[T](), drifting[T])
}

func checkKeyScans[T key](t *testing.T) {
	checkRealScans[T](t)
	checkScans(t, "argmin", algos.ArgMin[T]{}, reference.ArgMin[T](), func(t trial) func(*rand.Rand) algos.Indexed[T] {
		value := drifting[T](t)
		return func(r *rand.Rand) algos.Indexed[T] {
			return algos.Indexed[T]{Value: value(r), Index: int32(r.Uint32())}
		}
	})
}

func checkWordScans[T int32 | uint32 | int64 | uint64](t *testing.T) {
	checkKeyScans[T](t)
	checkScans(t, "affine", algos.Affine[T]{}, reference.Compose[T](), always(func(r *rand.Rand) algos.AffineMap[T] {
		return algos.AffineMap[T]{A: exactValue[T](r) | 1, B: exactValue[T](r)}
	}))
}

func checkFloatScans[T float32 | float64](t *testing.T) {
	checkKeyScans[T](t)
	checkScans(t, "minpositive", algos.MinPositive[T]{}, reference.MinPositive[T](), drifting[T])
}

func checkComplexScans[T complex64 | complex128](t *testing.T) {
	checkScans(t, "sum", algos.Sum[T]{}, reference.Sum[T](), always(func(r *rand.Rand) T {
		return T(complex(exactValue[float64](r), exactValue[float64](r)))
	}))
	checkScans(t, "product", algos.ComplexProduct[T]{}, reference.ComplexProduct[T](), always(func(r *rand.Rand) T {
		return []T{1, -1, 1i, -1i}[r.IntN(4)]
	}))
}

func TestScanAndFold(t *testing.T) {
	t.Run("int8", checkRealScans[int8])
	t.Run("uint8", checkRealScans[uint8])
	t.Run("int16", checkRealScans[int16])
	t.Run("uint16", checkRealScans[uint16])
	t.Run("int32", checkWordScans[int32])
	t.Run("uint32", checkWordScans[uint32])
	t.Run("int64", checkWordScans[int64])
	t.Run("uint64", checkWordScans[uint64])
	t.Run("float32", checkFloatScans[float32])
	t.Run("float64", checkFloatScans[float64])
	t.Run("complex64", checkComplexScans[complex64])
	t.Run("complex128", checkComplexScans[complex128])
}

// xor has the unexported methods of a built-in operator, and must not get its kernels.
type xor struct{ algos.Sum[uint32] }

func (xor) Combine(first, second uint32) uint32 { return first ^ second }

func TestOperatorsOfTheCaller(t *testing.T) {
	checkScans(t, "embedding", xor{}, reference.Operator[uint32]{Combine: xor{}.Combine}, always(exactValue[uint32]))

	type matrix [3]uint32 // the upper triangle of a unit 3×3 matrix: not commutative, and of an odd size
	product := func(a, b matrix) matrix { return matrix{a[0] + b[0], a[1] + b[1], a[2] + b[2] + a[0]*b[1]} }
	oracle := reference.Operator[matrix]{Combine: product}
	source := always(func(r *rand.Rand) matrix { return matrix{r.Uint32(), r.Uint32(), r.Uint32()} })
	checkScans(t, "function", algos.NewOperator(matrix{}, product), oracle, source)
	checkScans(t, "blocks", blockOperator(matrix{}, product), oracle, source)
}

func blockOperator[T any](identity T, combine func(a, b T) T) algos.Operator[T] {
	fold := func(carry T, src []T) T {
		for _, x := range src {
			carry = combine(carry, x)
		}
		return carry
	}
	scan := func(carry T, dst, src []T) T {
		if len(dst) != len(src) {
			panic("the blocks differ in length")
		}
		for i, x := range src {
			carry = combine(carry, x)
			dst[i] = carry
		}
		return carry
	}
	return algos.NewBlockOperator(identity, combine, fold, scan)
}

func TestFoldOfPointersKeepsTheirOrder(t *testing.T) {
	defer algos.LowerThresholds(64, math.MaxInt)()
	words := strings.Split(strings.Repeat("the quick brown fox ", 50), "")
	concatenate := algos.NewOperator("", func(a, b string) string { return a + b })
	if got, want := algos.Fold(3, words, concatenate), strings.Join(words, ""); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamedTypesTakeTheKernelsOfTheirKind(t *testing.T) {
	type ticks int
	checkScans(t, "max", algos.Max[ticks]{}, reference.Operator[ticks]{
		Identity: math.MinInt, Combine: func(a, b ticks) ticks { return max(a, b) },
	}, drifting[ticks])
}
