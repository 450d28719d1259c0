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

// A library is only to blame for a wrong reduction if the operator that we gave
// it obeys its laws. example=laws tries them on every triple of n operands: for
// the oracle on impl=ref, and on impl=go for the forms that libraries are given.
var (
	refLawsAdapter = lawsAdapter(impl.Ref, func(op *array.Operator, x array.Operands) error {
		return op.Laws(x, op.Ref.Combine, op.Ref.Identity())
	})
	goLawsAdapter = lawsAdapter(impl.Go, func(op *array.Operator, x array.Operands) error {
		return cmp.Or(op.Laws(x, op.Go.Combine, op.Go.Identity()), lawsInC(op, x))
	})
)

const firstAttemptValues = "op=minpositive/type=f64/n=2/dist=uniform"

func isAboutLaws(c bench.Case) bool {
	return c.Get("example") == "laws" || c.Get("example") == "firstattempt"
}

func validateLaws(c bench.Case) error {
	switch {
	case c.Get("example") == "firstattempt":
		return array.Pinned(c, firstAttemptValues)
	case c.Int("n") < 1 || c.Int("n") > 64:
		return errors.New("example=laws takes 1 to 64 operands")
	}
	return array.Validate(c)
}

func lawsAdapter(on *bench.Implementation, check func(*array.Operator, array.Operands) error) bench.Adapter {
	return bench.Adapter{
		Impl: on,
		Cases: bench.Cases{
			Timed: func(bench.Preset, *bench.Implementation, bench.Machine) []bench.Sweep { return nil },
			Checked: func(p bench.Preset, _ *bench.Implementation, _ bench.Machine, _ *rand.Rand) []bench.Sweep {
				return []bench.Sweep{
					bench.Sweepf("call=fold/example=laws/%s/dist=%s/n=%d", array.AllOperators, array.List(array.Dist.Values), bench.Pick(p, 5, 12, 64)),
					"call=fold/example=firstattempt/" + firstAttemptValues,
				}
			},
		},
		Supports: func(c bench.Case) error {
			return cmp.Or(array.Only(c, "call", "fold"), array.Only(c, "example", "laws", "firstattempt"))
		},
		Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
			op, judge := array.OperatorOf(c), check
			if c.Get("example") == "firstattempt" {
				judge = rejectsFirstAttempt
			}
			x := op.Operands(env, c)
			var verdict error
			return &bench.Trial{
				Kernel: bench.Loop(func(int) { verdict = judge(op, x) }),
				Verify: func(int) error { return verdict },
			}, nil
		},
	}
}

// lawsInC checks the header that MPI's user functions and the Thrust shim share.
func lawsInC(op *array.Operator, x array.Operands) error {
	function, length := operators.UserFunction(op.Name, op.Type), int32(1)
	if function == 0 { // the build has no C
		return nil
	}
	err := op.Laws(x, func(in, inout []byte) {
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
	err := op.Laws(array.Operands{In: cast.Bytes([]float64{0, 1})}, func(in, inout []byte) { array.Combine(in, inout, attempt) }, op.Ref.Identity())
	if err == nil || !strings.HasSuffix(err.Error(), want) {
		return bench.Wrongf("the check of laws", "its verdict on the first attempt at minpositive is %v, want %s", err, want)
	}
	return nil
}
