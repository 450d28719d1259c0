package reduce

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/native/operators"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// A library is to blame for a wrong reduction only if the operator that we gave it
// obeys its laws. The cases of example=laws try the laws on every triple of n operands.
// On impl=ref they check the oracle, and on impl=go the forms that libraries are given.
var (
	refLawsAdapter = lawsAdapter(impl.Ref, func(op *array.Operator, x array.Operands) error {
		return op.CheckLaws(x, op.Ref.Combine, op.Ref.Identity())
	})
	goLawsAdapter = lawsAdapter(impl.Go, func(op *array.Operator, x array.Operands) error {
		return cmp.Or(op.CheckLaws(x, op.Go.Combine, op.Go.Identity()), lawsInC(op, x))
	})
)

const firstAttemptValues = "op=minpositive/type=f64/n=2/dist=uniform"

func validateLaws(p foldParams) error {
	if p.N < 1 || p.N > 64 {
		return errors.New("example=laws takes 1 to 64 operands")
	}
	return p.Validate()
}

// A lawsCheck returns a *[bench.Wrong] if some form of the operator breaks a law on the operands.
type lawsCheck func(*array.Operator, array.Operands) error

// lawsPresets time nothing.
var lawsPresets = bench.Cases{
	Timed: func(bench.Preset, *bench.Implementation, bench.Machine) []bench.Sweep { return nil },
	Checked: func(p bench.Preset, _ *bench.Implementation, _ bench.Machine, _ *rand.Rand) []bench.Sweep {
		return []bench.Sweep{
			bench.Sweepf("call=fold/example=laws/%s/dist=%s/n=%d", array.AllOperators, array.List(array.Dist.Values), bench.Pick(p, 5, 12, 64)),
			"call=fold/example=firstattempt/" + firstAttemptValues,
		}
	},
}

func lawsAdapter(on *bench.Implementation, check lawsCheck) bench.Adapter {
	return bench.Adapter{
		Impl:  on,
		Cases: lawsPresets,
		Supports: func(c bench.Case) error {
			p := parseFold(c)
			return cmp.Or(
				array.CheckChoice("call", p.call, foldCall),
				array.CheckChoice("example", p.example, exampleLaws, exampleFirstAttempt))
		},
		Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
			p := parseFold(c)
			if p.example == exampleFirstAttempt {
				return lawsTrial(env, p, rejectsFirstAttempt), nil
			}
			return lawsTrial(env, p, check), nil
		},
	}
}

// lawsTrial returns the trial whose call is the check, and whose verdict is its result.
func lawsTrial(env *bench.Env, p foldParams, check lawsCheck) *bench.Trial {
	x := p.Operands(env)
	var verdict error
	return &bench.Trial{
		Kernel: bench.Loop(func(int) { verdict = check(p.Op, x) }),
		Verify: func(int) error { return verdict },
	}
}

// lawsInC checks the header that MPI's user functions and the Thrust shim share.
func lawsInC(op *array.Operator, x array.Operands) error {
	function := operators.UserFunction(op.Name, op.Type)
	length := int32(1)
	if function == 0 { // This build has no C.
		return nil
	}
	err := op.CheckLaws(x, func(in, inout []byte) {
		function.Call(native.Slice(in), native.Slice(inout), native.Ptr(&length), native.Int(0))
	}, op.Ref.Identity())
	if wrong, ok := errors.AsType[*bench.Wrong](err); ok {
		wrong.Detail = "in C: " + wrong.Detail
	}
	return err
}

// rejectsFirstAttempt shows that the check can fail, on the usual first attempt
// at minpositive, which never replaces a stored 0.
func rejectsFirstAttempt(op *array.Operator, _ array.Operands) error {
	const want = "1 ⊕ 0 = 0, but 0 ⊕ 1 = 1"
	attempt := func(incoming, stored float64) float64 {
		if incoming > 0 && (stored > incoming || stored < 0) {
			return incoming
		}
		return stored
	}
	combine := func(in, inout []byte) { array.Combine(in, inout, attempt) }
	err := op.CheckLaws(array.Operands{In: cast.Bytes([]float64{0, 1})}, combine, op.Ref.Identity())
	if err == nil || !strings.HasSuffix(err.Error(), want) {
		return bench.Wrongf("the check of laws", "its verdict on the first attempt at minpositive is %v, want %s", err, want)
	}
	return nil
}
