package reduce

import (
	"cmp"
	"errors"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// foldCall is the value of the axis call for a fold.
const foldCall = "fold"

// A foldExample is a value of the axis example.
type foldExample string

const (
	exampleNone           foldExample = "none"
	exampleMinPositive    foldExample = "minpositive"
	exampleMinPositive2   foldExample = "minpositive2"
	exampleComplexProduct foldExample = "complexproduct"
	exampleLaws           foldExample = "laws"
	exampleFirstAttempt   foldExample = "firstattempt"
)

var foldExampleNames = bench.Names(
	exampleNone, exampleMinPositive, exampleMinPositive2, exampleComplexProduct, exampleLaws, exampleFirstAttempt)

// literalFolds are the worked examples. They are MPI's examples, with what each rank
// holds there as one element here.
var literalFolds = map[foldExample]struct {
	values   string // of the other axes
	in, want []byte
}{
	exampleMinPositive:    {"op=minpositive/type=f64/n=5", cast.Bytes([]float64{-2, -1, 0, 1, 2}), cast.Bytes([]float64{1})},
	exampleMinPositive2:   {"op=minpositive/type=f64/n=5", cast.Bytes([]float64{-2, 0, 2, 4, 6}), cast.Bytes([]float64{2})},
	exampleComplexProduct: {"op=complexproduct/type=c128/n=4", cast.Bytes([]complex128{1 + 1i, 1 + 1i, 1 + 1i, 1 + 1i}), cast.Bytes([]complex128{-4})},
}

// foldParams is a case, parsed as a fold. If its call is one of MPI's, Op may be nil.
type foldParams struct {
	array.Params
	call    string
	example foldExample
}

func parseFold(c bench.Case) foldParams {
	return foldParams{Params: array.Parse(c), call: c.Get("call"), example: foldExample(c.Get("example"))}
}

func isFold(c bench.Case) bool { return c.Get("call") == foldCall }

// onlyFolds refuses MPI's calls, and the cases that are about an operator alone.
func onlyFolds(c bench.Case) error {
	p := parseFold(c)
	if p.example == exampleLaws || p.example == exampleFirstAttempt {
		return errors.New("the laws of operators are checked on impl=ref and impl=go")
	}
	return array.CheckChoice("call", p.call, foldCall)
}

func validateFold(c bench.Case) error {
	p := parseFold(c)
	if literal, ok := literalFolds[p.example]; ok {
		return array.Pinned(c, literal.values+"/dist=uniform")
	}
	switch p.example {
	case exampleFirstAttempt:
		return array.Pinned(c, firstAttemptValues)
	case exampleLaws:
		return validateLaws(p)
	}
	return cmp.Or(array.CheckChoice("example", p.example, exampleNone), p.Validate())
}

// foldBytes returns the size of the whole input.
func foldBytes(c bench.Case) float64 {
	p := parseFold(c)
	return float64(p.Op.Size) * float64(p.N)
}

// foldMemory counts the input twice. Thrust folds with an operator that does not
// commute by a scan, which has an output.
func foldMemory(c bench.Case) float64 { return 2 * foldBytes(c) / float64(max(c.Ranks(), 1)) }

func foldCompanions(c bench.Case) []bench.Case {
	p := parseFold(c)
	if p.example != exampleNone {
		return nil
	}
	return p.Companions(c)
}

// A fold is this rank's part of a case of call=fold. Every rank gets the result.
type fold struct {
	op       *array.Operator
	in, out  []byte
	verifier array.Verifier
	winner   *array.MovingWinner // nil unless the winner moves
}

func newFold(env *bench.Env, c bench.Case) *fold {
	p := parseFold(c)
	f := &fold{op: p.Op, out: p.Op.Alloc(env, "the result", 1)}
	if literal, ok := literalFolds[p.example]; ok {
		lo, hi := array.Share(env.Group, p.N)
		f.in = p.Op.Alloc(env, "in", hi-lo)
		copy(f.in, literal.in[lo*p.Op.Size:])
		bench.Freeze(env, "in", f.in)
		// The fold of one element is that element, so this verifier wants the literal result.
		f.verifier = p.Op.NewVerifier(bench.Alone{}, array.Operands{In: literal.want})
		return f
	}
	x := p.Operands(env)
	f.in = x.In
	f.verifier = p.Op.NewVerifier(env.Group, x)
	if p.Dist == array.DistMovingWinner && !env.Timed {
		// The operator commutes, so moving the winner does not change the result.
		f.winner = array.NewMovingWinner(env.Stream("place"), f.in, p.Op.Size, 0)
	}
	return f
}

// trial returns the trial of a kernel that folds f.in into f.out.
func (f *fold) trial(kernel bench.Kernel) *bench.Trial {
	t := &bench.Trial{
		Kernel:  kernel,
		Outputs: []bench.Output{f.op.Written(f.out)},
		Verify:  func(int) error { return f.verifier.Fold(f.out) },
	}
	if f.winner != nil {
		t.Reset = func() { f.winner.Move() }
	}
	return t
}
