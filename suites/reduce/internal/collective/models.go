package collective

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
)

// modelled returns the operator as a library with the assumed faults computes it.
func (op *operator) modelled(assumed bench.Assumptions) *operator {
	if !assumed.Has(faults.ModelOtherSignedness) {
		return op
	}
	// To flip the highest bit turns the order of signed numbers into that of unsigned ones, and back.
	flip := func(f *format, x operand) operand {
		number := f.parts[0]
		x[0] = number.Wrap(x[0].Bits ^ 1<<(8*number.Width()-1))
		return x
	}
	model := *op
	model.combine = func(f *format, x, y operand) operand { return flip(f, op.combine(f, flip(f, x), flip(f, y))) }
	return &model
}
