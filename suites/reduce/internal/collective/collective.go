// Package collective is the part of the suite Reduce that runs MPI's calls,
// which combine the ranks' arrays element by element.
//
// An operand is a function of the seed, the rank and the index. On a few ranks, each
// works out its own result alone. On more, the ranks share that work by plain messages,
// so that the cost for a rank grows only as log P.
package collective

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// Adapter runs the calls on an MPI.
var Adapter = bench.Adapter{
	Impl:       impl.MPI,
	Axes:       axes,
	Cases:      bench.Cases{Timed: timed, Checked: checked},
	Supports:   supports,
	Collective: describe,
	Prepare:    prepare,
	Reproduce:  reproduce,
}

const (
	maxAlive   = 10000 // This is below the limit on callbacks into Go.
	maxPending = 1000  // A library may limit its requests.
)

// Validate refuses a call whose operator, type and inputs do not go together.
func Validate(c bench.Case) error {
	p := parse(c)
	switch {
	case p.example != nil:
		return array.Pinned(c, p.example.values+"/dist=uniform")
	case !p.op.takes(p.typ):
		return fmt.Errorf("op=%s takes the types %s", p.op.name, strings.Join(p.op.typeNames(), ", "))
	case p.n > math.MaxInt32:
		return errors.New("MPI counts elements in an int, so n must be below 2^31")
	case p.dist == distPositive && !canBePositive(p.op, p.typ):
		return errors.New("dist=positive is for sums, minima and maxima of integers")
	}
	return cmp.Or(array.Only(c, "example", "none"), array.Only(c, "dist", bench.Names(distUniform, distExtremes, distPositive)...))
}

func canBePositive(op *operator, t *basic) bool {
	return t.number.Kind() != element.Floating && (op.family == sums || op.family == selections)
}

func supports(c bench.Case) error {
	if err := array.Only(c, "call", Calls...); err != nil {
		return err
	}
	p := parse(c)
	return cmp.Or(p.checkOperator(), p.checkCall(), p.checkPending(), p.checkMemory())
}

// checkOperator refuses the axes of the operator and its datatype where they do not apply.
func (p *params) checkOperator() error {
	switch {
	case p.op.averages || p.typ.datatype == nil:
		return errors.New("op=avg and the types f16 and bf16 are for impl=nccl")
	case p.inGo && p.foldOperator() == nil:
		return errors.New("callback=go is for the operators and types of call=fold")
	case !p.inGo && p.layout != dense:
		return errors.New("a layout needs callback=go")
	case p.alive > 1 && !p.isUserDefined():
		return errors.New("alive is for user operators")
	case p.alive > maxAlive:
		return fmt.Errorf("the limit for alive is %d", maxAlive)
	case p.bundle > 1 && (!p.inGo || (p.layout != dense && p.layout != padded)):
		return errors.New("a bundle needs callback=go, and layout=dense or padded")
	case p.n%p.bundle != 0:
		return errors.New("bundle must divide n")
	}
	return nil
}

// checkCall refuses arguments that the call does not have.
func (p *params) checkCall() error {
	switch {
	case p.root > 0 && p.call != reduce:
		return errors.New("only call=reduce has a root")
	case p.root >= p.ranks:
		return errors.New("the root must be below ranks")
	case p.parts != blockParts && p.call != reduceScatter:
		return errors.New("only call=reducescatter has parts")
	case p.call == reduceLocal && (p.inPlace || p.nonblocking || p.comm != commWorld):
		return errors.New("call=local has no place, mode or comm")
	case p.example != nil && !p.hasAllRanks():
		return errors.New("an example needs all its ranks")
	case p.nullRecv && p.call != reduce && p.call != reduceScatter && p.n > 0:
		return errors.New("unused is for reduce, reducescatter and n=0")
	}
	return nil
}

// checkPending refuses what cannot be done to calls in progress.
func (p *params) checkPending() error {
	switch {
	case p.pending > 1 && p.call == reduceLocal:
		return errors.New("call=local is never pending")
	case p.pending > maxPending:
		return fmt.Errorf("the limit for pending is %d", maxPending)
	case p.freeHandles && (p.inGo || !p.nonblocking || p.repeat > 1):
		return errors.New("handles=freed needs mode=nonblocking, callback=c and repeat=1")
	}
	return nil
}

// Bytes returns the size of a rank's input.
func Bytes(c bench.Case) float64 {
	p := parse(c)
	return float64(formatOf(p.op, p.typ).extent) * float64(p.n)
}

// Memory returns what a rank needs. For each call that is its two buffers and two for
// the library; then the expected result, and for reduce-scatter some numbers for each rank.
func Memory(c bench.Case) float64 {
	p := parse(c)
	bytes := 4*float64(p.pending)*float64(newLayout(&p).bytes(p.n)) + expectationBytes(p.n, p.ranks)
	if p.call == reduceScatter {
		bytes += 32 * float64(p.ranks)
	}
	return bytes
}

// Companions returns the case on operands that show what uniform ones hide.
func Companions(c bench.Case) []bench.Case {
	p := parse(c)
	if p.example == nil && p.dist == distUniform {
		return []bench.Case{c.With("dist", string(distExtremes))}
	}
	return nil
}
