package collective

import (
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// An example is a worked example, with the literal values of its result.
type example struct {
	values  string // of the axes, as a sweep
	operand func(rank, i int) operand
	result  func(i int) operand
}

var examples = map[string]*example{
	"minpositive": {
		values:  "call=allreduce/op=minpositive/type=f64/n=2/ranks=5",
		operand: func(rank, i int) operand { return realOperand(float64([]int{rank - 2, 2 * (rank - 1)}[i])) },
		result:  func(i int) operand { return realOperand([]float64{1, 2}[i]) },
	},
	"complexproduct": {
		values:  "call=reduce/op=complexproduct/type=c128/n=100/ranks=4",
		operand: func(int, int) operand { return operand{element.Float(1), element.Float(1)} },
		result:  func(int) operand { return operand{element.Float(-4), element.Float(0)} },
	},
}
