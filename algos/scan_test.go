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

// whole returns any integer, or a float so small and round that sums are exact.
func whole[T algos.Real](r *rand.Rand) T {
	if T(1)/2 > 0 {
		return T(r.IntN(15) - 7)
	}
	return T(r.Uint64())
}

// drifting returns values whose least and greatest keep changing, with many ties.
func drifting[T algos.Real](t trial) func(*rand.Rand) T {
	at, step := whole[T](t.random), t.random.IntN(3)
	return func(r *rand.Rand) T {
		at += T(r.IntN(2*step+1) - step)
		return at + T(r.IntN(3))
	}
}

// scans holds the fold and the three scans of op to those of the oracle, whose
// elements have the same layout.
func scans[T, R comparable](t *testing.T, name string, op algos.Operator[T], oracle reference.Operator[R], element func(trial) func(*rand.Rand) T) {
	property(t, name, 19-cast.Size[T]()/4, func(t trial) {
		next := element(t)
		src := drawn(t, next)
		in, want := cast.Slice[R](slices.Clone(src)), make([]R, t.n)
		total := []T{algos.Fold(t.threads, src, op)}
		same(t, "fold", cast.Slice[R](total), []R{oracle.Fold(oracle.Identity, in)})
		dst := destination(t, src)
		switch t.random.IntN(3) {
		case 0:
			oracle.InclusiveScan(oracle.Identity, want, in)
			algos.InclusiveScan(t.threads, dst, src, op)
			same(t, "inclusive scan", cast.Slice[R](dst), want)
		case 1:
			first := []T{next(t.random)}
			oracle.ExclusiveScan(cast.Slice[R](first)[0], want, in)
			algos.ExclusiveScan(t.threads, dst, src, first[0], op)
			same(t, "exclusive scan", cast.Slice[R](dst), want)
		default:
			rarity := 1 << t.random.IntN(17)
			heads := drawn(t, func(r *rand.Rand) uint8 { return uint8(kernel.Bit(r.IntN(rarity) == 0) << r.IntN(8)) })
			oracle.SegmentedScan(oracle.Identity, want, in, heads)
			algos.SegmentedScan(t.threads, dst, src, heads, op)
			same(t, "segmented scan", cast.Slice[R](dst), want)
		}
	})
}

func always[T any](f func(*rand.Rand) T) func(trial) func(*rand.Rand) T {
	return func(trial) func(*rand.Rand) T { return f }
}

func scansReals[T ordered](t *testing.T) {
	scans(t, "sum", algos.Sum[T]{}, reference.Sum[T](), always(whole[T]))
	scans(t, "min", algos.Min[T]{}, reference.Min[T](), drifting[T])
	scans(t, "max", algos.Max[T]{}, reference.Max[T](), drifting[T])
}

func scansKeys[T key](t *testing.T) {
	scansReals[T](t)
	scans(t, "argmin", algos.ArgMin[T]{}, reference.ArgMin[T](), func(t trial) func(*rand.Rand) algos.Indexed[T] {
		value := drifting[T](t)
		return func(r *rand.Rand) algos.Indexed[T] {
			return algos.Indexed[T]{Value: value(r), Index: int32(r.Uint32())}
		}
	})
}

func scansWords[T int32 | uint32 | int64 | uint64](t *testing.T) {
	scansKeys[T](t)
	scans(t, "affine", algos.Affine[T]{}, reference.Compose[T](), always(func(r *rand.Rand) algos.AffineMap[T] {
		return algos.AffineMap[T]{A: whole[T](r) | 1, B: whole[T](r)}
	}))
}

func scansFloats[T float32 | float64](t *testing.T) {
	scansKeys[T](t)
	scans(t, "minpositive", algos.MinPositive[T]{}, reference.MinPositive[T](), drifting[T])
}

func scansComplex[T complex64 | complex128](t *testing.T) {
	scans(t, "sum", algos.Sum[T]{}, reference.Sum[T](), always(func(r *rand.Rand) T {
		return T(complex(whole[float64](r), whole[float64](r)))
	}))
	scans(t, "product", algos.ComplexProduct[T]{}, reference.ComplexProduct[T](), always(func(r *rand.Rand) T {
		return []T{1, -1, 1i, -1i}[r.IntN(4)]
	}))
}

func TestScanAndFold(t *testing.T) {
	t.Run("int8", scansReals[int8])
	t.Run("uint8", scansReals[uint8])
	t.Run("int16", scansReals[int16])
	t.Run("uint16", scansReals[uint16])
	t.Run("int32", scansWords[int32])
	t.Run("uint32", scansWords[uint32])
	t.Run("int64", scansWords[int64])
	t.Run("uint64", scansWords[uint64])
	t.Run("float32", scansFloats[float32])
	t.Run("float64", scansFloats[float64])
	t.Run("complex64", scansComplex[complex64])
	t.Run("complex128", scansComplex[complex128])
}

// xor has the unexported methods of a built-in operator, and must not get its kernels.
type xor struct{ algos.Sum[uint32] }

func (xor) Combine(first, second uint32) uint32 { return first ^ second }

func TestOperatorsOfTheCaller(t *testing.T) {
	scans(t, "embedding", xor{}, reference.Operator[uint32]{Combine: xor{}.Combine}, always(whole[uint32]))

	type matrix [3]uint32 // the upper triangle of a unit 3×3 matrix: not commutative, and of an odd size
	product := func(a, b matrix) matrix { return matrix{a[0] + b[0], a[1] + b[1], a[2] + b[2] + a[0]*b[1]} }
	scans(t, "function", algos.NewOperator(matrix{}, product), reference.Operator[matrix]{Combine: product},
		always(func(r *rand.Rand) matrix { return matrix{r.Uint32(), r.Uint32(), r.Uint32()} }))
}

func TestFoldOfPointersKeepsTheirOrder(t *testing.T) {
	defer algos.Lower(64, math.MaxInt)()
	words := strings.Split(strings.Repeat("the quick brown fox ", 50), "")
	concatenate := algos.NewOperator("", func(a, b string) string { return a + b })
	if got, want := algos.Fold(3, words, concatenate), strings.Join(words, ""); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamedTypesTakeTheKernelsOfTheirKind(t *testing.T) {
	type ticks int
	scans(t, "max", algos.Max[ticks]{}, reference.Operator[ticks]{
		Identity: math.MinInt, Combine: func(a, b ticks) ticks { return max(a, b) },
	}, drifting[ticks])
}
