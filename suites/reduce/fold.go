package reduce

import (
	"cmp"
	"errors"
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

func isFold(c bench.Case) bool { return c.Get("call") == "fold" }

// onlyFolds refuses MPI's calls, and the cases that are about an operator alone.
func onlyFolds(c bench.Case) error {
	if isAboutLaws(c) {
		return errors.New("the laws of operators are checked on impl=ref and impl=go")
	}
	return array.Only(c, "call", "fold")
}

func validateFold(c bench.Case) error {
	if example, ok := foldExamples[c.Get("example")]; ok {
		return array.Pinned(c, example.values+"/dist=uniform")
	}
	if isAboutLaws(c) {
		return validateLaws(c)
	}
	return cmp.Or(array.Only(c, "example", "none"), array.Validate(c))
}

// foldExamples are the worked examples, with what each rank holds as an element.
var foldExamples = map[string]struct {
	values   string
	in, want []byte
}{
	"minpositive":    {"op=minpositive/type=f64/n=5", cast.Bytes([]float64{-2, -1, 0, 1, 2}), cast.Bytes([]float64{1})},
	"minpositive2":   {"op=minpositive/type=f64/n=5", cast.Bytes([]float64{-2, 0, 2, 4, 6}), cast.Bytes([]float64{2})},
	"complexproduct": {"op=complexproduct/type=c128/n=4", cast.Bytes([]complex128{1 + 1i, 1 + 1i, 1 + 1i, 1 + 1i}), cast.Bytes([]complex128{-4})},
}

// A fold is this rank's part of a case of call=fold. Every rank gets the result.
type fold struct {
	op      *array.Operator
	in, out []byte
	judge   array.Judge
	rove    func() int // nil unless the winner moves
}

func newFold(env *bench.Env, c bench.Case) *fold {
	op := array.OperatorOf(c)
	f := &fold{op: op, out: op.Alloc(env, "the result", 1)}
	if example, ok := foldExamples[c.Get("example")]; ok {
		lo, hi := array.Share(env.Group, c.Int("n"))
		f.in = op.Alloc(env, "in", hi-lo)
		copy(f.in, example.in[lo*op.Size:])
		bench.Freeze(env, "in", f.in)
		// The fold of one element is that element, so this holds out to the literal value.
		f.judge = op.Judge(bench.Alone{}, array.Operands{In: example.want})
		return f
	}
	x := op.Operands(env, c)
	f.in, f.judge = x.In, op.Judge(env.Group, x)
	if c.Get("dist") == "roving" && !env.Timed { // the operator commutes, so the answer stays
		f.rove = array.Rove(env.Stream("place"), f.in, op.Size, 0)
	}
	return f
}

// trial returns the trial of a kernel that folds f.in into f.out.
func (f *fold) trial(kernel bench.Kernel) *bench.Trial {
	t := &bench.Trial{
		Kernel:  kernel,
		Outputs: []bench.Output{f.op.Written(f.out)},
		Verify:  func(int) error { return f.judge.Fold(f.out) },
	}
	if f.rove != nil {
		t.Reset = func() { f.rove() }
	}
	return t
}

var foldPresets = bench.Cases{Timed: timedFolds, Checked: checkedFolds}

func timedFolds(p bench.Preset, impl *bench.Implementation, _ bench.Machine) []bench.Sweep {
	if impl.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"call=fold/op=sum/type=u32/n=64M"},
			[]bench.Sweep{
				"call=fold/op=sum/type=u32/n=2M,64M,256M", "call=fold/op=sum/type=u32/n=64M/copies=on", "call=fold/op=minpositive/type=f64/n=32M",
				"call=fold/op=complexproduct/type=c128/n=16M", "call=fold/op=argmin/type=f32/n=32M", "call=fold/op=affine/type=u32/n=32M",
			},
			[]bench.Sweep{"call=fold/op=sum/type=u32,f64/n=64K..512M", "call=fold/" + array.EveryOperator + "/n=64M"})
	}
	return bench.Pick(p,
		[]bench.Sweep{"call=fold/op=sum/type=u32/n=8K"},
		[]bench.Sweep{
			"call=fold/op=sum/type=u32/n=8K,2M", "call=fold/op=minpositive/type=f64/n=4K", "call=fold/op=complexproduct/type=c128/n=2K",
			"call=fold/op=argmin/type=f32/n=4K", "call=fold/op=affine/type=u32/n=4K",
		},
		[]bench.Sweep{"call=fold/op=sum/type=u32,f64/n=256..32M", "call=fold/" + array.EveryOperator + "/n=4K,1M"})
}

func foldExampleSweeps() (sweeps []bench.Sweep) {
	for _, name := range []string{"minpositive", "minpositive2", "complexproduct"} {
		sweeps = append(sweeps, bench.Sweepf("call=fold/example=%s/%s", name, foldExamples[name].values))
	}
	return sweeps
}

func checkedFolds(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := append(array.Edges(p, "call=fold"), foldExampleSweeps()...)
	// A fold shows only the operand that wins, so it must win at each end of every tail.
	sweeps = append(sweeps, bench.Sweepf("call=fold/op=min,max,minpositive,argmin/type=i32,f32,u64,f64/dist=improving,worsening/n=%s",
		array.Every(1, bench.Pick(p, 3, 33, 300))))
	for _, calls := range array.Roving(p) {
		sweeps = append(sweeps, bench.Sweepf("call=fold/%s/dist=roving/%s", array.AllOperators, calls))
	}
	return append(sweeps, array.RandomCases(r, bench.Pick(p, 20, 400, 10000), bench.Pick(p, 1<<12, 1<<18, 1<<23), "call=fold")...)
}
