package reduce

import (
	"errors"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

func TestFoldsPass(t *testing.T) {
	preset := bench.Standard
	if testing.Short() {
		preset = bench.Quick
	}
	for name, adapter := range map[string]bench.Adapter{"ref": refAdapter, "go": goAdapter, "laws of ref": refLawsAdapter, "laws of go and C": goLawsAdapter} {
		t.Run(name, func(t *testing.T) {
			s := benchtest.Subject{Suite: Suite, Adapter: adapter}
			s.Passes(t, s.Checked(preset)...)
		})
	}
}

func TestLawsCatchABrokenOperator(t *testing.T) {
	// The tie-break is missing: the first of equal values wins, whatever its index.
	type indexed = algos.Indexed[int32]
	s := benchtest.Subject{Suite: Suite, Adapter: lawsAdapter(impl.Ref, func(op *array.Operator, x array.Operands) error {
		if op.Name != "argmin" || op.Type != "i32" {
			return nil
		}
		return op.CheckLaws(x, func(in, inout []byte) {
			array.Combine(in, inout, func(a, b indexed) indexed {
				if b.Value < a.Value {
					return b
				}
				return a
			})
		}, op.Ref.Identity())
	})}
	if err := s.Fault(t, s.Checked(bench.Standard)...); err == nil || !strings.Contains(err.Error(), "not commutative: {Value:") {
		t.Errorf("got %v, want a pair that does not commute", err)
	}
}

// Each of these answers has every bit set, like the poison.
func TestAFoldThatWritesNothingIsCaught(t *testing.T) {
	idle := refAdapter
	idle.Prepare = func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		return newFold(env, c).trial(bench.Loop(func(int) {})), nil
	}
	for _, sweep := range []bench.Sweep{"call=fold/op=min/type=u32/n=0", "call=fold/op=max/type=u8/n=100000"} {
		err := benchtest.Subject{Suite: Suite, Adapter: idle}.Fault(t, sweep)
		if _, wrong := errors.AsType[*bench.Wrong](err); !wrong {
			t.Errorf("%s: got %v, want a wrong result", sweep, err)
		}
	}
}
