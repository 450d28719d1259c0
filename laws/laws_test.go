package laws

import (
	"errors"
	"math"
	"strings"
	"testing"
)

type located struct {
	value float32
	At    [1]int16
}

func breaks[T comparable](law Law, op Operator[T], samples ...T) func(*testing.T) {
	return func(t *testing.T) {
		err := Check(op, samples...)
		c, ok := errors.AsType[*Counterexample[T]](err)
		if !ok || c.Law != law {
			t.Fatalf("got %v, want a counterexample to %s", err, law)
		}
		t.Log(err)
		left := op.Combine(c.Operands[0], c.Operands[1])
		if law == Associativity {
			left = op.Combine(left, c.Operands[2])
		}
		if left != c.Left || c.Left == c.Right {
			t.Errorf("its operands give %v, and it says %v against %v", left, c.Left, c.Right)
		}
	}
}

func obeys[T comparable](op Operator[T], samples ...T) func(*testing.T) {
	return func(t *testing.T) {
		if err := Check(op, samples...); err != nil {
			t.Error(err)
		}
	}
}

func constant[T any](x T) func() T { return func() T { return x } }

func TestCheck(t *testing.T) {
	add := func(a, b float64) float64 { return a + b }
	least := func(a, b float64) float64 { return min(a, b) }
	second := func(_, b uint8) uint8 { return b }
	firstOfTies := func(a, b located) located {
		if b.value < a.value {
			return b
		}
		return a
	}
	many := make([]int, 1000)
	for i := range many {
		many[i] = i
	}
	for name, test := range map[string]func(*testing.T){
		"float sum":       obeys(Operator[float64]{Combine: add, Commutative: true, Identity: constant(0.0)}),
		"complex product": obeys(Operator[complex64]{Combine: func(a, b complex64) complex64 { return a * b }, Commutative: true, Identity: constant[complex64](1)}),
		"xor":             obeys(Operator[bool]{Combine: func(a, b bool) bool { return a != b }, Commutative: true, Identity: constant(false)}),
		"NaN":             obeys(Operator[float64]{Combine: add, Commutative: true}, math.Inf(1), math.Inf(-1), math.NaN()),
		"strings":         obeys(Operator[string]{Combine: func(a, b string) string { return a + b }, Identity: constant("")}, "a", "bc"),
		"order kept":      obeys(Operator[located]{Combine: firstOfTies}),
		"rounding allowed": obeys(Operator[float64]{Combine: add, Equal: func(a, b float64) bool { return math.Abs(a-b) < 1e-15 }},
			0.1, 0.2, 0.3),

		"rounding":        breaks(Associativity, Operator[float64]{Combine: add}, 0.1, 0.2, 0.3),
		"ties":            breaks(Commutativity, Operator[located]{Combine: firstOfTies, Commutative: true}),
		"saturation":      breaks(Associativity, Operator[int16]{Combine: func(a, b int16) int16 { return int16(min(max(int(a)+int(b), math.MinInt16), math.MaxInt16)) }}),
		"finite infinity": breaks(Identity, Operator[float64]{Combine: least, Identity: constant(1e30)}),
		"left identity":   breaks(Identity, Operator[uint8]{Combine: second, Identity: constant[uint8](0)}),
		"late samples": breaks(Associativity, Operator[int]{Combine: func(a, b int) int {
			if a > 990 && b > 990 {
				return a - b
			}
			return max(a, b)
		}}, many...),
	} {
		t.Run(name, test)
	}
}

func TestBadInput(t *testing.T) {
	type named struct{ Name string }
	for want, err := range map[string]error{
		"has no Combine": Check(Operator[int]{}),
		"laws.named, which holds a value of kind string; pass some": Check(Operator[named]{Combine: func(a, _ named) named { return a }}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryTripleOnce(t *testing.T) {
	for _, n := range []int{1, 2, 7, 64} {
		samples := make([]int, n)
		seen := map[[3]int]bool{}
		count := 0
		for i := range samples {
			samples[i] = i
		}
		for x := range tuples(samples, 3) {
			seen[[3]int(x)] = true
			count++
		}
		if count != n*n*n || len(seen) != count {
			t.Errorf("%d samples give %d triples, of which %d differ", n, count, len(seen))
		}
	}
}
