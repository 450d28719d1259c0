package collective

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/grouptest"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// hugeJob is the ranks of 1,024 hosts of 128 cores.
const hugeJob = 1 << 17

func testOracle(op *operator, t *basic, ranks int) *oracle {
	return &oracle{generator: generator{
		format: formatOf(op, t), op: op, dist: distExtremes, ranks: ranks, period: periodOf(ranks), stream: bench.NewStream(1, op.name),
	}}
}

// shareOf returns a rank's share of n elements, with rank 0 as the root.
func shareOf(c call, g bench.Group, n int) share {
	r := reduction{params: params{call: c, n: n}, rank: g.Rank(), size: g.Size()}
	r.findShare()
	return r.share
}

// expectsAsAlone checks what the ranks work out together against what this rank works out alone.
func expectsAsAlone(t *testing.T, o *oracle, s share, together []partial) {
	t.Helper()
	alone := o.alone(s)
	if len(together) != len(alone) {
		t.Errorf("%s of %d ranks: %d elements, want %d", o.op.name, s.operands, len(together), len(alone))
		return
	}
	// The two differ in their order, and so by the oracle's own error.
	tolerance := o.op.tolerance(o.format, s.operands) / 64
	for i, want := range alone {
		slack := o.slack(&want, i, tolerance)
		theirSlack := o.slack(&together[i], i, tolerance)
		if !o.agrees(together[i].value, want.value, slack) || math.Abs(theirSlack[0]-slack[0]) > 1e-9*slack[0] {
			t.Errorf("%s of %d ranks at %d: %+v, want %+v", o.op.name, s.operands, i, together[i], want)
		}
	}
}

func TestRanksShareTheExpectedResult(t *testing.T) {
	comms := []communicator{commWorld, commReversed, commHalves}
	for _, op := range operators {
		for k, name := range op.typeNames() {
			for j, c := range []call{allreduce, reduce, scan, exscan} {
				grouptest.Run(13, func(all bench.Group) {
					g := comms[(k+j)%len(comms)].groupWithin(all)
					o := testOracle(op, basicNamed(name), g.Size())
					s := shareOf(c, g, 24)
					together, err := o.expect(g, c, s)
					if err != nil {
						t.Error(err)
					}
					expectsAsAlone(t, o, s, together)
				})
			}
		}
	}
}

// mostBytes returns the most that a rank sends and receives for the expected result of a scan.
func mostBytes(t *testing.T, ranks, n int) (most int) {
	t.Helper()
	traffic := grouptest.Run(ranks, func(g bench.Group) {
		o := testOracle(operatorNamed("affine"), basicNamed("u32"), ranks)
		s := shareOf(scan, g, n)
		together, err := o.expect(g, scan, s)
		if err != nil {
			t.Error(err)
		}
		if g.Rank() == ranks-1 {
			expectsAsAlone(t, o, s, together)
		}
	})
	for _, rank := range traffic {
		most = max(most, rank.Bytes)
	}
	return most
}

func TestTrafficDoesNotGrowWithTheVector(t *testing.T) {
	long := mostBytes(t, 8, math.MaxInt32)
	short := mostBytes(t, 8, periodOf(8))
	if long != short {
		t.Errorf("a rank handles %d bytes for the longest vector, and %d for one period", long, short)
	}
}

func TestTrafficGrowsAsTheLogarithmOfTheRanks(t *testing.T) {
	benchtest.Slow(t)
	const n = 2
	limit := 3 * bits.Len(hugeJob) * n * cast.Size[partial]()
	if most := mostBytes(t, hugeJob, n); most > limit {
		t.Errorf("a rank handles %d bytes, want at most %d", most, limit)
	}
}

// rounded combines two operands as a library would, in the precision of their type.
func rounded(o *oracle, x, y operand) operand {
	apply := func(a, b complex128) complex128 {
		switch {
		case o.op.family == sums:
			return a + b
		case len(o.parts) == 1:
			return complex(real(a)*real(b), 0)
		case o.parts[0] == element.Float32:
			// Each real product is rounded too.
			re := float32(real(a)*real(b)) - float32(imag(a)*imag(b))
			im := float32(real(a)*imag(b)) + float32(imag(a)*real(b))
			return complex128(complex(re, im))
		default:
			return a * b
		}
	}
	z := apply(complex(x[0].Real.Hi, x[1].Real.Hi), complex(y[0].Real.Hi, y[1].Real.Hi))
	if o.parts[0] == element.Float32 {
		z = complex128(complex64(z))
	}
	return operand{element.Float(real(z)), element.Float(imag(z))}
}

func inSequence(o *oracle, operands []operand) operand {
	result := operands[0]
	for _, x := range operands[1:] {
		result = rounded(o, result, x)
	}
	return result
}

func byHalves(o *oracle, operands []operand) operand {
	if len(operands) == 1 {
		return operands[0]
	}
	half := len(operands) / 2
	return rounded(o, byHalves(o, operands[:half]), byHalves(o, operands[half:]))
}

// Exact sums stay exact, and rounded results within their bounds, in three orders.
func TestBoundsHoldOnAHugeJob(t *testing.T) {
	benchtest.Slow(t)
	for _, name := range []string{"sum/f32", "sum/f64", "prod/f32", "prod/f64", "prod/c64"} {
		op, typ, _ := strings.Cut(name, "/")
		o := testOracle(operatorNamed(op), basicNamed(typ), hugeJob)
		tolerance := o.op.tolerance(o.format, hugeJob)
		operands := make([]operand, hugeJob)
		seen := map[class]int{}
		lossShows := false
		for i := 0; seen[uniform] < 1 || seen[exact] < 2 || seen[extreme] < 4; i++ {
			seen[o.classAt(i)]++
			for rank := range operands {
				operands[rank] = o.operand(rank, i)
			}
			want := o.fold(hugeJob, i)
			slack := o.slack(&want, i, tolerance)
			results := []operand{inSequence(o, operands), byHalves(o, operands)}
			lossShows = lossShows || !o.agrees(byHalves(o, operands[1:]), want.value, slack)
			results = append(results, inSequence(o, positivesFirst(operands)))
			for _, got := range results {
				if !o.agrees(got, want.value, slack) {
					t.Errorf("%s at %d: %s, want %s ± %g", name, i, o.spell(got), o.spell(want.value), slack)
				}
			}
		}
		if !lossShows {
			t.Errorf("%s: a result without rank 0's operand passes", name)
		}
	}
}

// positivesFirst returns the operands in the order that makes a partial sum largest.
func positivesFirst(operands []operand) []operand {
	isPositive := func(x operand) bool { return x[0].Real.Hi > 0 }
	rest := slices.DeleteFunc(slices.Clone(operands), isPositive)
	positives := slices.DeleteFunc(slices.Clone(operands), func(x operand) bool { return !isPositive(x) })
	return append(positives, rest...)
}

// No order can overflow if the magnitudes add or multiply up to at most the limit.
func TestSignedResultsFitOnAHugeJob(t *testing.T) {
	benchtest.Slow(t)
	for _, name := range []string{"i8", "i16", "i32", "i64"} {
		typ := basicNamed(name)
		limit := math.Ldexp(1, 8*typ.number.Width()-1)
		addends := testOracle(operatorNamed("sum"), typ, hugeJob)
		factors := testOracle(operatorNamed("prod"), typ, hugeJob)
		for i := range 8 {
			sum := 0.0
			product := 1.0
			for rank := range hugeJob {
				sum += math.Abs(float64(int64(addends.operand(rank, i)[0].Bits)))
				product *= math.Abs(float64(int64(factors.operand(rank, i)[0].Bits)))
			}
			if sum >= limit || product >= limit || product == 0 {
				t.Errorf("%s at %d: the magnitudes have the sum %g and the product %g", name, i, sum, product)
			}
		}
	}
}

// The later periods of a result are judged by a short cut, which must miss nothing.
func TestEveryPeriodIsJudged(t *testing.T) {
	const ranks = 7
	period := periodOf(ranks)
	for _, name := range []layoutName{dense, padded} {
		p := params{op: operatorNamed("sum"), typ: basicNamed("u32"), n: 3*period + 5, layout: name, bundle: 1}
		l := newLayout(&p)
		v := &vector{layout: l, memory: make([]byte, l.bytes(p.n)), n: p.n}
		o := testOracle(p.op, p.typ, ranks)
		o.load(v, 0)
		s := share{count: p.n, operands: 1}
		want := o.alone(s)
		if err := o.judge(v, s, want); err != nil {
			t.Fatal(err)
		}
		for _, i := range []int{0, period - 1, period, 2*period + 9, p.n - 1} {
			v.part(i, 0)[0] ^= 1
			wrong, ok := errors.AsType[*bench.Wrong](o.judge(v, s, want))
			if !ok || !strings.HasPrefix(wrong.Detail, fmt.Sprintf("result[%d] ", i)) || !strings.Contains(wrong.Detail, "(1 of ") {
				t.Errorf("%s, element %d: got %v", name, i, wrong)
			}
			v.part(i, 0)[0] ^= 1
		}
	}
}
